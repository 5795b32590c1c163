"""The supplement: the tables and figures of all that was ticked and is not in the paper's main part."""

from collections.abc import Collection, Iterator, Sequence

from cutline import words
from cutline.document.blocks import Chart, Grid, Hint, Note, Section
from cutline.report.section_text import public_note

from .displays import Chapter, Display

_FEWEST_WORDS_TO_STAND_ALONE = 6

# A journal's heading for each view, and the sentence that says what it shows. Any other view goes by its own title.
_INTRODUCTIONS = {
    "rows": ("The file's rows", ""),
    "review": ("Comparison with earlier periods", "This period is compared with the pooled earlier periods."),
    "pins": ("Other rules considered", "Each rule that was considered is applied to the same data."),
    "precision_recall": (
        "Precision-recall curve",
        "Precision is the positive predictive value, and recall the sensitivity.",
    ),
    "by_group": ("Group-specific cutoffs", "The rule is compared with a single cutoff for all groups."),
    "second_test": ("The second test", "The two-step rule is compared with each test alone."),
    "recalibration": ("Recalibration", "Calibration is shown before and after the model was updated."),
    "stages": ("Boundaries between stages", "The ordered outcome is split at each boundary in turn."),
    "grey_zone": ("Imprecision of the assay", "The equivocal zone follows from the imprecision at the cutoff."),
    "without_band": ("Effect of the equivocal zone", "The zone is compared with a single cutoff at its middle."),
    "folds": ("Variation between folds", "Each measure was estimated in each cross-validation fold."),
    "stability": ("Internal validation", "The choice of the rule was repeated in bootstrap resamples."),
    "band_experiment": ("Width of the equivocal zone", "Zones of increasing width were applied to the same data."),
    "ranking": ("All candidate markers", "Each marker was assessed alone, in those who had a result for it."),
    "false_alarms": (
        "Tests at a common operating point",
        "Each test's cutoff was set to detect the same share of events.",
    ),
    "at_their_rules": ("Tests at their own cutoffs", "The tests' errors are compared in those who had every result."),
    "areas": ("Comparison of areas", "Each pair of tests is compared in those who had every result."),
    "subgroups": ("Subgroups", "The same rule is applied in each subgroup."),
    "over_time": ("Follow-up", "Risk, numbers at risk and losses are given for each result."),
    "drift": ("Change over calendar time", "The same rule is applied in each period."),
    "other_prevalence": ("At another prevalence", "The estimates are reweighted to a stated prevalence."),
    "post_test": ("Post-test probabilities", "The pre-test probability is taken as known."),
    "decision_curve": ("Decision curve", "Net benefit is shown at each threshold probability."),
    "along_cutoff": ("Measures at other cutoffs", "Each measure is shown against the cutoff."),
    "other_measures": ("Further measures", "These measures have intervals from resampling."),
    "study_size": ("Size of a further study", "The sizes are those that a confirmatory study would need."),
}


def is_empty(grid: Grid) -> bool:
    """Whether a table has nothing beside the names of its rows."""
    return not any(str(cell) for row in grid.rows for cell in row.cells[1:])


def supplement_chapter(section: Section, shown_before: Collection[str] = ()) -> Chapter:
    """A section with its tables and figures. Its sentences were for the screen, and become comments for the authors.

    A chart whose title is among those `shown_before` is left out.
    """
    heading, introduction = _INTRODUCTIONS.get(section.name, (section.title, ""))
    in_set = f" in the {section.side} set" if section.side else ""
    notes = [public_note(part) for part in section.parts if isinstance(part, Note) and not isinstance(part, Hint)]
    displays = list(_displays(section, heading, in_set, shown_before))
    if not any(not isinstance(part, Note) for part in section.parts):
        return Chapter(heading + in_set, notes, level=2)
    return Chapter(heading + in_set, [introduction] if introduction and displays else [], displays, notes, level=2)


def _displays(section: Section, heading: str, in_set: str, shown_before: Collection[str]) -> Iterator[Display]:
    rule = f"{section.study.names.rule(section.study.rule)}." if section.study else ""
    for part in section.parts:
        content: Grid | Sequence[Chart]
        if isinstance(part, Grid) and not is_empty(part):
            content = part
        elif isinstance(part, Chart) and part.title not in shown_before:
            content = [part]
        else:
            continue
        yield Display(content, _caption(heading, part.title) + in_set, rule, key=section.name)


def _caption(heading: str, title: str) -> str:
    """A caption that can stand alone: a title as short as "Measures" takes its chapter's heading."""
    is_short = len(title.split()) < _FEWEST_WORDS_TO_STAND_ALONE
    if is_short and heading.lower() not in title.lower():
        return f"{heading}: {words.in_sentence(title)}"
    return title
