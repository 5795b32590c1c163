"""The Data page's settings: which columns mean what, and which rows count."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.cases.cases import Selection
from cutline.cases.filters import Filter
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.dashboard.controls import page_header
from cutline.dashboard.controls.filter_controls import pick_rows
from cutline.dashboard.controls.widgets import bound, button, say, verbatim
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.words import quoted

from . import direction_check


def edit(change: Callable[[Study], Study]) -> None:
    state = visitor.current()
    state.propose(change(state.working.study))


def set_selection(**changes: Any) -> None:
    edit(lambda study: study.with_selection(replace(study.analysis.selection, **changes)))


def set_outcome(outcome: Outcome, competing: tuple[str, ...] = ()) -> None:
    set_selection(outcome=outcome, competing=competing, other_outcomes=())


def set_score(**changes: Any) -> None:
    edit(lambda study: study.with_score(replace(study.score, **changes)))


def _options(study: Study, chosen: str | None) -> list[str]:
    """A saved analysis may name a column that these data lack."""
    return list(dict.fromkeys([*study.table.columns, *filter(None, [chosen])]))


def main_columns(study: Study) -> None:
    outcome, score = study.analysis.selection.outcome.column, study.score
    directions = ("Higher scores", "Lower scores")
    with st.container(horizontal=True):
        bound(
            st.selectbox,
            "Outcome: what really happened",
            "outcome",
            outcome,
            lambda name: set_outcome(Outcome(name)),
            options=_options(study, outcome),
        )
        bound(
            st.selectbox,
            "Score: the test or prediction",
            "score",
            score.column,
            lambda name: edit(lambda now: now.on_score(name)),
            options=_options(study, score.column),
        )
        bound(
            st.selectbox,
            "The event goes with",
            "direction",
            directions[score.lower_is_event],
            lambda words: set_score(lower_is_event=words == directions[1]),
            options=directions,
        )


def probability_switch(study: Study) -> None:
    if study.score.probability or study.cases.possible_scale:
        words = (
            "Needed for calibration and net benefit. Many raw markers also lie between 0 and 1, so Cutline "
            "does not guess."
        )
        bound(
            st.checkbox,
            "The score is a predicted probability of the event",
            "probability",
            study.score.probability,
            lambda on: set_score(probability=on),
            help=words,
        )


def _unanswered(study: Study) -> tuple[Score, Selection]:
    score = study.score
    return (
        replace(score, missing=score.missing if score.order else (), real=(), lowest=(), highest=(), percentages=False),
        replace(
            study.analysis.selection,
            not_count=(),
            real_counts=False,
            hidden_rows=None,
            imputation=None,
            date_order=None,
            no_value=(),
            real_value=(),
            no_follow_up=False,
            id_part=None,
            one_test=False,
            at_baseline=False,
        ),
    )


def in_words(study: Study) -> None:
    """The reading that is in use, with one click to change what is most often wrong."""
    outcome, score = study.cases.outcomes.assigned, study.score
    rivals, others = study.cases.outcomes.competing_names, f", against {quoted(outcome.non_event)}."
    if within := study.cases.horizon_words:
        censored = [value for value in outcome.non_event if value not in rivals]
        others = f", {within}." + f" {quoted(rivals)} rules it out." * bool(rivals)
        others += f" {quoted(censored)} means still followed, or lost." * bool(censored)
    say(
        f"The event is {quoted(outcome.event)} in “{outcome.column}”{others} "
        f"A {'lower' if score.lower_is_event else 'higher'} “{score.column}” points to it."
        + (f" Its order is {quoted(score.order, 30)}." if score.order else ""),
        "lead",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        button(
            "Explore",
            page_header.go_to,
            "explore",
            type="primary",
            icon=":material/arrow_forward:",
            icon_position="right",
        )
        swapped = replace(outcome, event=outcome.non_event, non_event=outcome.event)
        if not within:
            button("Swap event and non-event", lambda: set_selection(outcome=swapped))
        elif len(outcome.named) == 2 and not rivals:
            button(
                f"No, {verbatim(outcome.event[0])} means still followed, or lost",
                lambda: set_selection(outcome=swapped),
            )
        if len(outcome.named) > 2:
            button("Assign the outcomes again", lambda: set_outcome(Outcome(outcome.column)))
        if score.order:
            button("Change the order", lambda: set_score(order=(), missing=()))
        if (unanswered := _unanswered(study)) != (score, study.analysis.selection):
            button(
                "Change my answers",
                edit,
                lambda now: now.with_score(unanswered[0]).with_selection(unanswered[1]),
                help="Ask again what the file's codes, words and rows mean.",
            )
    direction_check.offer(study, score.column)


def optional_column(
    study: Study, label: str, key: str, chosen: str | None, apply: Callable[[str | None], object], words: str
) -> None:
    bound(
        st.selectbox,
        label,
        key,
        chosen,
        apply,
        options=_options(study, chosen),
        index=None,
        placeholder="None",
        help=words,
    )


def more_settings(study: Study) -> None:
    selection, score = study.analysis.selection, study.score
    for place, chosen in enumerate([*selection.where, None]):

        def apply(rule: Filter | None, place: int = place) -> None:
            set_selection(where=(*selection.where[:place], *filter(None, [rule]), *selection.where[place + 1 :]))

        pick_rows(study, "And where" if place else "Use only rows where", f"where-{place}", chosen, apply)
    with st.container(horizontal=True):
        optional_column(
            study,
            "Count column",
            "count",
            selection.count,
            lambda name: set_selection(count=name, real_counts=False),
            "Where a row stands for several cases.",
        )
        options = list(dict.fromkeys([*score.missing, "999", "-99", "9999", "-999", "99", "-9", "-1"]))
        bound(
            st.multiselect,
            "Scores that mean missing",
            "missing",
            list(score.missing),
            lambda codes: set_score(missing=tuple(codes)),
            options=options,
            accept_new_options=True,
            placeholder="Pick or type a code",
        )
        bound(
            st.selectbox,
            "Decimal mark in 1,234 or 1.234",
            "decimal",
            score.decimal,
            lambda mark: set_score(decimal=mark),
            options=["point", "comma"],
            index=None,
            placeholder="As the other cells show",
        )
