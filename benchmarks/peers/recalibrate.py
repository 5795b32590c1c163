"""A cross-validated logistic recalibration, with pandas and scikit-learn: python recalibrate.py FILE"""

import sys

import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import cross_val_predict

table = pd.read_csv(sys.argv[1], engine="pyarrow")
logits = logit(table[["score"]].to_numpy().clip(1e-9, 1 - 1e-9))
model = LogisticRegression(C=1e9)
risks = cross_val_predict(model, logits, table["outcome"], cv=10, method="predict_proba")[:, 1]
model.fit(logits, table["outcome"])
print(model.intercept_, model.coef_, roc_auc_score(table["outcome"], risks), brier_score_loss(table["outcome"], risks))
