"""Putting a goal's rule, or any other that is offered, to use at once, but never at the cost of the user's work."""

from dataclasses import dataclass

import streamlit as st

from cutline import metrics as m
from cutline import words
from cutline.dashboard import shell
from cutline.dashboard.controls.study_edits import change, use_candidate
from cutline.dashboard.controls.widgets import button, say
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.analysis import Source
from cutline.study.score_rule import Candidate, ScoreRule

# Keys of Streamlit's session state.
_HELD = "held-change"
_OWN_RULE = "own-rule"


@dataclass(frozen=True)
class _Replacement:
    """A rule on some data, and the candidate that is to take its place or has taken it."""

    source: Source
    rule: ScoreRule
    candidate: Candidate


def at_goal(study: Study, goal: str) -> Study:
    """The study with the rule for a goal, which keeps any groups, and any second test that is still needed."""
    return study.with_compound_goal(goal) if study.rule.columns else study.with_goal(goal)


def take_goal(goal: str) -> None:
    """Queue the change to a goal's rule, as `take` does."""
    session = visitor.current()
    session.later(lambda: _take_now(Candidate(at_goal(session.study, goal).score_rule, goal)))


def take(candidate: Candidate) -> None:
    """Queue the change to a rule on the current score. If that would lose a part of the rule, it waits for `ask`."""
    visitor.current().later(lambda: _take_now(candidate))


def _take_now(candidate: Candidate) -> None:
    session = visitor.current()
    study = session.study
    replacement = _Replacement(study.analysis.source, study.score_rule, candidate)
    st.session_state.pop(_HELD, None)
    if _parts_lost(study.rule, candidate.rule.rule) and not study.pins_here:
        st.session_state[_HELD] = replacement
    else:
        _replace(study, replacement)


def _replace(study: Study, replacement: _Replacement) -> None:
    """Make the change. A rule that is locked or pre-specified comes back as it was, with no new goal on its record."""
    candidate = replacement.candidate
    plain = Candidate(candidate.rule)
    standing = study.with_candidate(plain).standing
    if standing.trial or standing.kind == "prespecified":
        if candidate.rule == study.score_rule:
            kept = "was locked, so it keeps its target" if standing.trial else "stays pre-specified"
            raise m.InputError(f"That gives the very rule that you have. It {kept}.")
        candidate = plain
    if not study.standing.goal:
        st.session_state[_OWN_RULE] = replacement
    use_candidate(candidate)


def _parts_lost(rule: m.Rule, new_rule: m.Rule) -> list[str]:
    lost = []
    if isinstance(rule, m.Tiers) and not isinstance(new_rule, m.Tiers):
        lost.append("tiers")
    if rule.by_group and not new_rule.by_group:
        lost.append("cutoffs for each group")
    if rule.then and not new_rule.then:
        lost.append("second test")
    return lost


def ask(study: Study) -> None:
    """If a change to the study's rule is waiting, say what it would lose, and draw the answers."""
    held: _Replacement | None = st.session_state.get(_HELD)
    if not held or held.source != study.analysis.source or held.rule != study.score_rule:
        _drop_held()
        return
    new_rule = held.candidate.rule.rule
    lost = words.all_of(_parts_lost(study.rule, new_rule))
    shell.add_styles("held_change.css")
    with st.container(key="held-change"):
        say(f"This would remove your {lost}. The new rule would be: {study.names.rule(new_rule)}.", "caution")
        with st.container(horizontal=True):
            button("Pin my rule, then replace it", _pin_and_replace, study, held, type="primary")
            button("Replace it", _replace, study, held)
            button("Keep my rule", _drop_held)


def _pin_and_replace(study: Study, held: _Replacement) -> None:
    pinned = study.pinned("")  # this may be refused, and then nothing changes
    change(lambda _: pinned)
    _replace(pinned, held)


def _drop_held() -> None:
    st.session_state.pop(_HELD, None)


def earlier_own_rule(study: Study) -> Candidate | None:
    """The last rule that the user set by hand on this score and these data, if another has been taken up since."""
    last: _Replacement | None = st.session_state.get(_OWN_RULE)
    if not last or last.source != study.analysis.source:
        return None
    if last.rule == study.score_rule or not last.rule.shares_axis(study.score):
        return None
    return Candidate(last.rule)
