"""Learn: short lessons. They keep their own data and rules, apart from the visitor's analysis."""

import html

import streamlit as st

from cutline import metrics as m
from cutline.dashboard.controls import components, present_mode
from cutline.dashboard.controls.widgets import bound, button, say
from cutline.dashboard.session import visitor
from cutline.learn.conclusions import Bar
from cutline.learn.lessons import LESSONS
from cutline.study import Study
from cutline.words import percent

lessons = {str(number): lesson for number, lesson in enumerate(LESSONS, 1)}
number = given if (given := st.query_params.get("lesson", "")) in lessons else "1"
lesson, presented = lessons[number], visitor.current().presenting
visited: dict[str, tuple[int, Study]] = st.session_state.setdefault("lessons", {})
if number not in visited:
    visited[number] = 0, lesson.study(0)
setting, study = visited[number]
columns = study.analysis.compared or (study.score.column,)


def change(to: int) -> None:
    visited[number] = to, lesson.study(to, visited[number][1])


def move(place: int, rule: m.Rule) -> None:
    at, now = visited[number]
    visited[number] = at, now.with_rule(rule, columns[place])


def drawn(bar: Bar) -> str:
    value = "–" if bar.share is None else percent(bar.share)
    return f'<dt>{html.escape(bar.label)}</dt><dd style="--share: {bar.share or 0:.2%}">{html.escape(value)}</dd>'


present_mode.style("learn.css")
with st.container(key="learn-presented" if presented else "learn", gap=None):
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        bound(
            st.segmented_control,
            "Lesson",
            "lesson-number",
            number,
            lambda each: st.query_params.update(lesson=each),
            options=list(lessons),
            format_func=lambda each: each if presented and each != number else f"{each}\\. {lessons[each].title}",
            required=True,
            wrap=True,
            label_visibility="collapsed",
        )
        present_mode.switch()

    with st.container(horizontal=True, vertical_alignment="center", key="task"):
        with st.container(gap=None):
            say(lesson.question, "lead")
            say(lesson.task)
        if lesson.settings:
            bound(
                st.radio,
                lesson.control,
                f"setting-{number}",
                lesson.settings[setting],
                lambda picked: change(lesson.settings.index(picked)),
                options=lesson.settings,
                horizontal=True,
                width="content",
            )
        elif lesson.control:
            button(lesson.control, change, setting + 1, type="primary")

    conclusion = study.view(lesson.conclude, setting)
    with st.container(key="conclusion"):
        say(conclusion.text)
    with st.container(key="lesson-curves" if lesson.curves else "lesson-bare"):
        rules = [lesson.rule(study.on_score(column)) for column in columns]
        components.live_view("lesson", lesson.view(study), rules, move, eager=True)
    if conclusion.bars:
        st.html(f'<dl class="cutline-text lesson-bars">{"".join(map(drawn, conclusion.bars))}</dl>')
    say(f"Simulated data, not real patients. {lesson.credit}", "quiet")
