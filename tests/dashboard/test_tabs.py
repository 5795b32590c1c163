"""The tabs, with a rule that has groups, bands and a second test, and with a new view. Patients are synthetic."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.dashboard.controls import components, view_display
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.study_files import StudyWithFiles
from cutline.dashboard.session.tab_link import TICKED_MARKERS
from cutline.document.blocks import Note
from cutline.document.view import View
from cutline.files.file_formats import DataFile
from cutline.study import saved
from tests.running import page_app


def patients(size, decimals=1):
    rng = np.random.default_rng(23)
    infarct = rng.random(size) < 0.3
    return pd.DataFrame(
        {
            "infarct": infarct.astype(int),
            "troponin": rng.lognormal(1.8 + 1.4 * infarct, 0.8).round(decimals),
            "delta": rng.normal(2 + 4 * infarct, 1.6).round(1),
            "albumin": rng.normal(40 - 4 * infarct, 4).round(1),
            "sex": rng.choice(["Female", "Male"], size),
        }
    )


def pathway(study):
    return study.with_groups("sex", {"Female": (5, 16), "Male": (8, 34)}).with_second_test("delta", 4)


@pytest.fixture
def session(tmp_path, monkeypatch):
    """A visitor who has opened a saved analysis with the pathway, and then uploaded its file."""
    path = tmp_path / "patients.csv"
    patients(600).to_csv(path, index=False)
    study = pathway(cutline.load(path, "infarct", "troponin").with_random_split(0.3, 1)).pinned("Pathway")
    study = study.changed(group="sex", bootstrap=m.Bootstrap(20), parts=tuple(catalogue.PARTS))
    session = Session(StudyWithFiles(cutline.example("lvad")))
    session.open_analysis(saved.load(saved.dump(study.analysis)))
    session.open_file(DataFile.open(path))
    session.settle()
    assert session.study.matrix == study.matrix and len(session.study.rule.parts) == 3
    monkeypatch.setattr(visitor, "current", lambda: session)
    return session


@pytest.fixture(autouse=True)
def mounted(monkeypatch):
    """The data that each component was last given, by its key."""
    data_by_key = {}
    monkeypatch.setattr(components, "mount", lambda _, key, data, **__: data_by_key.update({key: data}))
    return data_by_key


def opened(page, tab=None):
    app = page_app(page).run()
    if tab:
        app.button_group(f"views-{page}").set_value(tab).run()
    return app


def faults(app):
    return [*app.exception, *(text.proto.body for text in app.get("html") if 'role="alert"' in text.proto.body)]


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


@pytest.mark.parametrize("page", ["choose", "compare", "check", "validate"])
def test_every_tab_opens_with_the_pathway_and_leaves_it_as_it_is(page, session):
    session.keep(session.study.changed(compared=("troponin", "delta")))
    rule = session.study.rule
    app = opened(page)
    for tab in app.button_group(f"views-{page}").options:
        assert not faults(app.button_group(f"views-{page}").set_value(tab).run()), tab
    assert session.study.rule == rule


def test_the_pathway_is_validated_decided_on_and_reported(session, mounted):
    rule = session.study.rule
    assert not faults(press(opened("validate"), "Lock this rule and validate it"))
    assert session.study.standing.trial.rule.rule == rule and "delta" in mounted["section-validation"]["html"]
    assert not faults(opened("decide").selectbox("decision").select("Pathway").run())
    assert not faults(press(opened("report"), "Download the report"))
    assert all(word in mounted["section-preview"]["html"] for word in ("Female", "Male", "delta"))
    assert b"Pathway" in session.downloads["cutline-report.html"]()


def test_taking_ticked_markers_to_combine_keeps_the_groups_and_the_second_test(session):
    rule = session.study.rule
    app = opened("compare")
    app.session_state[TICKED_MARKERS] = (session.study.analysis.source.data.key, ["delta", "albumin"])
    app.button_group("views-compare").set_value("New score").run()
    assert len(session.study.analysis.record.pickings) == 2
    assert session.study.rule == rule


def test_mending_a_compared_scores_direction_keeps_the_groups_and_the_second_test(session):
    session.keep(session.study.changed(compared=("troponin", "albumin")))
    rule = session.study.rule
    app = opened("compare", "Side by side")
    app.button("flip-albumin").click().run()
    assert session.study.analysis.score("albumin").lower_is_event
    assert session.study.rule == rule


def test_a_view_that_is_added_to_the_catalogue_shows_in_its_tab(session, mounted, monkeypatch):
    view = View(lambda _, rows: [Note(f"{rows} rows")], "size", "Size", "How many?", lambda _: 7)
    view = replace(view, page="check", tab="MORE_CURVES")
    monkeypatch.setattr(catalogue, "VIEWS", (*catalogue.VIEWS, view))
    opened("check", "More curves")
    assert "7 rows" in mounted["section-size"]["html"]


def test_a_bootstrap_that_calls_every_row_again_is_not_quick_for_having_few_distinct_scores():
    large = cutline.load(patients(20_000, decimals=0), "infarct", "troponin")
    assert view_display.is_quick(large)
    assert not view_display.is_quick(pathway(large))
    assert view_display.is_quick(pathway(cutline.load(patients(400), "infarct", "troponin")))


def test_a_slow_bootstrap_is_asked_for_again_once_the_rule_has_changed(session, mounted, monkeypatch):
    monkeypatch.setattr(view_display, "is_quick", lambda _: False)
    app = press(opened("choose"), "Run the bootstrap")
    assert mounted.pop("section-stability")
    session.keep(session.study.with_rule(replace(session.study.rule, cutoff=m.Thresholds.cutoff(5))))
    assert "Run the bootstrap" in [button.label for button in app.run().button]
    assert "section-stability" not in mounted
