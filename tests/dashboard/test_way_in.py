"""From an upload to the answer, and the jobs that Data offers. Patients are synthetic."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.dashboard import shell
from cutline.dashboard.controls import components
from cutline.dashboard.controls.places import Place
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.study_files import StudyWithFiles
from cutline.files.file_formats import DataFile
from cutline.study import saved
from tests.running import page_app

from .test_session_state import upload

RNG = np.random.default_rng(24)
ILL = RNG.random(200) < 0.4
PATIENTS = pd.DataFrame(
    {
        "outcome": np.where(ILL, "Present", "Absent"),
        "crp": RNG.lognormal(2 + ILL, 0.6).round(1),
        "egfr": RNG.normal(80 - 20 * ILL, 12).round(1),
        "model": (1 / (1 + np.exp(1 - RNG.normal(1.5 * ILL)))).round(3),
    }
)


def file_of(*scores, rows=PATIENTS):
    return DataFile("patients.csv", rows[["outcome", *scores]].to_csv(index=False).encode())


@pytest.fixture
def session(monkeypatch):
    session = Session(StudyWithFiles(cutline.example("lvad")))
    monkeypatch.setattr(visitor, "current", lambda: session)
    monkeypatch.setattr(components, "mount", lambda *_, **__: None)
    return session


@pytest.fixture
def is_led_on(session, monkeypatch):
    """Whether a run of this page would now lead on to Explore."""

    def is_led_on(page="data"):
        places = []
        monkeypatch.setattr(shell, "go_to", places.append)
        session.settle()
        shell._lead_on_to_answer(SimpleNamespace(url_path=page), session)
        return places == [Place.EXPLORE]

    return is_led_on


def press(words, app=None):
    app = app or page_app("data").run()
    (button,) = [button for button in app.button if words in button.label]
    assert not button.click().run().exception
    return app


def type_cutoff(sign, text):
    app = page_app("data").run()
    next(box for box in app.selectbox if box.label == "Positive if the result is").select(sign)
    next(box for box in app.text_input if box.label == "Cutoff").set_value(text)
    return press("Test this cutoff", app)


def test_an_upload_leads_on_once_and_a_later_edit_does_not(session, is_led_on):
    upload(session, file_of("crp"))
    assert is_led_on()
    press("” the event")
    assert session.study.names.event == "outcome = Absent" and not is_led_on()


def test_a_visitor_who_has_gone_to_another_page_stays_there(session, is_led_on):
    upload(session, file_of("crp"))
    assert not is_led_on("report") and not is_led_on()


@pytest.mark.parametrize(("words", "leads_on"), [("Poor ` is the event", True), ("Cancel", False)])
def test_a_question_comes_first(session, is_led_on, words, leads_on):
    upload(session, file_of("crp", rows=PATIENTS.assign(outcome=np.where(ILL, "Poor", "Good"))))
    assert not is_led_on()
    press(words)
    assert is_led_on() == leads_on


def test_a_marker_that_falls_with_the_event_takes_one_click(session, is_led_on):
    upload(session, file_of("egfr"))
    assert not is_led_on() and not session.study.score.lower_is_event
    press("Lower values mean")
    assert is_led_on() and session.study.areas.auc.value > 0.8
    assert session.study.counts.matrix(m.Thresholds.cutoff(1000)).tp == ILL.sum()


def test_a_score_that_runs_backwards_can_be_left_so(session, is_led_on):
    upload(session, file_of("egfr"))
    press("Leave it as it is")
    assert is_led_on() and session.study.areas.auc.value < 0.2


def test_an_offer_of_earlier_pins_is_not_passed_by(session, is_led_on):
    upload(session, file_of("crp"))
    session.keep(session.study.pinned("Mine"))
    upload(session, file_of("crp", rows=PATIENTS[1:]))
    assert not is_led_on()
    press("Use the settings and 1 pin")
    assert is_led_on() and session.study.table.rows == 199 and session.study.analysis.pins[0].name == "Mine"


@pytest.mark.parametrize("name", ["cutline-analysis.json", "renamed.txt"])
def test_a_saved_analysis_opens_from_the_main_box_and_a_damaged_one_loses_nothing(session, is_led_on, name):
    analysis = cutline.load(file_of("crp"), "outcome", "crp").pinned("Mine").analysis
    upload(session, DataFile(name, saved.dump(analysis)))
    assert session.awaited == analysis and not is_led_on()
    upload(session, file_of("crp"))
    assert is_led_on() and session.study.analysis == analysis

    upload(session, DataFile(name, saved.dump(analysis)[:400]))
    assert "damaged" in session.error
    assert not is_led_on() and session.study.analysis == analysis


@pytest.mark.parametrize(
    ("scores", "jobs"),
    [(["crp"], []), (["crp", "egfr"], ["Compare or combine markers"]), (["model"], ["Check a risk model"])],
)
def test_only_the_jobs_that_the_data_can_serve_are_offered(session, scores, jobs):
    upload(session, file_of(*scores))
    labels = [button.label for button in page_app("data").run().button]
    assert [label for label in labels if label.startswith(("Find", "Compare", "Check"))] == ["Find a cutoff", *jobs]


def test_finding_a_cutoff_keeps_the_users_rule_as_a_pin(session):
    upload(session, file_of("crp"))
    best = session.study.rule
    session.keep(session.study.with_rule(m.Thresholds(5, 20)))
    assert press("Find a cutoff").session_state.destination == "explore"
    assert session.study.rule == best and session.study.standing.kind == "starting"
    assert [pin.rule.rule for pin in session.study.analysis.pins] == [m.Thresholds(5, 20)]


def test_a_known_cutoff_is_counted_with_its_sign_and_is_prespecified(session, is_led_on):
    upload(session, file_of("egfr"))
    is_led_on("explore")
    cutoff = PATIENTS.egfr[ILL].iloc[0]
    assert type_cutoff("< below", str(cutoff).replace(".", ",")).session_state.destination == "explore"
    assert session.study.matrix.tp == (PATIENTS.egfr[ILL] < cutoff).sum()
    assert session.study.standing.kind == "prespecified"


@pytest.mark.parametrize(("was_chosen", "kind"), [(False, "prespecified"), (True, "explored")])
def test_a_known_cutoff_may_be_youdens_unless_the_user_has_chosen_that(session, was_chosen, kind):
    upload(session, file_of("crp"))
    if was_chosen:
        session.keep(session.study.with_goal("youden"))
    type_cutoff("≥ at or above", str(session.study.rule.high))
    assert session.study.standing.kind == kind and not session.study.analysis.pins


def test_a_known_cutoff_with_the_wrong_sign_is_kept_when_the_score_is_turned_round(session, is_led_on):
    upload(session, file_of("egfr"))
    is_led_on("explore")
    type_cutoff("≥ at or above", "61")
    press("Lower values mean")
    assert (session.study.rule, session.study.standing.kind) == (m.Thresholds.cutoff(61), "prespecified")
    assert session.study.matrix.tp == (PATIENTS.egfr[ILL] <= 61).sum()


def test_a_cutoff_that_is_no_number_changes_nothing(session):
    upload(session, file_of("crp"))
    before = session.study.analysis
    assert "destination" not in type_cutoff("< below", "1,500").session_state
    assert "plain number" in session.error and session.study.analysis == before


def test_checking_a_risk_model_makes_it_the_score_and_a_probability(session):
    upload(session, file_of("crp", "model"))
    assert session.study.score.column == "crp"
    app = press("Check a risk model")
    assert (app.session_state.destination, app.session_state["views-check"]) == ("check", "Calibration")
    assert session.study.score.column == "model" and session.study.cases.risk_scale == 1
