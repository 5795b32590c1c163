"""The words for a test that is held against another method, and not against the truth.

They follow the FDA's Statistical Guidance on Reporting Results from Studies Evaluating Diagnostic Tests (2007).
"""

from .terms import ACCURACY, MeasureName, Terms

_PREDICTIVE_VALUES = {"ppv", "npv", "risk_positive", "risk_equivocal", "risk_negative"}
_LIKELIHOOD_RATIOS = {"lr", "lr_positive", "lr_equivocal", "lr_negative"}
_FROM_PRECISION = {"f1", "equal-precision-recall", "average_precision", "pr_area", "relative_pr_area"}
_FROM_TRUE_STATE = {"prevalence", "cost", "net_benefit", "calibration"}

_MEASURES = {
    "sensitivity": MeasureName(
        "Positive percent agreement", "PPA: of the comparator's positives, the share that the test calls positive"
    ),
    "specificity": MeasureName(
        "Negative percent agreement", "NPA: of the comparator's negatives, the share that the test calls negative"
    ),
    "accuracy": MeasureName(
        "Overall percent agreement",
        "The share of answers on which the two agree. It moves with the mix of cases, so never give it alone",
    ),
    "kappa": MeasureName("Kappa", "Cohen's kappa: agreement beyond chance; 0 is chance and 1 is perfect"),
    "g_mean": MeasureName("G-mean", "The square root of positive times negative percent agreement"),
    "rule_out_sensitivity": MeasureName(
        "PPA, {middle} as positive",
        "Positive percent agreement: of all the comparator's positives, the share that the test does not call negative",
    ),
    "rule_in_specificity": MeasureName(
        "NPA, {middle} as negative",
        "Negative percent agreement: of all the comparator's negatives, the share that the test does not call positive",
    ),
    "rule_in_sensitivity": MeasureName(
        "PPA, {middle} as negative",
        "Positive percent agreement: of all the comparator's positives, the share that the test calls positive",
    ),
    "rule_out_specificity": MeasureName(
        "NPA, {middle} as positive",
        "Negative percent agreement: of all the comparator's negatives, the share that the test calls negative",
    ),
    "reportable_events": MeasureName("Reportable positives", "The comparator's positives that get an answer"),
    "reportable_non_events": MeasureName("Reportable negatives", "The comparator's negatives that get an answer"),
    "ppv": MeasureName("Agreement among positive calls", "Of the test's positives, the share that the two agree on"),
    "npv": MeasureName("Agreement among negative calls", "Of the test's negatives, the share that the two agree on"),
}

AGREEMENT = Terms(
    left_out=frozenset(_PREDICTIVE_VALUES | _LIKELIHOOD_RATIOS | _FROM_PRECISION | _FROM_TRUE_STATE),
    measures={**ACCURACY.measures, **_MEASURES},
    goals={
        "sensitivity": "Positive percent agreement at least {}",
        "specificity": "Negative percent agreement at least {}",
        "assured-sensitivity": "Positive percent agreement at least {}, with 95% confidence",
        "assured-specificity": "Negative percent agreement at least {}, with 95% confidence",
        "equal-sens-spec": "Equal positive and negative agreement",
        "reportable": "The band that agrees most and answers at least {}",
        "ppv": "Agreement among positive calls at least {}",
        "npv": "Agreement among negative calls at least {}",
        "equal-precision-recall": "As many positives as the comparator has",
        "cost": "A comparator-only positive weighs {} times as much as a test-only one",
        "prevalence": "The comparator's share of positives as the cutoff",
    },
    cells={
        "tp": "Both positive",
        "fp": "Test-only positives",
        "fn": "Comparator-only positives",
        "tn": "Both negative",
        "equivocal_events": "{middle}, comparator positive",
        "equivocal_non_events": "{middle}, comparator negative",
    },
)
