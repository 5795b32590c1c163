"""Write the example tables: python scripts/make_examples.py [FOLDER]"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.signal import lfilter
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
    linear = rng.normal(size=(size, 10))
    u = rng.uniform(-1, 1, size)
    v, w = rng.uniform(size=(2, size))
    places = np.arange(1, 11)
    slopes = (-1.0) ** places * (11 - places) / 4
    log_odds = -5 - 4 * a + 4 * b + 2 * a * b + linear @ slopes
    log_odds += u**3 + 2 * np.exp(-6 * (u - 0.3) ** 2) + 2 * np.sin(np.pi * v * w)
    return np.column_stack([a, b, linear, u, v, w]), rng.uniform(size=size) >= expit(log_odds)


def kuhn(size: int = 1000) -> pd.DataFrame:
    """A random forest's predictions for Kuhn's simulation: held out in ten folds, and then on a test set."""
    rng = np.random.default_rng(2013)
    train, train_is_first = kuhn_cases(rng, size)
    test, test_is_first = kuhn_cases(rng, size)
    forest = RandomForestClassifier(n_estimators=1000, max_features=3, random_state=1, n_jobs=-1)
    folds = rng.permutation(size) % 10 + 1
    held_out = cross_val_predict(forest, train, train_is_first, cv=PredefinedSplit(folds), method="predict_proba")[:, 1]
    tested = forest.fit(train, train_is_first).predict_proba(test)[:, 1]
    return pd.DataFrame(
        {
            "class": np.where(np.concatenate([train_is_first, test_is_first]), "Class1", "Class2"),
            "probability": np.concatenate([held_out, tested]).round(3),
            "fold": [*map(str, folds), *[""] * size],
            "set": ["train"] * size + ["test"] * size,
        }
    )


def on_scale(values: Floats, least: float, mean: float, most: float) -> Floats:
    """The values in their order, bent smoothly to this range and mean."""
    unit = (values - values.min()) / np.ptp(values)
    power = brentq(lambda power: least + (most - least) * float(np.mean(unit**power)) - mean, 0.1, 10)
    return np.asarray(least + (most - least) * unit**power)


def lvad_scores(rng: np.random.Generator, died: Flags) -> tuple[Floats, Floats]:
    """A forest's risks and a clinical score, which are correlated, on the paper's two scales."""
    shared, forest_noise, clinical_noise = rng.normal(size=(3, len(died)))
    forest = (0.6 * shared + 0.8 * forest_noise) * np.where(died, 1.45, 1) + np.where(died, 1.3, 0)
    clinical = (0.6 * shared + 0.8 * clinical_noise) * np.where(died, 1.15, 1) + np.where(died, 0.5, 0)
    return (
        on_scale(forest, least=0.01, mean=0.15, most=0.52).round(3),
        on_scale(clinical, least=-1.8, mean=1.71, most=6.5).round(2),
    )


def has_areas(died: Flags, score: Floats, roc: float, pr: float) -> bool:
    """Whether a score has this ROC area and this average precision, to within 0.01."""
    return np.allclose([roc_auc_score(died, score), average_precision_score(died, score)], [roc, pr], atol=0.01)


def lvad() -> pd.DataFrame:
    """A synthetic heart-pump cohort, whose two scores are drawn until they have the paper's four areas."""
    rng = np.random.default_rng(2023)
    died = rng.permutation(800) < 64
    while True:
        forest, clinical = lvad_scores(rng, died)
        if has_areas(died, forest, roc=0.77, pr=0.43) and has_areas(died, clinical, roc=0.63, pr=0.16):
            break
    return pd.DataFrame(
        {
            "patient_id": [f"SYN-{number:03}" for number in range(1, 801)],
            "outcome": np.where(died, "Died", "Survived"),
            "forest_risk": forest,
            "clinical_score": clinical,
            "site": rng.choice(["Site A", "Site B", "Site C", "Site D"], 800, p=[0.42, 0.33, 0.21, 0.04]),
            "sex": rng.choice(["Female", "Male"], 800, p=[0.22, 0.78]),
        }
    )


def follow_up(size: int = 900) -> pd.DataFrame:
    """A synthetic cohort in which death, transplant and loss compete.

    Sicker patients die sooner and are listed less. Loss ignores the scores.
    """
    rng = np.random.default_rng(1433)
    frailty, risk_noise, clinical_noise = rng.normal(size=(3, size))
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
            "risk_at_1_year": expit(-1.3 + 0.95 * (0.85 * frailty + 0.53 * risk_noise)).round(3),
            "clinical_score": (1.7 + 0.6 * frailty + 0.8 * clinical_noise).round(2),
            "sex": rng.choice(["Female", "Male"], size, p=[0.22, 0.78]),
        }
    )


def sepsis_alert(stays: int = 700) -> pd.DataFrame:
    """Synthetic ward stays, scored every two hours by a model and by an early-warning score.

    Both rise before sepsis, and go on rising after it, when treatment and tests give the diagnosis away.
    """
    rng = np.random.default_rng(1065)
    patients = np.sort(rng.integers(1, int(2.2 * stays), stays))
    frailty = rng.normal(size=patients.max() + 1)[patients] * 0.7 + rng.normal(0, 0.7, stays)
    units = rng.choice(["Medical", "Surgical", "Oncology"], stays, p=[0.5, 0.32, 0.18])
    frailty += 0.5 * (units == "Oncology")
    has_sepsis = rng.random(stays) < expit(-2.3 + 0.7 * frailty)
    admitted = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(0, 178 * 24, stays), "h")
    tables = []
    for stay in range(stays):
        length = 8 + rng.lognormal(3.25, 0.5)
        onset = length if has_sepsis[stay] else np.inf
        hours = np.arange(0, length + (8 if has_sepsis[stay] else 0), 2)
        before = np.exp(np.minimum(hours - onset, 0) / rng.uniform(4, 14)) * rng.gamma(3, 0.75)
        illness = 0.5 * frailty[stay] + lfilter([0.35], [1, -0.75], rng.normal(size=len(hours))) + before
        illness += 0.55 * (hours > onset)
        acted = onset + rng.normal(-1.5, 4)

        def moment(hour: float, start: pd.Timestamp = admitted[stay]) -> str:
            return f"{(start + pd.Timedelta(hours=hour)).round('5min'):%Y-%m-%d %H:%M}" if np.isfinite(hour) else ""

        columns = {
            "stay": f"S{stay + 1:03}",
            "patient_id": f"SYN-{patients[stay]:04}",
            "unit": units[stay],
            "scored_at": list(map(moment, hours)),
            "model_score": (100 * expit(-2.2 + 0.8 * illness + rng.normal(0, 0.15, len(hours)))).round(1),
            "early_warning": np.clip(np.rint(2.2 + 1.1 * illness + rng.normal(0, 1.2, len(hours))), 0, 20).astype(int),
            "sepsis_at": moment(onset),
            "antibiotics_at": moment(acted),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)


def breast_cancer() -> pd.DataFrame:
    """Three of the Wisconsin measurements, and the cross-validated risk from a logistic model on them all."""
    data = load_breast_cancer(as_frame=True)
    malignant = data.target == 0
    model = make_pipeline(StandardScaler(), LogisticRegression())
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    risk = cross_val_predict(model, data.data, malignant, cv=folds, method="predict_proba")[:, 1]
    raw = {name.replace(" ", "_"): data.data[name] for name in ("mean radius", "mean texture", "area error")}
    return pd.DataFrame({"diagnosis": np.where(malignant, "Malignant", "Benign"), "model_risk": risk.round(4), **raw})


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "cutline" / "examples"
    makers = {"lvad": lvad, "follow-up": follow_up, "alert": sepsis_alert, "kuhn": kuhn, "breast-cancer": breast_cancer}
    for name, make in makers.items():
        make().to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")
