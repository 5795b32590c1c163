"""A script for a file that is too large to read: DuckDB counts it, and scikit-learn takes the counts as weights."""

import sys

import duckdb
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

counts = duckdb.read_parquet(sys.argv[1]).aggregate("outcome, score, count(*) AS n").df()
print(roc_auc_score(counts.outcome, counts.score, sample_weight=counts.n))
print(average_precision_score(counts.outcome, counts.score, sample_weight=counts.n))
print(confusion_matrix(counts.outcome, counts.score >= 0.5, sample_weight=counts.n))
