"""What the pages of results share: their first line, and the ways in which they change the analysis."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from cutline import metrics as m
from cutline.reading.suggest import suggest
from cutline.sections.accounting import summary
from cutline.sections.cautions import data_cautions
from cutline.study import Study
from cutline.study.analysis import Entry
from cutline.ui import direction, session
from cutline.words import as_typed

from .widgets import bound, say, typed_number


def go_to(page: str) -> None:
    """For a callback, which cannot switch pages itself."""
    st.session_state.destination = page


def change(edit: Callable[[Study], Study]) -> None:
    """For a callback: change the analysis in a way that leaves the cases as they are."""
    state = session.current()
    state.later(lambda: state.keep(edit(state.study)))


def setting(name: str, convert: Callable[..., object] = lambda value: value) -> Callable[[object], None]:
    """A callback that sets one field of the analysis."""
    return lambda value: change(lambda study: study.changed(**{name: convert(value)}))


def share_setting(study: Study, name: str, label: str, optional: bool = False, width: int = 300) -> None:
    """A box, in percent, for a field of the analysis that is a share."""

    def as_share(text: str) -> float | None:
        if optional and not text.strip():
            return None
        return m.without_noise(typed_number(text, label, 0.0001, 99.9999 if name == "prevalence" else 100) / 100, 1)

    share = getattr(study.analysis, name)
    shown = "" if share is None else as_typed(share)
    bound(st.text_input, f"{label} (%)", f"share-{name}", shown, setting(name, as_share), width=width)


def use(entry: Entry) -> None:
    """Put a score and rule on Explore."""
    state = session.current()
    state.propose(state.study.with_entry(entry))
    go_to("explore")


def score_columns(study: Study) -> list[str]:
    outcome, guess = study.analysis.selection.outcome.column, study.recall(suggest, study.table)
    return [
        name
        for name in dict.fromkeys([*guess.scores, *(e.score.column for e in study.analysis.entries)])
        if name != outcome
    ]


def group_columns(study: Study, *chosen: str | None) -> list[str]:
    """Columns with few values first."""
    few = study.recall(suggest, study.table).groups
    used = (study.analysis.selection.outcome.column, study.score.column)
    return [
        name
        for name in dict.fromkeys([*few, *study.table.columns, *filter(None, chosen)])
        if name not in used or name in chosen
    ]


def draw(actions: Callable[[], object] = lambda: None, pick_score: bool = True, at_decision: bool = False) -> Study:
    """The line that every page of results begins with, and any cautions under it."""
    state = session.current()
    study = state.study.at_decision() if at_decision else state.study
    with st.container(horizontal=True, vertical_alignment="center"):
        if pick_score:
            bound(
                st.selectbox,
                "Score",
                "header-score",
                study.score.column,
                lambda column: state.propose(state.study.with_entry(state.study.entry(column))),
                options=score_columns(study),
                label_visibility="collapsed",
                width=min(440, max(180, 70 + 7 * max(map(len, score_columns(study))))),
            )
        say(f"{study.table.title}. {summary(study.cases)}", "quiet")
        actions()
    with st.container(key="cautions"):
        if state.draft and state.question:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                say(f"Your last change is not in use yet. {state.question.message}", "caution")
                st.button("Open Data", on_click=go_to, args=["data"])
        for note in data_cautions(study):
            say(note.text, "caution")
        offer_flip(study)
    return state.study


def offer_flip(study: Study, column: str | None = None) -> None:
    direction.offer(study, column)


def on_request(study: Study, label: str, function: Callable[..., object], *arguments: object) -> bool:
    """Whether to show a bootstrap: it has been run for exactly these arguments, or its button was just pressed."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pressed = st.button(label, type="primary", disabled=study.has(function, *arguments))
        for name, least, most, step in (("resamples", 20, m.MOST_RESAMPLES, 100), ("seed", 0, 2**31, 1)):
            apply = setting("bootstrap", lambda value, name=name: replace(study.analysis.bootstrap, **{name: value}))
            value = getattr(study.analysis.bootstrap, name)
            bound(
                st.number_input,
                name.capitalize(),
                name,
                value,
                apply,
                min_value=least,
                max_value=most,
                step=step,
                width=140,
                required=True,
            )
    return pressed or study.has(function, *arguments)
