"""The pages without a browser."""

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from cutline import metrics as m
from cutline.dashboard.controls import components, progress_bar
from cutline.study.memo import Memo
from scripts.harness import ROOT

VIEWS = [
    *((page, None) for page in ("data", "explore", "validate", "decide", "report", "learn")),
    *(("compare", view) for view in ("Markers", "Side by side", "New score")),
    *(("choose", view) for view in ("Cutoff", "Grey zone")),
    *(("check", view) for view in ("Subgroups", "Another population", "Calibration", "Decision curve", "More curves")),
]


@pytest.fixture
def computed(monkeypatch):
    """The name of everything that is computed, and not recalled."""
    names, get = [], Memo.get

    def watched(memo, key, compute):
        return get(memo, key, lambda: names.append(getattr(key[0], "__name__", "cases")) or compute())

    monkeypatch.setattr(Memo, "get", watched)
    monkeypatch.setattr(components, "mount", lambda *_, **__: None)
    return names


def opened(page, view):
    app = AppTest.from_file(ROOT / "pages" / f"{page}.py", default_timeout=60)
    if view:
        app.session_state[f"views-{page}"] = view
    return app.run()


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_a_return_to_a_view_computes_nothing_again(page, view, computed, monkeypatch):
    app = opened(page, view)
    assert computed and not app.exception
    computed.clear()
    for name in ("blocks", "cases_below", "of"):  # every pass over the scores uses one of these
        monkeypatch.setattr(m.Counts, name, None)
    assert not app.run().exception and not computed


def test_only_the_open_view_is_computed(computed):
    opened("check", "Decision curve")
    assert "decision_curve" in computed and not {"calibration", "split", "cost_curve"} & set(computed)


def test_the_address_is_read_before_a_click_on_a_page_can_drop_it(monkeypatch):
    def cut_short():
        import app

        app.main()

    monkeypatch.setattr(st, "navigation", lambda *_, **__: st.stop())
    monkeypatch.setattr(st, "Page", lambda *_, **__: None)
    visit = AppTest.from_function(cut_short, default_timeout=60)
    visit.query_params["example"] = "kuhn"
    assert visit.run().session_state.session.study.analysis.source.example == "kuhn"


def slow_page():
    import streamlit as st

    from cutline import metrics as m
    from cutline.dashboard.controls import progress_bar
    from cutline.dashboard.session import visitor

    state = visitor.current()
    state.settle()
    with progress_bar.showing_progress(state), progress_bar.unless_stopped("slow", state):
        st.checkbox("Another view", key="views-slow")
        m.report_progress(0.5, "Working")
        st.text("Done")


@pytest.mark.parametrize("way_on", [lambda app: app.button[1].click(), lambda app: app.checkbox[0].check()])
def test_a_stopped_view_waits_until_it_is_asked_for_or_changed(way_on, monkeypatch):
    monkeypatch.setattr(progress_bar, "QUIET_SECONDS", -1)
    app = AppTest.from_function(slow_page, default_timeout=60).run()
    assert app.text
    app.button("stop").click().run()
    assert not app.run().text and app.button[1].label == "Go on"
    way_on(app).run()
    assert app.text and len(app.button) == 1
