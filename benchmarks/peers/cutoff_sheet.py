"""A sheet of the measures at so many cutoffs, with their intervals: pandas, scikit-learn and XlsxWriter."""

import sys
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

Z = 1.96


def wilson(part: Any, whole: Any) -> list[Any]:
    """A share, and the bounds of Wilson's interval."""
    margin = Z * np.sqrt(part * (whole - part) / whole + Z * Z / 4)
    return [part / whole, *((part + Z * Z / 2 + sign * margin) / (whole + Z * Z) for sign in (-1, 1))]


def ratio(top: Any, events: int, bottom: Any, non_events: int) -> list[Any]:
    """A likelihood ratio, and the bounds of its interval on the log scale."""
    value = top / events / (bottom / non_events)
    factor = np.exp(Z * np.sqrt(1 / top - 1 / events + 1 / bottom - 1 / non_events))
    return [value, value / factor, value * factor]


path, score, most_cutoffs, output = sys.argv[1:]
frame = pd.read_csv(path)
events = frame.outcome.sum()
non_events = len(frame) - events
false_rate, true_rate, cutoffs = roc_curve(frame.outcome, frame[score], drop_intermediate=False)
listed = np.unique(np.linspace(0, len(cutoffs) - 1, int(most_cutoffs)).round().astype(int))
tp = pd.Series(true_rate[listed] * events).round()
fp = pd.Series(false_rate[listed] * non_events).round()
fn = events - tp
tn = non_events - fp
sheet = pd.DataFrame({"Positive if": "≥", score: cutoffs[listed], "TP": tp, "FN": fn, "FP": fp, "TN": tn})
measures = {
    "Sensitivity": wilson(tp, events),
    "Specificity": wilson(tn, non_events),
    "PPV": wilson(tp, tp + fp),
    "NPV": wilson(tn, tn + fn),
    "LR+": ratio(tp, events, fp, non_events),
    "LR-": ratio(fn, events, tn, non_events),
}
for name, columns in measures.items():
    sheet[name], sheet[f"{name}, lower"], sheet[f"{name}, upper"] = columns
sheet.to_excel(output, index=False, engine="xlsxwriter")
