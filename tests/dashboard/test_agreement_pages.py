"""Every page of a synthetic study with a comparator speaks of agreement; and the controls that name one."""

import re

import pytest

from cutline.dashboard.controls import check_tabs, components
from cutline.dashboard.controls.places import Place
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.study_files import StudyWithFiles
from cutline.report.section_text import as_text
from tests.analyses.agreement_studies import KINDS, forbidden_in, load
from tests.running import page_app

# Learn's lessons are about data of their own, and Data's forms and examples about the next.
PLACES = [place for place in Place if place not in (Place.LEARN, Place.DATA)]


@pytest.fixture
def sections(monkeypatch):
    """The text of the sections that have been shown."""
    texts = []
    monkeypatch.setattr(components, "mount", lambda *_, **__: None)
    monkeypatch.setattr(components, "show", lambda section, *_, **__: texts.append(as_text(section)))
    return texts


@pytest.fixture
def opened(monkeypatch, sections):
    def opened(study, place):
        session = Session(StudyWithFiles(study))
        monkeypatch.setattr(visitor, "current", lambda: session)
        app = page_app(place.page)
        app.session_state["other-candidates"] = True
        if place.tab:
            app.session_state[f"views-{place.page}"] = place.tab
        assert not app.run().exception
        return app, session

    return opened


def words_on(app):
    """The labels, options, hints and paragraphs of a page's elements."""
    texts = []
    for element in app.main:
        proto = getattr(element, "proto", None)
        texts += [str(getattr(proto, name, "")) for name in ("label", "help", "placeholder", "options")]
        texts.append(re.sub(r"(?s)<style.*</style>|<[^>]*>", "", getattr(proto, "body", "")))
    return texts


@pytest.mark.parametrize("kind", ["cutoff", "band", "tiers", "second test", "validated risk", "named late"])
def test_no_page_speaks_of_the_truth(kind, opened, sections):
    study = KINDS[kind]()
    texts = []
    for place in PLACES:
        app, _ = opened(study, place)
        texts += words_on(app)
    assert forbidden_in("\n".join(texts + sections)) == []


def test_check_has_no_tab_that_needs_the_truth():
    study = KINDS["validated risk"]()
    assert check_tabs.offered(study) == [Place.SUBGROUPS, Place.OVER_TIME, Place.MORE_CURVES]


def labelled(elements, start):
    return next(element for element in elements if element.label.startswith(start))


def test_the_tick_on_data_names_a_comparator_and_takes_it_away(opened):
    app, session = opened(load(comparator="", prevalence=0.1).pinned("Kept"), Place.DATA)
    labelled(app.checkbox, "The outcome is another method").check().run()
    assert (session.study.analysis.comparator, session.study.analysis.prevalence) == ("PCR", None)
    labelled(app.text_input, "That method is called").set_value("Kit *B*").run()
    assert session.study.analysis.comparator == "Kit *B*"
    labelled(app.checkbox, "The outcome is another method").uncheck().run()
    assert not session.study.analysis.comparator
    assert [pin.name for pin in session.study.analysis.pins] == ["Kept"]


def test_a_goal_is_typed_as_a_level_of_agreement(opened):
    app, session = opened(load().with_goal("ppa=0.9"), Place.CUTOFF)
    labelled(app.text_input, "PPA at least").set_value("97").run()
    assert session.study.standing.goal == "sensitivity=97%"

    app, session = opened(load(), Place.EXPLORE)
    labelled(app.button, "Meet NPA").click().run()
    assert session.study.standing.goal == "specificity=90%"


def test_a_table_from_a_paper_is_typed_against_its_comparator(opened):
    app, session = opened(load(comparator=""), Place.DATA)
    labelled(app.text_input, "If it compares with another method").set_value("Old kit").run()
    typed = {"Both positive": 122, "Only the test": 8, "Only the comparator": 16, "Both negative": 54}
    for label, size in typed.items():
        labelled(app.text_input, label).set_value(str(size))
    labelled(app.button, "Use these counts").click().run()
    matrix = session.study.matrix
    assert (matrix.tp, matrix.fp, matrix.fn, matrix.tn) == (122, 8, 16, 54)
    assert session.study.analysis.comparator == "Old kit"
