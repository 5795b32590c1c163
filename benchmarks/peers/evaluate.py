"""The usual script: pandas and scikit-learn."""

import sys
from collections.abc import Callable
from importlib import import_module

import pandas as pd
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

READERS: dict[str, Callable[[str], pd.DataFrame]] = {
    "xlsx": lambda path: pd.read_excel(path, engine="calamine"),
    "txt": lambda path: pd.read_csv(path, sep=sys.argv[2], skipinitialspace=True).rename(columns=str.strip),
    "sav": pd.read_spss,
    "dta": pd.read_stata,
    "parquet": pd.read_parquet,
    "rds": lambda path: import_module("rdata").read_rds(path),
}
path = sys.argv[1]
read = READERS.get(path.rpartition(".")[2], pd.read_csv)
frame = read(path)
if frame.outcome.hasnans:  # a footer
    frame = frame[["outcome", "score"]].dropna()
print(roc_auc_score(frame.outcome, frame.score), average_precision_score(frame.outcome, frame.score))
print(confusion_matrix(frame.outcome, frame.score >= 0.5))
