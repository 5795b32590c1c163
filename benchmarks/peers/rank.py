"""Each marker's ROC area and Youden's cutoff, with pandas and scikit-learn: python rank.py FILE"""

import sys

import pandas as pd
from sklearn.metrics import roc_auc_score, roc_curve

markers = pd.read_csv(sys.argv[1])
outcome = markers.pop("outcome")
for name, marker in markers.items():
    false_alarm_rates, sensitivities, cutoffs = roc_curve(outcome, marker)
    print(name, roc_auc_score(outcome, marker), cutoffs[(sensitivities - false_alarm_rates).argmax()])
