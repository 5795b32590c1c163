"""The studies that come with Cutline. `scripts/make_examples.py` writes their tables."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cutline import metrics as m
from cutline.study import Study
from cutline.study.loading import load


@dataclass(frozen=True)
class Example:
    """A study that comes with Cutline. Unless its scores are timed, the first is a probability.

    Attributes:
        kind: Whether its data are synthetic or real.
        origin: Where its data come from.
        arguments: What `load` takes to read them.
        prespecified: A rule that was fixed before these data were seen.
    """

    title: str
    kind: str
    origin: str
    arguments: dict[str, Any]
    prespecified: m.Rule | None = None


EXAMPLES = {
    "lvad": Example(
        title="Heart-pump mortality",
        kind="synthetic",
        origin="800 made-up patients, 64 deaths and two risk scores, in the likeness of the LVAD cohort of Movahedi, "
        "Padman and Antaki (J Thorac Cardiovasc Surg 2023;165:1433). None of the paper's patients are in it.",
        arguments={
            "outcome": "outcome",
            "score": ["forest_risk", "clinical_score"],
            "event": "Died",
            "group": "site",
            "same_sensitivity": 0.65,
        },
    ),
    "follow-up": Example(
        title="Follow-up with transplants",
        kind="synthetic",
        origin="900 made-up patients with a heart pump, followed for up to three years. The event is death within a "
        "year. A transplant is a competing event, and some patients are lost before the year is out.",
        arguments={
            "outcome": "status",
            "score": ["risk_at_1_year", "clinical_score"],
            "event": "Died",
            "competing": "Transplanted",
            "time": "days",
            "horizon": 365,
            "group": "sex",
        },
    ),
    "alert": Example(
        title="A sepsis alert",
        kind="synthetic",
        origin="700 made-up ward stays, scored every two hours by a model and by an early-warning score, with the "
        "times of sepsis and of antibiotics.",
        arguments={
            "score": ["model_score", "early_warning"],
            "identifier": "stay",
            "at": "scored_at",
            "event_at": "sepsis_at",
            "acted_at": "antibiotics_at",
            "window": 24,
            "snooze": 8,
            "group": "unit",
            "date": "scored_at",
            "period": "month",
        },
    ),
    "kuhn": Example(
        title="Kuhn's equivocal zone",
        kind="synthetic",
        origin="The simulation from Max Kuhn's “Equivocal Zones” (2013), with a scikit-learn random forest: "
        "1,000 out-of-fold predictions with their folds, and 1,000 test cases kept for validation.",
        arguments={
            "outcome": "class",
            "score": "probability",
            "event": "Class1",
            "fold": "fold",
            "validate_where": {"set": "test"},
        },
        prespecified=m.Thresholds(0.4, 0.6),
    ),
    "breast-cancer": Example(
        title="Breast cancer cytology",
        kind="real data",
        origin="569 fine-needle aspirates from the Breast Cancer Wisconsin (Diagnostic) data of Wolberg, Street and "
        "Mangasarian, as shipped with scikit-learn: raw measurements, and a logistic model's out-of-fold predictions.",
        arguments={
            "outcome": "diagnosis",
            "score": ["model_risk", "mean_radius", "mean_texture"],
            "event": "Malignant",
        },
    ),
}


def example(name: str) -> Study:
    """Open an example by its key in EXAMPLES."""
    if name not in EXAMPLES:
        raise m.InputError(f"There is no example “{name}”. The examples are {', '.join(EXAMPLES)}.")
    about = EXAMPLES[name]
    study = load(Path(__file__).with_name(f"{name}.csv"), **about.arguments)
    source = replace(study.analysis.source, name=f"{about.title} ({about.kind})", example=name)
    study = replace(study, table=replace(study.table, name=source.name)).changed(source=source)
    study = study.with_score(replace(study.score, probability=not study.table.timed))
    if about.prespecified:
        return study.with_rule(about.prespecified).prespecified()
    return study
