"""Learn: six short lessons. They keep their own data and rules, apart from the visitor's analysis."""

import streamlit as st

from cutline import metrics as m
from cutline.learn.lessons import LESSONS
from cutline.live import data as live
from cutline.study import Study
from cutline.ui import components
from cutline.ui.widgets import bound, say

numbers = [str(number) for number in range(1, len(LESSONS) + 1)]
number = given if (given := st.query_params.get("lesson", "")) in numbers else "1"
lesson = LESSONS[int(number) - 1]
titles = {each: f"{each}\\. {LESSONS[int(each) - 1].title}" for each in numbers}
top = st.container(horizontal=True, vertical_alignment="center")
bound(
    top.segmented_control,
    "Lesson",
    "lesson-number",
    number,
    lambda each: st.query_params.update(lesson=each),
    options=numbers,
    format_func=titles.get,
    required=True,
    label_visibility="collapsed",
)

with top:
    say(f"Simulated data, not real patients. {lesson.credit}", "quiet")

with st.container(horizontal=True, vertical_alignment="center"):
    with st.container(gap=None):
        say(lesson.question, "lead")
        say(lesson.task)
    setting = 0
    if lesson.settings:
        picked = st.radio(
            lesson.control,
            lesson.settings,
            horizontal=True,
            key=f"setting-{number}",
            width="content",
        )
        setting = lesson.settings.index(picked)
    elif lesson is LESSONS[-1]:
        setting = st.session_state.samples = st.session_state.get("samples", 0) + st.button(
            "Draw a new sample", type="primary"
        )

if st.session_state.get("lesson-at") != (number, setting):
    st.session_state["lesson-at"], st.session_state.lesson_study = (number, setting), lesson.build(setting)
study: Study = st.session_state.lesson_study
columns = study.analysis.compared or (study.score.column,)


def move(place: int, rule: m.Rule) -> None:
    st.session_state.lesson_study = st.session_state.lesson_study.with_rule(rule, columns[place])


with st.container(key="conclusion"):
    say(study.view(lesson.conclude, setting))
view = live.several_scores(study) if len(columns) > 1 else live.one_score(study, perfect=number == "2")
rules = [live.setting(study.on_score(column)) for column in columns]
with st.container(key=f"lesson-{number}"):
    components.live_view("lesson", view, rules, move, eager=True)
