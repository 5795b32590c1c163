"""No control acts on an earlier run's values. AppTest sends all that was set before `run` in one message."""

import ast

import pytest
from streamlit.testing.v1 import AppTest

import cutline
from cutline import metrics as m
from cutline.analyses.choose import goal_views
from cutline.dashboard.controls import components
from cutline.dashboard.controls.input_queue import ControlInput
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.study_files import StudyWithFiles
from scripts.harness import ROOT
from tests.running import page_app

INPUTS = {
    *("text_input", "text_area", "number_input", "date_input", "slider", "select_slider"),
    *("selectbox", "multiselect", "radio", "segmented_control", "pills", "checkbox", "toggle", "form_submit_button"),
    "button",
}


@pytest.fixture
def opened(monkeypatch):
    """Opens a view of a page on a study, and gives the app and its session."""
    monkeypatch.setattr(components, "mount", lambda *_, **__: None)

    def opened(study, page, view=None):
        state = Session(StudyWithFiles(study))
        monkeypatch.setattr(visitor, "current", lambda: state)
        app = page_app(page)
        app.session_state[f"views-{page}"] = view
        return app.run(), state

    return opened


def click(app, label):
    return next(button for button in app.button if button.label.startswith(label)).click()


def bypasses(call):
    """Whether a call makes a control whose changes do not go through the queue."""
    for keyword in call.keywords:
        if keyword.arg in ("on_click", "on_change") and not isinstance(keyword.value, ast.Constant):
            return True
    return isinstance(call.func, ast.Attribute) and call.func.attr in INPUTS and ast.unparse(call.func.value) != "self"


def test_every_control_is_made_by_the_widgets_module():
    labels = []
    for path in sorted([*ROOT.glob("cutline/dashboard/**/*.py"), *ROOT.glob("pages/*.py")]):
        calls = [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)]
        if path.name != "widgets.py":
            labels += [(path.name, ast.unparse(call.args[0])[:16]) for call in calls if bypasses(call)]
    assert {name for name, _ in labels} == {"progress_bar.py", "upload_controls.py", "case_list.py"}
    assert len(labels) == 5  # Stop, the box to paste cells in, and a dialog's two buttons and its menu of stays


@pytest.mark.parametrize("earlier", ["", "10"])
def test_lock_takes_the_target_that_came_with_the_click(earlier, opened):
    app, state = opened(cutline.example("kuhn"), "validate")
    app.text_input("goal-target-sensitivity").input(earlier).run()
    app.text_input("goal-target-sensitivity").input("99")
    click(app, "Lock this rule").run()
    assert [(trial.goal, trial.verdict) for trial in state.study.analysis.record.trials] == [
        ("sensitivity=99%", "missed")
    ]


def test_lock_does_nothing_with_a_target_that_is_refused_nor_once_it_is_corrected(opened):
    app, state = opened(cutline.example("kuhn"), "validate")
    app.text_input("goal-target-sensitivity").input("ninety")
    click(app, "Lock this rule").run()
    app.text_input("goal-target-sensitivity").input("90").run()
    assert not state.study.analysis.record.trials and not app.exception


def test_the_report_gets_the_plan_and_the_title_that_came_with_the_click(opened):
    app, state = opened(cutline.example("lvad"), "validate", "Study size")
    app.text_input("size-power").input("93")
    click(app, "Put in the report").run()
    assert state.study.analysis.plan.power == 0.93

    app, state = opened(state.study, "report")
    app.text_input("title").input("Typed at the last moment")
    click(app, "Save the analysis").run()
    assert b"Typed at the last moment" in state.downloads["cutline-analysis.json"]()


def test_two_edits_in_one_message_both_count(opened):
    app, state = opened(cutline.example("lvad").with_random_split(0.3, 1), "validate")
    app.number_input("split-share").set_value(40)
    app.number_input("split-seed").set_value(7).run()
    assert state.study.analysis.selection.held_out.share_and_seed == (0.4, 7)


def test_a_pin_is_made_on_the_score_that_was_picked_with_it(opened):
    app, state = opened(cutline.example("lvad"), "decide")
    other = next(name for name in state.study.analysis.compared if name != state.study.score.column)
    app.selectbox("header-score").set_value(other)
    app.text_area("pin-note").input("On the other score")
    click(app, "Pin").run()
    assert [(pin.rule.column, pin.note) for pin in state.study.analysis.pins] == [(other, "On the other score")]


def test_an_edit_outlasts_its_page_and_a_press_that_is_out_of_date_does_not(opened):
    app, state = opened(cutline.example("lvad"), "check", "Calibration")
    done = []
    state.inputs.arrived += [
        ControlInput("gone", done.append, lambda: ["press"], is_press=True, revision=-1),
        ControlInput("also gone", done.append, lambda: ["edit"], is_press=False, revision=-1),
    ]
    app.run()
    assert done == ["edit"] and not state.inputs.waiting


def test_no_button_acts_on_top_of_a_refused_value_until_the_message_has_shown():
    def refuse():
        raise m.InputError("Type a number.")

    state = Session(StudyWithFiles(cutline.example("lvad")))
    done = []
    state.later(refuse)
    state.settle()
    state.inputs.arrived.append(ControlInput("Lock", done.append, lambda: ["unwarned"], True, state.inputs.revision))
    state.settle()
    assert state.error == "Type a number."
    state.inputs.arrived.append(
        ControlInput("Lock", done.append, lambda: ["warned"], True, state.inputs.revision, True)
    )
    state.settle()
    assert done == ["warned"] and not state.error


def test_a_clicked_row_gives_the_rule_that_it_now_has():
    def first_offer(section):
        return next(row for grid in section.parts for row in getattr(grid, "rows", ()) if row.candidate)

    study = cutline.example("lvad")
    before, after = (goal_views.goal_view(study.with_goal(f"sensitivity={level}")) for level in (0.95, 0.8))
    clicked = first_offer(before)
    assert components.as_now_offered(after, clicked.candidate, clicked.cells[0]).goal == "sensitivity=0.8"
    with pytest.raises(m.InputError, match="changed as you clicked"):
        components.as_now_offered(after, clicked.candidate, "A row that has gone")


def test_a_download_that_is_refused_does_not_hold_up_the_next(monkeypatch):
    def page():
        from cutline import metrics as m
        from cutline.dashboard.controls import downloads

        def refused():
            raise m.InputError("No report can be made.")

        downloads.queue("first.html", refused)
        downloads.queue("second.json", lambda: b"{}")
        downloads.deliver()

    monkeypatch.setattr(components, "mount", lambda *_, **__: None)
    app = AppTest.from_function(page, default_timeout=60).run()
    state = app.session_state.session
    assert [file.name for file in state.tab.outbox.values()] == ["second.json"] and not state.downloads
    assert "No report can be made." in app.get("html")[0].proto.body
