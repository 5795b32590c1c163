"""Tables of other shapes, with the untidiness of real ones. Each gives the clean table's result, or says why not."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline.cells.questions import Question
from cutline.files.file_formats import DataFile
from cutline.metrics import InputError
from cutline.shapes.likely_shapes import likely_shape
from cutline.study.opening import opener, read

from .kept_tables import AREA, ILL, LONG, SIDE_BY_SIDE, WELL, WIDE, area, csv, staged_study, workbook
from .test_each_shape import CLASSES, NAMED, SPREAD

WRONG = LONG.assign(value=LONG.value.to_numpy()[::-1])


def first_answer(frame, **options):
    file = csv(frame, **options)
    question = likely_shape(read(file), opener(file))
    return question.answers[0].settings if question and question.answers else None


def test_a_test_on_two_kinds_of_specimen_is_two_tests():
    export = pd.concat([WRONG[WRONG.test == "CRP"].assign(specimen="CSF"), LONG.assign(specimen="Serum")])
    with pytest.raises(InputError, match="“CRP, Serum”"):
        cutline.load(export, **SPREAD)
    assert area(cutline.load(export, **SPREAD | {"score": "CRP, Serum"}, also="Sodium")) == approx(AREA)


@pytest.mark.parametrize("heading", ["REFERENCE_UNIT", "ResultUnits", "UOM"])
def test_mixed_units_are_refused_under_any_heading(heading):
    units = LONG.unit.where((LONG.test != "CRP") | (LONG.patient_id < "0050"), "mg/dL")
    with pytest.raises(InputError, match="different units"):
        cutline.load(LONG.drop(columns="unit").assign(**{heading: units}), **SPREAD)


def test_the_earliest_result_goes_by_a_time_beside_the_date_and_by_the_order_of_day_and_month():
    export = pd.concat(
        [
            WRONG.assign(date="02/03/2024", time="14:00"),
            WRONG.assign(date="01/04/2024", time="07:00"),
            LONG.assign(date="02/03/2024", time="8:30"),
        ]
    )
    earliest = SPREAD | {"which_result": "first", "dated_by": "date"}
    with pytest.raises(Question) as asked:
        cutline.load(export, **earliest)
    assert area(cutline.load(export, **earliest | asked.value.answers[0].settings)) == approx(AREA)


@pytest.mark.parametrize("which", ["first", "highest", "lowest"])
@pytest.mark.parametrize("failure", ["Hemolyzed", "QNS", "#VALUE!"])
def test_a_failed_result_gives_way_to_the_redraw(which, failure):
    study = cutline.load(csv(pd.concat([LONG[:60].assign(value=failure), LONG])), **SPREAD, which_result=which)
    assert area(study) == approx(AREA) and study.counts.total == len(WIDE)


def test_no_highest_result_is_taken_where_a_word_has_no_place_among_the_numbers():
    export = pd.concat([LONG[LONG.test == "CRP"][:9].assign(value="ND"), LONG])
    with pytest.raises(InputError, match="highest and the lowest are in doubt"):
        cutline.load(csv(export), **SPREAD, which_result="highest")


@pytest.mark.parametrize(
    "foot",
    [
        lambda values: [np.nan, values.mean()],
        lambda values: [round(values.mean(), 2), round(values.std(), 2), len(values)],
        lambda values: [np.nan, len(values), values.mean(), values.sem()],
    ],
)
def test_unlabelled_statistics_under_a_class_are_no_patients(foot):
    columns = {name: values.dropna() for name, values in SIDE_BY_SIDE.items()}
    sheet = pd.DataFrame({name: pd.Series([*values, *foot(values)]) for name, values in columns.items()})
    study = cutline.load(csv(sheet), **CLASSES)
    assert area(study) == approx(AREA) and study.counts.total == len(WIDE)


def test_real_values_are_hardly_ever_taken_for_statistics():
    rng = np.random.default_rng(5)
    for decimals in (0, 1, 2) * 30:
        values = rng.normal(5, 1, (2, 15)).round(decimals)
        study = cutline.load(pd.DataFrame({"Patients": values[0], "Controls": values[1]}), **CLASSES)
        assert study.counts.total == 30


def test_sheets_that_each_count_from_one_hold_different_patients():
    sheets = {
        name: pd.DataFrame({"patient_id": np.arange(len(rows)) + 1, "CRP": rows.CRP})
        for name, rows in (("Patients", ILL), ("Controls", WELL))
    }
    study = cutline.load(workbook(**sheets), **CLASSES, score="CRP")
    assert study.areas == cutline.load(WIDE, **NAMED).areas


def test_a_prism_table_of_means_is_refused():
    table = b'<Table YFormat="SDN"><YColumn><Title>A</Title><Subcolumn><d>1</d></Subcolumn></YColumn></Table>'
    with pytest.raises(InputError, match="mean with its SD"):
        read(DataFile("means.pzfx", b"<GraphPadPrismFile>%b</GraphPadPrismFile>" % table))


def test_ratings_with_a_total_a_longitudinal_redcap_export_and_a_turned_frame_are_recognised():
    ratings = pd.DataFrame({"Rating": [1, 2, 3, 4], "Normal": [33, 6, 11, 2], "Abnormal": [3, 2, 12, 34]})
    assert first_answer(ratings.assign(Total=ratings.Normal + ratings.Abnormal))["ratings_in"] == "Rating"

    visits = pd.concat([WIDE.assign(redcap_event_name=event) for event in ("baseline_arm_1", "day_30_arm_1")])
    assert first_answer(visits) == {"records_in": "patient_id"}

    turned = WIDE.rename(columns={"outcome": "sepsis"}).set_index("P" + WIDE.patient_id)[["CRP", "Sodium", "sepsis"]].T
    assert first_answer(turned, index=True) == {"transposed": True}


@pytest.mark.parametrize("heading", ["Patient No", "No. of nodes", "non-HDL cholesterol", "Exhaled NO", "HC", "QFR"])
def test_two_measurements_of_each_patient_are_not_taken_for_two_classes(heading):
    assert first_answer(pd.DataFrame({heading: WIDE.Sodium, "FFR": WIDE.CRP.mask(WIDE.index == 7)})) is None


@pytest.mark.parametrize("cell", ["unknown", "?", "died, date unknown", "31/02/2020"])
def test_a_death_whose_date_cannot_be_read_is_no_survival(cell):
    died = WIDE.outcome == "Yes"
    rows = WIDE.assign(enrolled="2020-01-01", death=np.where(died, "2020-06-15", None)).drop(columns="outcome")
    rows.loc[ILL.index[:3], "death"] = cell
    follow_up = {"start": "enrolled", "end": "death", "followed_until": "2022-01-01", "horizon": 365}
    cases = cutline.evaluate(cutline.load(csv(rows), "death", "CRP", **follow_up))["cases"]
    assert (cases["used"], cases["events"]) == (len(WIDE) - 3, len(ILL) - 3)


def test_a_validation_file_in_another_unit_is_refused():
    study = cutline.load(LONG[LONG.patient_id < "0050"], **SPREAD)
    with pytest.raises(InputError, match="in mg/L, but in mg/dL"):
        study.with_cohort(LONG[LONG.patient_id >= "0050"].replace("mg/L", "mg/dL")).validated()


def test_a_rule_says_which_boundary_it_was_set_for():
    assert "set for the event stage ≥ F2" in staged_study().with_goal("youden").with_split(">=F4").standing.text
