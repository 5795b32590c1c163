"""The usual script: pandas and scikit-learn."""

import sys

import pandas as pd
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

frame = pd.read_csv(sys.argv[1])
print(roc_auc_score(frame.outcome, frame.score), average_precision_score(frame.outcome, frame.score))
print(confusion_matrix(frame.outcome, frame.score >= 0.5))
