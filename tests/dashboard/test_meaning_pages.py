"""The Data page's offers and questions about what the columns mean, without a browser."""

import pandas as pd

import cutline
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.study_files import StudyWithFiles
from cutline.study.opening import guessed_study
from cutline.tables.table import TableLayout
from tests.cases.followed_patients import YEAR, followed
from tests.dashboard.test_design_pages import show  # noqa: F401


def press(app, words):
    (button,) = [button for button in app.button if words in button.label]
    assert not button.click().run().exception


def test_with_follow_up_a_score_below_chance_is_flipped_and_the_deaths_stay(show):  # noqa: F811
    state = Session(StudyWithFiles(cutline.load(followed(), "died", "score", lower_is_event=True, **YEAR)))
    deaths = state.study.counts.events
    app = show(state, "data")
    assert not [button.label for button in app.button if "event is really" in button.label or "Swap" in button.label]
    press(app, "Higher values mean")
    assert round(state.study.counts.events) == round(deaths)
    assert state.study.areas.auc.value > 0.7


def test_the_outcome_that_is_chosen_may_be_the_guessed_score(show):  # noqa: F811
    state = Session(StudyWithFiles(cutline.load(followed(), "died", "score", **YEAR)))
    table = cutline.read(pd.DataFrame({"smear": [0, 1, 1] * 10, "xpert": [0, 1] * 15}))
    state.begin(StudyWithFiles(guessed_study(table, TableLayout())))
    press(show(state, "data"), "xpert")
    assert (state.study.analysis.selection.outcome.column, state.study.score.column) == ("xpert", "smear")
