"""The usual script for a join of two files, or for one with a row for each test: pandas and scikit-learn."""

import sys

import pandas as pd
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

tables = [pd.read_csv(path) for path in sys.argv[1:]]
if len(tables) == 2:
    frame = tables[0].merge(tables[1], on="patient_id", validate="one_to_one")
else:
    frame = tables[0].pivot(index=["patient_id", "outcome"], columns="test", values="value").reset_index()
print(roc_auc_score(frame.outcome, frame.score), average_precision_score(frame.outcome, frame.score))
print(confusion_matrix(frame.outcome, frame.score >= 0.5))
