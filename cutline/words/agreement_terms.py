"""The words for a test that is held against another method, and not against the truth.

They follow the FDA's Statistical Guidance on Reporting Results from Studies Evaluating Diagnostic Tests (2007).
"""

from .agreement_phrases import AgreementPhrases
from .terms import ACCURACY, CellWords, MeasureName, Terms, ViewWords

_PREDICTIVE_VALUES = {"ppv", "npv", "risk_positive", "risk_equivocal", "risk_negative"}
_LIKELIHOOD_RATIOS = {"lr", "lr_positive", "lr_equivocal", "lr_negative"}
_FROM_PRECISION = {"f1", "average_precision", "average_precision_difference", "pr_area", "relative_pr_area"}
_FROM_TRUE_STATE = {"net_benefit", "observed_expected", "slope", "false_alarms_per_event", "per_event"}

_MEASURES = {
    "sensitivity": MeasureName(
        "Positive percent agreement",
        "PPA: of the comparator's positives, the share that the test calls positive",
        "PPA",
    ),
    "specificity": MeasureName(
        "Negative percent agreement",
        "NPA: of the comparator's negatives, the share that the test calls negative",
        "NPA",
    ),
    "accuracy": MeasureName(
        "Overall percent agreement",
        "The share of answers on which the two agree. It moves with the mix of cases, so never give it alone",
        "Overall",
    ),
    "kappa": MeasureName("Kappa", "Cohen's kappa: agreement beyond chance; 0 is chance and 1 is perfect"),
    "g_mean": MeasureName("G-mean", "The square root of positive times negative percent agreement"),
    "rule_out_sensitivity": MeasureName(
        "PPA ({middle} as positive)",
        "Positive percent agreement: of all the comparator's positives, the share that the test does not call negative",
    ),
    "rule_in_specificity": MeasureName(
        "NPA ({middle} as negative)",
        "Negative percent agreement: of all the comparator's negatives, the share that the test does not call positive",
    ),
    "rule_in_sensitivity": MeasureName(
        "PPA ({middle} as negative)",
        "Positive percent agreement: of all the comparator's positives, the share that the test calls positive",
    ),
    "rule_out_specificity": MeasureName(
        "NPA ({middle} as positive)",
        "Negative percent agreement: of all the comparator's negatives, the share that the test calls negative",
    ),
    "reportable_events": MeasureName("Reportable positives", "The comparator's positives that get an answer"),
    "reportable_non_events": MeasureName("Reportable negatives", "The comparator's negatives that get an answer"),
    "prevalence": MeasureName("Comparator positive", "The comparator's positives, over all cases", "Comparator +"),
    "risk": MeasureName("Comparator positive", "The comparator's positives among the cases in this tier"),
    "ppv": MeasureName("Agreement among positive calls", "Of the test's positives, the share that the two agree on"),
    "npv": MeasureName("Agreement among negative calls", "Of the test's negatives, the share that the two agree on"),
}

AGREEMENT = Terms(
    left_out=frozenset(_PREDICTIVE_VALUES | _LIKELIHOOD_RATIOS | _FROM_PRECISION | _FROM_TRUE_STATE),
    premises_left_out=frozenset({"prevalence", "cost", "calibration", "equal-precision-recall"}),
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
    views={
        "false_alarms": ViewWords(
            "Test-only positives",
            "At the same positive percent agreement, how many test-only positives has each score?",
        ),
        "at_their_rules": ViewWords(
            "At their rules",
            "At the cutoffs now set, does one score agree with the comparator more often than another?",
        ),
        "band_experiment": ViewWords(
            "What a band buys", "How many disagreements does a wider band catch, and how many answers does it cost?"
        ),
    },
    cells={
        "tp": "Both positive",
        "fp": "Test-only positives",
        "fn": "Comparator-only positives",
        "tn": "Both negative",
        "equivocal_events": "{middle}, comparator positive",
        "equivocal_non_events": "{middle}, comparator negative",
    },
    cell_words={
        "tp": CellWords("both positive", "positive by both", "positive by both"),
        "fn": CellWords("comparator only", "comparator-only positive", "comparator-only positives"),
        "fp": CellWords("test only", "test-only positive", "test-only positives"),
        "tn": CellWords("both negative", "negative by both", "negative by both"),
    },
    beside_headline=("accuracy",),
    asks_for_errors=False,
    phrases=AgreementPhrases(),
)
