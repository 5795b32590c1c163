"""The items of STARD 2015 or TRIPOD+AI that an analysis answers, and those that only its authors can."""

from cutline.analyses.catalogue import included
from cutline.analyses.check.pooled_sites import pooled_sites
from cutline.document.blocks import Grid, Row
from cutline.study import Study

from .displays import Chapter, Display, Labels
from .subjects import is_model

Item = tuple[str, str, str, str]

_HEADER = ("Item", "Topic", "Where reported", "For the authors to add")
_OTHERS_OF_STARD = (
    "The other items are for the authors: title, abstract and aims (1 to 4); design and participants (5 to 9); how the "
    "tests were done, and any blinding (10, 11, 13); intended sample size (18); severity, other diagnoses, time "
    "between the tests and harms (21, 22, 25); discussion (26, 27); and registration, protocol and funding (28 to 30)."
)
_OTHERS_OF_TRIPOD = (
    "The other items are for the authors: title, abstract and aims (1 to 4); data, participants and preparation (5 to "
    "7); assessment of the outcome and predictors (8b, 8c, 9b, 9c); sample size (10); class imbalance and fairness "
    "(13, 14); differences between settings (16); ethics, open science and patient involvement (17 to 19); and "
    "discussion (25 to 27)."
)


def checklist(study: Study, labels: Labels) -> Chapter:
    """The checklist for the kind of study: where the paper answers each item, and what its authors must add."""
    if is_model(study):
        name, items, others = "TRIPOD+AI", _tripod_items(study, labels), _OTHERS_OF_TRIPOD
    else:
        name, items, others = "STARD 2015", _stard_items(study, labels), _OTHERS_OF_STARD
    title = f"{name} items that this analysis reports"
    grid = Grid(title, _HEADER, [Row(item) for item in items], text_columns=len(_HEADER))
    comment = "Once the paper is complete, put page numbers in the third column, and delete the fourth."
    return Chapter(
        f"{name} checklist", displays=[Display(grid, title, others, "checklist")], comments=[comment], level=2
    )


def _places(labels: Labels, *keys: str, text: str = "Results") -> str:
    return "; ".join([text, *labels.among(*keys)])


def _cutoff_origin(study: Study) -> tuple[str, str]:
    """Where the paper says how the cutoff was come by, and what its authors must add to that."""
    standing = study.standing
    origin = {"prespecified": "pre-specified", "elsewhere": "set in other patients"}.get(standing.kind, "exploratory")
    return f"Methods ({origin})", "" if standing.goal or standing.imprecision else "Why this rule was chosen"


def _stard_items(study: Study, labels: Labels) -> list[Item]:
    standard = "comparator" if study.analysis.comparator else "reference standard"
    accuracy = "agreement" if study.analysis.comparator else "accuracy"
    variability = "; ".join(labels.among("subgroups", "drift"))
    return [
        ("12a", "The index test's cutoffs, and whether they were pre-specified", *_cutoff_origin(study)),
        ("12b", f"The categories of the {standard}", "Methods", "Why these, and whether pre-specified"),
        ("14", f"How {accuracy} was estimated or compared", "Methods", ""),
        ("15", "How indeterminate results were handled", "Methods", "Any that were removed before this analysis"),
        ("16", "How missing data were handled", _places(labels, "flow", text="Methods"), ""),
        (
            "17",
            f"Variation in {accuracy}",
            variability or "Not analysed",
            "Whether pre-specified" if variability else "",
        ),
        ("19", "The flow of participants", _places(labels, "flow"), "Anyone who was screened and is not in the file"),
        ("20", "The participants' characteristics", _places(labels, "patients"), ""),
        ("23", f"Test results against the {standard}", _places(labels, "counts"), ""),
        ("24", f"Estimates of {accuracy}, with their precision", _places(labels, "accuracy"), ""),
    ]


def _tripod_items(study: Study, labels: Labels) -> list[Item]:
    names = {view.name for view in included(study)}
    is_fitted = "combination" in names
    is_updated = "recalibration" in names
    has_sites = "subgroups" in names and bool(study.result_of(pooled_sites))
    where_cutoff, about_cutoff = _cutoff_origin(study)
    performance = _places(labels, "accuracy", "score", "alerts", "calibration", "subgroups")
    items: list[tuple[bool, Item]] = [
        (True, ("8a", "The outcome, and any time horizon", "Methods", "How and when it was assessed")),
        (is_fitted, ("9a", "The choice of predictors", "Methods", "Why these were candidates")),
        (True, ("11", "How missing data were handled", _places(labels, "flow", text="Methods"), "")),
        (is_fitted, ("12a", "How the data were divided and used", "Methods", "")),
        (is_fitted, ("12b", "How the predictors were coded", _places(labels, "model", text="Methods"), "")),
        (is_fitted, ("12c", "The model, its fitting and its internal validation", "Methods", "Why this kind of model")),
        (has_sites, ("12d", "How differences between sites were handled", "Methods", "")),
        (True, ("12e", "The measures and plots of performance", "Methods", "")),
        (is_updated, ("12f", "How the model was updated", "Methods", "")),
        (
            True,
            (
                "12g",
                "How the predictions were obtained",
                "Methods",
                "" if is_fitted else "The model's source and version",
            ),
        ),
        (True, ("15", "The model's output, and its thresholds", where_cutoff, about_cutoff)),
        (True, ("20a", "The flow of participants", _places(labels, "flow"), "Anyone who is not in the file")),
        (True, ("20b", "The participants' characteristics", _places(labels, "patients"), "Dates and treatments")),
        (study.overlaid, ("20c", "Evaluation data beside development data", _places(labels, "patients"), "")),
        (True, ("21", "The participants and events in each analysis", _places(labels, "accuracy"), "")),
        (is_fitted, ("22", "The whole model", _places(labels, "model"), "Any limits on its use")),
        (True, ("23a", "Performance, with confidence intervals", performance, "")),
        (has_sites, ("23b", "Differences in performance between sites", _places(labels, "subgroups"), "")),
        (is_updated, ("24", "The updated model, and its performance", _places(labels, "recalibration"), "")),
    ]
    return [item for applies, item in items if applies]
