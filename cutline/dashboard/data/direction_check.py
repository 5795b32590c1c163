"""The remedies for an ROC area below chance: the score runs the other way, or the wrong outcome is the event."""

from dataclasses import replace

import streamlit as st

from cutline import metrics as m
from cutline.analyses.data.cautions import direction_caution
from cutline.dashboard.controls.widgets import button, say, verbatim
from cutline.dashboard.session import visitor
from cutline.study import Study


def is_unanswered(study: Study) -> bool:
    """Whether the current score clearly runs the other way, and the user has set no rule on it as it is."""
    if study.rule_in_hand(study.score.column) or not direction_caution(study):
        return False
    highest_plausible = study.areas.auc.high
    return highest_plausible is None or highest_plausible < m.CHANCE_AREA


def ask(study: Study) -> None:
    """Ask which way the current score runs, as a question that stands between a file and its answer."""
    names = study.names
    side = "higher" if study.score.lower_is_event else "lower"
    with st.container(border=True):
        say(f"Cases with “{names.event}” tend to have a {side} “{names.score}”. Is that as you expect?", "lead")
        with st.container(horizontal=True):
            _remedy_buttons(study, study.score.column)


def offer(study: Study, column: str) -> None:
    """If this score's area is below chance, say so, with a button for each way to mend it."""
    note = direction_caution(study.on_score(column))
    if not note:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        say(note.text, "caution")
        _remedy_buttons(study, column)


def _remedy_buttons(study: Study, column: str) -> None:
    """Draw a button that turns the score round and, where the event was only assumed, one that swaps the classes.

    Where the score clearly runs the other way, a third takes it as it is.
    """
    propose = visitor.current().propose
    is_clear = is_unanswered(study.on_score(column))
    selection = study.analysis.selection
    cases = study.cases_of(column)
    event_name, non_event_name = cases.class_names

    score = study.analysis.score(column)
    flipped = study.with_score(replace(score, lower_is_event=not score.lower_is_event))
    on_it = study.on_score(column)
    if on_it.standing.kind == "prespecified" and not on_it.rule.columns and not on_it.rule.has_middle:
        flipped = flipped.on_score(column).with_rule(on_it.rule).prespecified()  # only its sign was wrong
    side = "Higher" if score.lower_is_event else "Lower"
    emphasis = "primary" if is_clear else "secondary"
    button(f"{side} values mean {verbatim(event_name)}", propose, flipped, key=f"flip-{column}", type=emphasis)

    # With follow-up the other class is the censored, and a swap would make each event a loss.
    if not (selection.is_followed or selection.outcome.event or selection.outcome.non_event or selection.outcome.split):
        swapped = study.with_selection(replace(selection, outcome=cases.outcomes.assigned.swapped))
        button(f"The event is really {verbatim(non_event_name)}", propose, swapped, key=f"swap-{column}")
    if is_clear:
        unchanged = study.with_rule(study.rule_of(column), column)
        button("Leave it as it is", propose, unchanged, key=f"leave-{column}", type="tertiary")
