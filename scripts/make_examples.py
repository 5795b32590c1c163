"""Write the example tables: python scripts/make_examples.py [FOLDER]"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cutline.metrics import Flags, Floats


def kuhn_cases(rng: np.random.Generator, size: int) -> tuple[Floats, Flags]:
    """Kuhn's 15 predictors, and whether each case is in the first class."""
    a, b = rng.multivariate_normal([0, 0], [[2, 1.3], [1.3, 2]], size).T
    linear, u, (v, w) = rng.normal(size=(size, 10)), rng.uniform(-1, 1, size), rng.uniform(size=(2, size))
    i = np.arange(1, 11)
    log_odds = -5 - 4 * a + 4 * b + 2 * a * b + linear @ ((-1.0) ** i * (11 - i) / 4)
    log_odds += u**3 + 2 * np.exp(-6 * (u - 0.3) ** 2) + 2 * np.sin(np.pi * v * w)
    return np.c_[a, b, linear, u, v, w], rng.uniform(size=size) >= expit(log_odds)


def kuhn() -> pd.DataFrame:
    rng = np.random.default_rng(2013)
    (x, first), (test_x, test_first) = kuhn_cases(rng, 1000), kuhn_cases(rng, 1000)
    forest = RandomForestClassifier(1000, max_features=3, random_state=1, n_jobs=-1)
    folds = rng.permutation(1000) % 10 + 1
    held_out = cross_val_predict(forest, x, first, cv=PredefinedSplit(folds), method="predict_proba")[:, 1]
    tested = forest.fit(x, first).predict_proba(test_x)[:, 1]
    return pd.DataFrame(
        {
            "class": np.where(np.r_[first, test_first], "Class1", "Class2"),
            "probability": np.r_[held_out, tested].round(3),
            "fold": [*map(str, folds), *[""] * 1000],
            "set": ["train"] * 1000 + ["test"] * 1000,
        }
    )


def on_scale(values: Floats, least: float, mean: float, most: float) -> Floats:
    """The same ranks, bent smoothly to this range and mean."""
    unit = (values - values.min()) / np.ptp(values)
    power = brentq(lambda power: least + (most - least) * float(np.mean(unit**power)) - mean, 0.1, 10)
    return np.asarray(least + (most - least) * unit**power)


def lvad() -> pd.DataFrame:
    """Draw cohorts until one has the paper's four areas to within 0.01, on the paper's two scales."""
    rng = np.random.default_rng(2023)
    died = rng.permutation(800) < 64
    while True:
        shared, own, other = rng.normal(size=(3, 800))
        forest = (0.6 * shared + 0.8 * own) * np.where(died, 1.45, 1) + 1.3 * died
        forest = on_scale(forest, 0.01, 0.15, 0.52)
        clinical = (0.6 * shared + 0.8 * other) * np.where(died, 1.15, 1) + 0.5 * died
        clinical = on_scale(clinical, -1.8, 1.71, 6.5)
        scores = forest.round(3), clinical.round(2)
        found = [area(died, score) for score in scores for area in (roc_auc_score, average_precision_score)]
        if np.allclose(found, [0.77, 0.43, 0.63, 0.16], atol=0.01):
            break
    return pd.DataFrame(
        {
            "patient_id": [f"SYN-{number:03}" for number in range(1, 801)],
            "outcome": np.where(died, "Died", "Survived"),
            "forest_risk": scores[0],
            "clinical_score": scores[1],
            "site": rng.choice(["Site A", "Site B", "Site C", "Site D"], 800, p=[0.42, 0.33, 0.21, 0.04]),
            "sex": rng.choice(["Female", "Male"], 800, p=[0.22, 0.78]),
        }
    )


def follow_up() -> pd.DataFrame:
    """Death, transplant and loss compete. Sicker patients die sooner and are listed less; loss ignores the scores."""
    rng, size = np.random.default_rng(1433), 900
    frailty, own, other = rng.normal(size=(3, size))
    hazard = np.exp(frailty)
    death = 2600 * (rng.exponential(size=size) / hazard) ** (1 / 0.75)
    transplant = 60 + rng.exponential(1300 * np.exp(0.2 * frailty))
    last_seen = np.minimum(rng.uniform(90, 1100, size), rng.exponential(2500, size))
    ends = np.array([death, transplant, last_seen])
    return pd.DataFrame(
        {
            "patient_id": [f"SYN-{number:03}" for number in range(1, size + 1)],
            "status": np.array(["Died", "Transplanted", "Censored"])[ends.argmin(axis=0)],
            "days": np.ceil(ends.min(axis=0)).astype(int),
            "risk_at_1_year": expit(-1.3 + 0.95 * (0.85 * frailty + 0.53 * own)).round(3),
            "clinical_score": (1.7 + 0.6 * frailty + 0.8 * other).round(2),
            "sex": rng.choice(["Female", "Male"], size, p=[0.22, 0.78]),
        }
    )


def breast_cancer() -> pd.DataFrame:
    data = load_breast_cancer(as_frame=True)
    malignant = data.target == 0
    model = make_pipeline(StandardScaler(), LogisticRegression())
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    risk = cross_val_predict(model, data.data, malignant, cv=folds, method="predict_proba")[:, 1]
    raw = {name.replace(" ", "_"): data.data[name] for name in ("mean radius", "mean texture", "area error")}
    return pd.DataFrame({"diagnosis": np.where(malignant, "Malignant", "Benign"), "model_risk": risk.round(4), **raw})


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "cutline" / "examples"
    for name, make in {"lvad": lvad, "follow-up": follow_up, "kuhn": kuhn, "breast-cancer": breast_cancer}.items():
        make().to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")
