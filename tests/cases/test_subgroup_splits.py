"""Groups by a number or a date, and what of them a report may hold. The data are synthetic."""

import pandas as pd
import pytest

import cutline
from cutline.cases.groups import group_rows
from cutline.metrics import InputError
from cutline.report.report_contents import unavailable_parts
from tests.analyses.synthetic_studies import DATA


def sizes(column, by="", data=DATA):
    study = cutline.load(data, "outcome", "score", group=column, group_by=by)
    return {name: (counts.total, counts.events) for name, counts in study.groups().items()}


def by_pandas(groups, data=DATA):
    return [(len(rows), rows.outcome.sum()) for _, rows in data.groupby(groups, observed=True)]


def test_bands_hold_their_lower_edge():
    found = sizes("age", "50,65")
    assert list(found) == ["under 50", "50 to 64", "65 and over"]
    assert list(found.values()) == by_pandas(pd.cut(DATA.age, [0, 50, 65, 200], right=False))
    assert list(sizes("crp", "2,5; 10")) == ["under 2.5", "2.5 to under 10", "10 and over"]
    assert list(sizes("crp", "quartiles").values()) == by_pandas(pd.qcut(DATA.crp, 4))


def test_the_column_decides_unless_told():
    assert list(sizes("age")) == ["under 40", "40 to 49", "50 to 59", "60 to 69", "70 to 79", "80 and over"]
    assert 3 <= len(sizes("crp")) <= 6
    assert (len(sizes("site")), len(sizes("age", "values"))) == (29, 60)
    assert list(sizes("seen"))[:2] == ["Q1 2023", "Q2 2023"]
    assert len(cutline.load(DATA, "outcome", "score", fold="age").folds()) == 60


@pytest.mark.parametrize(
    ("column", "by", "message"),
    [
        ("serial", "", "600 values"),
        ("age", "month", "quartiles"),
        ("seen", "bands", "month"),
        ("age", "65,50", "lowest"),
    ],
)
def test_what_cannot_be_split_says_why(column, by, message):
    with pytest.raises(InputError, match=message):
        sizes(column, by)


def test_a_code_is_in_no_band():
    found = sizes("age", "65", DATA.assign(age=[999] * 5 + [None] * 3 + list(DATA.age[8:])))
    assert (found["999 (a code?)"][0], found["(missing)"][0]) == (5, 3)
    assert found["65 and over"][0] == (DATA.age[8:] >= 65).sum()


@pytest.mark.parametrize(("by", "code"), [("month", "M"), ("quarter", "Q"), ("year", "Y")])
def test_periods_are_in_time_order_and_empty_ones_are_kept(by, code):
    data = DATA[~DATA.seen.between("2023-04-01", "2023-06-30")]
    assert list(sizes("seen", by, data).values()) == by_pandas(data.seen.dt.to_period(code), data)
    assert list(sizes("born", by).values()) == by_pandas(DATA.born.dt.to_period(code))
    found = group_rows(cutline.load(data, "outcome", "score").cases, "seen", by)
    assert found.ordered == len(pd.period_range("2023-01", "2024-12", freq=code))


def test_a_report_holds_bands_but_no_date_of_birth():
    def reported(column, by=""):
        return "subgroups" not in unavailable_parts(cutline.load(DATA, "outcome", "score", group=column, group_by=by))

    assert reported("crp") and reported("seen", "month") and reported("born", "year")
    assert not any(reported("born", by) for by in ("month", "values", "1955-03-17")) and not reported("serial")
    unclear = cutline.load(DATA.assign(seen="03/04/2024"), "outcome", "score", group="seen")
    assert "03/04/2024" not in cutline.report_html(unclear, live=False)
    text = cutline.report_html(
        cutline.load(DATA, "outcome", "score", where=["crp>=1.25", "born<1961-03-17"]), live=False
    )
    assert "crp ≥ 1.25" in text and "1961-03-17" not in text
