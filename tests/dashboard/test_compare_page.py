"""Compare without a browser: its tabs, the offer of a split, and the table's goal. All patients are synthetic."""

import json

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import cutline
from cutline.dashboard.controls import components
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.study_files import StudyWithFiles
from scripts.harness import ROOT

SPLIT = "Set aside a random 30%"
GO_ON = "Go on with all patients"


def study_of(markers=3, rows=120, gaps=0, **options):
    event = np.arange(rows) % 2
    values = np.random.default_rng(0).normal(size=(rows, markers)) + event[:, None] / np.arange(1, markers + 1)
    frame = pd.DataFrame(values).add_prefix("m").assign(outcome=event)
    frame.loc[frame.index < gaps, "m0"] = np.nan
    if "count" in options:
        frame["n"] = 2
    return cutline.load(frame, "outcome", "m0", **options)


@pytest.fixture
def mounted(monkeypatch):
    """The data that each component was last given, by its key."""
    data_by_key = {}
    monkeypatch.setattr(components, "mount", lambda _, key, data, **__: data_by_key.update({key: data}))
    return data_by_key


@pytest.fixture
def opened(monkeypatch, mounted):
    """Opens Compare on a study, doing before and after the page what the app does. Gives the page and its session."""

    def opened(study, tab=None):
        session = Session(StudyWithFiles(study))
        monkeypatch.setattr(visitor, "current", lambda: session)
        page = (ROOT / "pages" / "compare.py").read_text("utf-8")
        before = "from cutline.dashboard.session import visitor\nvisitor.current().settle()"
        app = AppTest.from_string(f"{before}\n{page}\nvisitor.current().record_rankings()", default_timeout=60)
        if tab:
            app.session_state["views-compare"] = tab
        assert not app.run().exception
        return app, session

    return opened


def labels(app):
    return [button.label for button in app.button]


def said(app):
    return " ".join(element.proto.body for element in app.get("html"))


def press(app, label):
    assert not next(button for button in app.button if button.label.startswith(label)).click().run().exception


def test_no_ranking_is_shown_until_the_offer_is_answered_and_a_split_then_keeps_the_validation_whole(opened, mounted):
    app, session = opened(study_of())
    assert "ranking" not in mounted and not session.study.cache.shown
    press(app, SPLIT)
    assert json.loads(mounted["ranking"]["json"])["rows"][0]["cells"][1][0] == "84"
    press(app, "Explore")
    assert session.study.locked().standing.kind == "explored"


def test_the_two_sides_of_the_offer_add_up_to_all_the_cases(opened):
    app, _ = opened(study_of(rows=615))
    assert "about 431 of the 615 cases, and Validate the other 184." in said(app)


def test_the_first_line_names_the_marker_whose_rows_it_counts(opened):
    assert "115 of 120 rows used, 5 left out. These counts are for m0." in said(opened(study_of(gaps=5))[0])
    assert "These counts" not in said(opened(study_of())[0])


def test_the_offer_is_made_only_once(opened, mounted):
    app, session = opened(study_of())
    press(app, GO_ON)
    assert "ranking" in mounted and not session.study.can_validate
    reopened, _ = opened(session.study)
    assert GO_ON not in labels(reopened)


@pytest.mark.parametrize("options", [{"validate_random": 0.3}, {"count": "n"}, {"rows": 16}])
def test_there_is_no_offer_where_a_split_exists_or_cannot_be_made(options, opened, mounted):
    app, _ = opened(study_of(**options))
    assert GO_ON not in labels(app) and "ranking" in mounted


@pytest.mark.parametrize("answer", [SPLIT, GO_ON])
def test_the_best_few_wait_for_the_offer_too(answer, opened):
    app, session = opened(study_of(), "New score")
    app.number_input[0].set_value(2).run()
    press(app, "Combine")
    assert not session.study.analysis.combinations and not session.study.cache.shown
    press(app, answer)
    assert session.study.score.column == "Combined score" and session.study.can_validate == (answer == SPLIT)


def test_side_by_side_opens_on_two_scores_with_its_tests_and_changes_nothing(opened, mounted):
    study = study_of()
    app, session = opened(study, "Side by side")
    assert app.multiselect("compared").value == ["m0", "m1"]
    assert {"view-compare", "section-areas", "section-false_alarms", "section-at_their_rules"} <= mounted.keys()
    assert session.study.analysis == study.analysis
    press(app, "Put this comparison in a report")
    assert session.study.analysis.compared == ("m0", "m1")


def test_combining_the_compared_scores_puts_no_ranking_on_record(opened):
    app, session = opened(study_of(), "Side by side")
    press(app, "Combine these scores")
    press(app, "Combine")
    assert session.study.analysis.combinations[0].markers == ("m0", "m1")
    assert not session.study.analysis.record.rankings


def test_a_step_to_combine_opens_that_form_whichever_was_open_before(opened):
    app, _ = opened(study_of(), "New score")
    app.radio("derive-way").set_value("Type a formula").run()
    app.session_state["views-compare"] = "Side by side"
    press(app.run(), "Combine these scores")
    assert app.radio("derive-way").value == "Combine markers"
    assert app.multiselect[0].value == ["m0", "m1"]


def test_one_marker_has_no_tabs_and_can_still_go_into_a_formula(opened):
    app, session = opened(study_of(markers=1), "Markers")
    assert not app.button_group
    app.text_input("formula-name").input("doubled")
    app.text_input("formula-text").input("2 * m0")
    press(app, "Add this score")
    assert session.study.score.column == "doubled"
    assert app.button_group("views-compare").options == ["Side by side", "New score"]


def test_a_long_table_finds_the_other_cutoffs_when_asked_and_a_bad_level_loses_nothing(opened, mounted):
    def with_cutoffs():
        return sum(len(row["cells"]) == 12 for row in json.loads(mounted["ranking"]["json"])["rows"])

    app, session = opened(study_of(markers=130, validate_random=0.3))
    assert with_cutoffs() == 100
    press(app, "Only the first 100")
    assert with_cutoffs() == 130
    app.selectbox("marker-goal").select("Cutoffs with sensitivity at least").run()
    app.text_input("marker-level").input("many").run()
    assert session.error and session.study.analysis.marker_goal == "sensitivity=90%"
