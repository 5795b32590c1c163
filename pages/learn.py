"""Learn: short lessons. They keep their own data and rules, apart from the visitor's analysis."""

import html
from dataclasses import dataclass

import streamlit as st

from cutline import metrics as m
from cutline.dashboard.controls import components, present_mode
from cutline.dashboard.controls.menus import bound_menu
from cutline.dashboard.controls.places import NextStep, Place, next_steps
from cutline.dashboard.controls.widgets import bound, button, say
from cutline.dashboard.session import visitor
from cutline.learn.conclusions import Bar
from cutline.learn.lessons import LESSONS, Lesson
from cutline.study import Study
from cutline.words import percent

LESSONS_BY_NUMBER = {str(number): lesson for number, lesson in enumerate(LESSONS, 1)}


@dataclass
class LessonProgress:
    """Where a visitor stands in a lesson: at which of its settings, and with which study and rules."""

    lesson: Lesson
    setting: int
    study: Study

    @property
    def columns(self) -> tuple[str, ...]:
        """The scores whose rules can be dragged."""
        return self.study.analysis.compared or (self.study.score.column,)

    def go_to_setting(self, setting: int) -> None:
        """Take another setting's data. The lesson decides whether the rules stay."""
        self.study = self.lesson.study(setting, self.study)
        self.setting = setting

    def move_rule(self, place: int, rule: m.Rule) -> None:
        """Take a drag of one score's rule."""
        self.study = self.study.with_rule(rule, self.columns[place])


def progress_in(number: str) -> LessonProgress:
    """The visitor's progress in a lesson, which outlasts a visit to another."""
    visited: dict[str, LessonProgress] = st.session_state.setdefault("lessons", {})
    if number not in visited:
        lesson = LESSONS_BY_NUMBER[number]
        visited[number] = LessonProgress(lesson, setting=0, study=lesson.study(0))
    return visited[number]


def show_lesson_menu(open_number: str, is_presenting: bool) -> None:
    """Draw the row of lessons. In large type, only the open one has room for its title."""

    def label(number: str) -> str:
        if is_presenting and number != open_number:
            return number
        return f"{number}\\. {LESSONS_BY_NUMBER[number].title}"  # escaped, or Markdown would make a list of it

    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        bound(
            st.segmented_control,
            "Lesson",
            "lesson-number",
            open_number,
            lambda number: st.query_params.update(lesson=number),
            options=list(LESSONS_BY_NUMBER),
            format_func=label,
            required=True,
            wrap=True,
            label_visibility="collapsed",
        )
        present_mode.switch()


def show_task(number: str, progress: LessonProgress) -> None:
    """Draw the lesson's question and task, beside its one control."""
    lesson = progress.lesson
    with st.container(horizontal=True, vertical_alignment="center", key="task"):
        with st.container(gap=None):
            say(lesson.question, "lead")
            say(lesson.task)
        if lesson.settings:
            bound_menu(
                st.radio,
                lesson.control,
                f"setting-{number}",
                progress.setting,
                progress.go_to_setting,
                {label: setting for setting, label in enumerate(lesson.settings)},
                horizontal=True,
                width="content",
            )
        elif lesson.control:
            button(lesson.control, progress.go_to_setting, progress.setting + 1, type="primary")


def show_results(progress: LessonProgress) -> None:
    """Draw the conclusion at the learner's rule, the live view, and any bars under it."""
    lesson = progress.lesson
    study = progress.study
    conclusion = study.result_of(lesson.conclude, progress.setting)
    with st.container(key="conclusion"):
        say(conclusion.text)
    with st.container(key="lesson-curves" if lesson.curves else "lesson-bare"):
        rules = [lesson.live_rule(study.on_score(column)) for column in progress.columns]
        components.live_view("lesson", lesson.live_data(study), rules, progress.move_rule, eager=True)
    if conclusion.bars:
        bars = "".join(bar_markup(bar) for bar in conclusion.bars)
        st.html(f'<dl class="cutline-text lesson-bars">{bars}</dl>')


def show_last_line(number: str, is_presenting: bool) -> None:
    """Draw the next steps, and say where the lesson's data come from."""
    steps = []
    next_number = str(int(number) + 1)
    if next_number in LESSONS_BY_NUMBER:
        label = f"Lesson {next_number}: {LESSONS_BY_NUMBER[next_number].title}"
        steps.append(NextStep(label, Place.LEARN, lambda: st.query_params.update(lesson=next_number)))
    if not is_presenting:
        steps.append(NextStep("Try your own data", Place.DATA))
    with st.container(horizontal=True, vertical_alignment="center", key="last-line"):
        if steps:
            next_steps(*steps)
        say(f"Simulated data, not real patients. {LESSONS_BY_NUMBER[number].credit}", "quiet")


def bar_markup(bar: Bar) -> str:
    """A bar as a term and its description, which `learn.css` draws."""
    value = "–" if bar.share is None else percent(bar.share)
    return f'<dt>{html.escape(bar.label)}</dt><dd style="--share: {bar.share or 0:.2%}">{html.escape(value)}</dd>'


number = st.query_params.get("lesson", "")
if number not in LESSONS_BY_NUMBER:
    number = "1"
is_presenting = visitor.current().presenting
progress = progress_in(number)

present_mode.add_styles("learn.css")
with st.container(key="learn-presented" if is_presenting else "learn", gap=None):
    show_lesson_menu(number, is_presenting)
    show_task(number, progress)
    show_results(progress)
    show_last_line(number, is_presenting)
