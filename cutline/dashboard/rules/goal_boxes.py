"""The boxes for the numbers in a goal. Each shows a term of the goal in force, and an edit applies the new goal."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline import words
from cutline.dashboard.controls.widgets import bound, typed_number, verbatim
from cutline.study import Study

from .rule_changes import take_goal

Terms = tuple[m.GoalTerm, ...]

_LAST_TERM = "goal-last-"  # begins the keys, which the tab keeps, of each target's last term
_MOST_CLASS_CHARACTERS = 30


@dataclass(frozen=True)
class _LevelBox:
    """How a target's level is asked for. The label has blanks, which `_box_for` fills.

    A box that `counts_errors` holds what the level leaves: 5% missed for a sensitivity of 95%.
    """

    label: str
    start: float = 0
    counts_errors: bool = False
    is_percent: bool = True
    least: float = 0.1
    most: float = 100

    def text_of(self, level: float) -> str:
        if not self.is_percent:
            return words.exact(level)
        return words.as_typed(1 - level if self.counts_errors else level)

    def level_of(self, text: str) -> float:
        name, _, _ = self.label.partition(" (")
        number = typed_number(text, name, self.least, self.most)
        if not self.is_percent:
            return number
        return m.without_noise((100 - number if self.counts_errors else number) / 100, 1)


_BOXES = {
    "sensitivity": _LevelBox("{phrases.sensitivity_box} (% of {event})", 0.95, counts_errors=True, least=0, most=99.9),
    "specificity": _LevelBox(
        "{phrases.specificity_box} (% of {non_event})", 0.9, counts_errors=True, least=0, most=99.9
    ),
    "npv": _LevelBox("{npv} at least (%)", 0.98),
    "ppv": _LevelBox("{ppv} at least (%)", 0.9),
    "cost": _LevelBox("{phrases.cost_box}", 10, is_percent=False, least=0.001, most=1e6),
    "capacity": _LevelBox("Call positive at most (% of all cases)", 0.15),
    "alerts-a-day": _LevelBox("Alerts a day, at most", 10, is_percent=False, least=0.001, most=1e6),
    "caught": _LevelBox("Catch at least (% of events)", 0.6),
    "hours-ahead": _LevelBox("Hours ahead, at least", 0, is_percent=False, least=0, most=1e5),
    "reportable": _LevelBox("Answer at least (% of all cases)", 0.8),
    "equivocal": _LevelBox("Equivocal at most (%)", least=0),
}


def written(terms: Iterable[m.GoalTerm]) -> str:
    """A goal as `--choose` takes it, such as "sensitivity=95%,ppv=80%"."""
    return ",".join(map(_written_term, terms))


def _written_term(term: m.GoalTerm) -> str:
    if not term.kind.level:
        return term.name
    if term.measure or term.name == "caught":
        return f"{term.name}={words.as_typed(term.level)}%"
    return f"{term.name}={term.level!r}"


def terms_in_force(study: Study) -> Terms:
    """The terms of the goal that the study's rule was chosen for. A rule that was set by hand has none."""
    goal = study.standing.goal
    return m.Goal.parse(goal).terms if goal else ()


def last_term(target: str) -> m.GoalTerm:
    """A target at the level that its box last held, or else at the usual one."""
    if target not in _BOXES:
        return m.GoalTerm(target)
    last = st.session_state.get(_LAST_TERM + target)
    return m.GoalTerm.parse(last) if last else m.GoalTerm(target, _BOXES[target].start)


def _remember(term: m.GoalTerm) -> None:
    st.session_state[_LAST_TERM + term.target] = _written_term(replace(term, name=term.target))


def take_terms(terms: Iterable[m.GoalTerm]) -> None:
    """Queue the change to the rule for the goal that has these terms."""
    take_goal(written(terms))


def take_in_place_of(terms: Terms, old: m.GoalTerm, new: m.GoalTerm) -> None:
    """Queue the change to the rule for a goal in which one term is replaced."""
    take_terms(new if term == old else term for term in terms)


def level_box(study: Study, terms: Terms, term: m.GoalTerm) -> None:
    """Draw the box for the level of one of a goal's terms."""
    box = _box_for(study, term.target)
    _remember(term)

    def apply(text: str) -> None:
        edited = replace(term, level=box.level_of(text))
        _remember(edited)  # it stays in its box even if no rule comes of it
        take_in_place_of(terms, term, edited)

    _text_box(study, term.target, box.text_of(term.level), apply)


def cap_box(study: Study, terms: Terms) -> None:
    """Draw the box for a band's cap on equivocal results, which may be empty."""
    box = _box_for(study, "equivocal")
    cap = m.Goal(terms).term("equivocal")
    targets = [term for term in terms if term != cap]

    def apply(text: str) -> None:
        new_cap = [m.GoalTerm("equivocal", box.level_of(text))] if text.strip() else []
        take_terms(targets + new_cap)

    _text_box(study, "equivocal", box.text_of(cap.level) if cap else "", apply, width=140, placeholder="No limit")


def _text_box(
    study: Study, target: str, text: str, apply: Callable[[str], None], width: int = 250, placeholder: str = ""
) -> None:
    label = _box_for(study, target).label
    bound(st.text_input, label, f"level-{target}", text, apply, width=width, placeholder=placeholder)


def _box_for(study: Study, target: str) -> _LevelBox:
    """A target's box, with its label in the study's words."""
    vocabulary = study.vocabulary
    label = _BOXES[target].label.format(
        phrases=vocabulary.phrases,
        ppv=vocabulary.label("ppv"),
        npv=vocabulary.label("npv"),
        event=_class_in_label(study.names.event, f"the {vocabulary.phrases.event}s"),
        non_event=_class_in_label(study.names.non_event, f"the {vocabulary.phrases.non_event}s"),
    )
    box = replace(_BOXES[target], label=label)
    if box.counts_errors and not vocabulary.terms.asks_for_errors:
        return _LevelBox(label, box.start)
    return box


def _class_in_label(name: str, in_general: str) -> str:
    """A class's own name, unless it is too long for a box's label."""
    return verbatim(name) if len(name) <= _MOST_CLASS_CHARACTERS else in_general


def assurance_switch(terms: Terms) -> None:
    """Draw the tick that asks for the safer rule, if the goal has a target that can be assured."""
    if not any(map(_can_be_assured, terms)):
        return
    bound(
        st.checkbox,
        "Safer: be 95% sure",
        "level-assured",
        any(term.is_assured for term in terms),
        partial(_take_assured, terms),
        help="Leaves enough room for the target to hold in new patients too, with 95% confidence.",
    )


def _can_be_assured(term: m.GoalTerm) -> bool:
    return term.target in m.ASSURED.values() and term.level < 1


def _take_assured(terms: Terms, is_assured: bool) -> None:
    prefix = "assured-" if is_assured else ""
    take_terms(replace(term, name=prefix + term.target) if _can_be_assured(term) else term for term in terms)
