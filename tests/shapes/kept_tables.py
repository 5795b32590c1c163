"""One synthetic cohort, and the ways in which people keep it."""

import io

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import cutline
from cutline.files.file_formats import DataFile

_RNG = np.random.default_rng(25)
_ILL = _RNG.random(90) < 0.4
WIDE = pd.DataFrame(
    {
        "patient_id": [f"{number:04}" for number in range(1, 91)],
        "outcome": np.where(_ILL, "Yes", "No"),
        "CRP": _RNG.lognormal(1 + _ILL, 0.7).round(2),
        "Sodium": _RNG.normal(140, 3, 90).round(),
    }
)
ILL = WIDE[_ILL]
WELL = WIDE[~_ILL]
AREA = roc_auc_score(_ILL, WIDE.CRP)

SIDE_BY_SIDE = pd.DataFrame({"Controls": pd.Series(WELL.CRP.to_numpy()), "Patients": pd.Series(ILL.CRP.to_numpy())})
LONG = WIDE.melt(["patient_id", "outcome"], var_name="test").sample(frac=1, random_state=1)
LONG["unit"] = LONG.test.map({"CRP": "mg/L", "Sodium": "mmol/L"})
SCORES = WIDE.drop(columns="outcome")
OUTCOMES = WIDE[["patient_id", "outcome"]].sample(frac=1, random_state=2)
REDCAP = pd.concat([OUTCOMES, SCORES.assign(redcap_repeat_instrument="labs", redcap_repeat_instance=1)])
REDCAP = REDCAP.rename(columns={"patient_id": "record_id"}).sort_values("record_id", kind="stable")

_STAGE = _RNG.integers(0, 5, 200)
STAGES = pd.DataFrame(
    {"stage": [f"F{stage}" for stage in _STAGE], "kPa": _RNG.lognormal(1.5 + 0.4 * _STAGE, 0.25).round(1)}
)


def csv(frame, name="data.csv", **options):
    return DataFile(name, frame.to_csv(**{"index": False} | options).encode())


def workbook(**sheets):
    data = io.BytesIO()
    with pd.ExcelWriter(data, engine="xlsxwriter") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return DataFile("data.xlsx", data.getvalue())


def area(study):
    return study.areas.auc.value


def staged_study(**keywords):
    return cutline.load(STAGES, "stage>=F2", "kPa", stages=True, **keywords)
