"""The items of STARD 2015 that an analysis answers, and those that only its authors can."""

from cutline.analyses.catalogue import included
from cutline.document.blocks import Grid, Note, Row, Section
from cutline.study import Study
from cutline.study.standing import Standing

_HEADER = ("Item", "What it asks for", "Where it is", "For the authors to add")
_ITEMS_FOR_AUTHORS = (
    "The other items are for the authors: the title, abstract and aims (1 to 4); the design and participants (5 to 9); "
    "how the tests were done, and any blinding (10, 11, 13); the intended sample size (18); the participants' "
    "characteristics, the time between the tests and any harms (20 to 22, 25); the discussion (26, 27); and "
    "registration, protocol and funding (28 to 30)."
)


def checklist_section(study: Study) -> Section:
    """The checklist: where the report answers each item, and what its authors must add."""
    items = [
        _cutoffs_item(study.standing),
        ("12b", "The reference standard's categories, likewise", "Methods", "Why these, and whether pre-specified"),
        ("14", "How accuracy was estimated or compared", "Methods", ""),
        ("15", "How indeterminate results were handled", "Methods", "Any that were removed before this analysis"),
        ("16", "How missing data were handled", "Methods; Flow of participants", ""),
        _variability_item(study),
        ("19", "A diagram of the flow of participants", "Flow of participants", "Anyone screened but not in the file"),
        ("23", "Test results against the reference standard", "Performance", ""),
        ("24", "Estimates of accuracy, with their precision", "Results; Performance", ""),
    ]
    rows = [Row(item) for item in items]
    grid = Grid("The items that this analysis answers", _HEADER, rows, text_columns=len(_HEADER))
    return Section("STARD checklist", "", [grid, Note(_ITEMS_FOR_AUTHORS)])


def _cutoffs_item(standing: Standing) -> tuple[str, ...]:
    origins = {"prespecified": "pre-specified", "elsewhere": "set in other patients"}
    origin = origins.get(standing.kind, "exploratory")
    to_add = "" if standing.goal or standing.imprecision else "Why this rule was chosen"
    return "12a", "The index test's cutoffs, why, and whether pre-specified", f"Methods ({origin})", to_add


def _variability_item(study: Study) -> tuple[str, ...]:
    asks_for = "Analyses of variability in accuracy"
    titles = [view.title for view in included(study) if view.part in ("subgroups", "drift")]
    if titles:
        return "17", asks_for, "; ".join(titles), "Whether they were pre-specified"
    return "17", asks_for, "None is included", "Any that were done"
