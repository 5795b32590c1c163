"""The tabs of Check that the data can fill, and the columns that they suggest. The data are synthetic."""

import pytest

import cutline
from cutline.analyses import catalogue
from cutline.dashboard.controls import check_tabs, components
from cutline.dashboard.controls.places import Place
from cutline.dashboard.controls.split_suggestions import with_suggestions
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.study_files import StudyWithFiles
from tests.analyses.synthetic_studies import DATA, predicted
from tests.running import page_app

ALWAYS = ["Decision curve", "Another population", "More curves"]


@pytest.fixture
def sections(monkeypatch):
    """The names of the sections that have been shown."""
    names = []
    monkeypatch.setattr(components, "mount", lambda *_, **__: None)
    monkeypatch.setattr(components, "show", lambda section, *_: names.append(section.name))
    return names


@pytest.fixture
def opened(monkeypatch, sections):
    def opened(study, tab=None, page="check"):
        state = Session(StudyWithFiles(study))
        monkeypatch.setattr(visitor, "current", lambda: state)
        app = page_app(page)
        if tab:
            app.session_state[f"views-{page}"] = tab
        assert not app.run().exception
        return app, state

    return opened


def study_of(frame, **keywords):
    return cutline.load(frame, "outcome", "score", **keywords)


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


def test_every_view_of_check_has_one_of_its_tabs():
    tabs = {Place[view.tab] for view in catalogue.on_page("check")}
    assert tabs == {place for place in Place if place.page == "check"}


@pytest.mark.parametrize(
    ("columns", "keywords", "further_tabs"),
    [
        ([], {}, []),
        (["age"], {}, ["Subgroups"]),
        (["age"], {"weight": "age"}, []),
        (["crp"], {"time": "crp", "horizon": 5}, ["Over time"]),
        (["seen"], {}, ["Subgroups", "Over time"]),
    ],
)
def test_only_the_tabs_that_the_data_can_fill_are_offered(columns, keywords, further_tabs):
    study = study_of(DATA[["outcome", "score", *columns]], **keywords)
    assert [place.tab for place in check_tabs.offered(study)] == further_tabs + ALWAYS


def test_a_remembered_tab_that_these_data_cannot_fill_gives_way_to_the_first(opened, sections):
    opened(study_of(DATA[["outcome", "score"]]), "Calibration")
    assert sections == ["decision_curve"]


def test_no_identifier_copy_of_the_outcome_or_date_of_an_outcome_is_suggested():
    frame = DATA[["outcome", "score"]].assign(
        surname=DATA.site.astype(str) + "x",
        ward=DATA.outcome.map({0: "East", 1: "West"}),
        birth_date=DATA.born,
        death_date=DATA.seen,
        smoker=DATA.age % 2,
        sampled=DATA.seen,
    )
    study = study_of(frame)
    assert with_suggestions(study, ["group"]).analysis.group == "smoker"
    assert with_suggestions(study, ["date"]).analysis.date == "sampled"
    assert with_suggestions(study_of(frame.drop(columns="sampled")), ["date"]).analysis.date is None


@pytest.mark.parametrize(("tab", "view"), [("Subgroups", "subgroups"), ("Over time", "drift")])
def test_a_tab_opens_on_a_suggestion_that_no_report_holds_until_it_is_added(opened, sections, tab, view):
    study = study_of(DATA[["outcome", "score", "age", "seen"]]).changed(parts=("post_test",))
    app, state = opened(study, tab)
    assert sections == [view] and state.study.analysis == study.analysis
    press(app, "Add to the report")
    assert catalogue.named(view) in catalogue.included(state.study)


def test_subgroups_and_drift_do_not_undo_each_other(opened):
    app, state = opened(study_of(DATA, group="seen", group_by="month"), "Over time")
    assert (app.selectbox("date").value, app.selectbox("period").value) == ("seen", "month")
    app.session_state["views-check"] = "Subgroups"
    app.run().selectbox("group").set_value("crp").run()
    analysis = state.study.analysis
    assert (analysis.group, analysis.date, analysis.period) == ("crp", "seen", "month")


def test_a_risk_model_leads_from_calibration_through_the_decision_curve_to_validation(opened, sections):
    frame, _ = predicted(1, patients=200)
    app, state = opened(cutline.load(frame, "outcome", "risk"), "Calibration")
    press(app, "Yes, it is a predicted risk")
    assert state.study.score.probability and sections == ["calibration"]
    press(app, "See whether acting on it helps")
    assert sections[-1] == "decision_curve"
    press(app, "Validate it in other patients")
    assert app.session_state["destination"] == "validate"


def test_a_horizon_in_years_waits_for_the_unit(opened):
    app, state = opened(study_of(DATA, time="age", horizon=60), "Over time")
    app.text_input("header-horizon").set_value("4 years").run()
    assert "measured in?" in state.error and state.study.analysis.selection.horizon == 60
    app.selectbox("header-horizon-unit").set_value("months").run()
    assert app.text_input("header-horizon").value == "within 48 months"


def test_the_report_has_no_tick_for_what_the_study_cannot_fill(opened):
    app, _ = opened(study_of(DATA, date="seen"), page="report")
    labels = {tick.label for tick in app.checkbox}
    assert "Change from period to period" in labels
    assert not labels & {"Subgroups", "Calibration", "Over time: follow-up"}
