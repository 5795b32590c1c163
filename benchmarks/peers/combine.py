"""Every marker in one cross-validated model, with pandas and scikit-learn: python combine.py FILE"""

import sys

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

markers = pd.read_csv(sys.argv[1])
outcome = markers.pop("outcome")
model = make_pipeline(StandardScaler(), LogisticRegression())
risks = cross_val_predict(model, markers, outcome, cv=10, method="predict_proba")[:, 1]
model.fit(markers, outcome)
print(model[-1].coef_, roc_auc_score(outcome, risks), average_precision_score(outcome, risks))
