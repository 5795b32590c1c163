"""The callbacks by which a page changes the study in use, or leads on to another page."""

from collections.abc import Callable

from cutline import metrics as m
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.score_rule import Candidate

from .places import Place, go_to


def change(edit: Callable[[Study], Study]) -> None:
    """Queue an edit of the study in use that leaves its cases as they are."""
    session = visitor.current()
    session.later(lambda: session.keep(edit(session.study)))


def setter(name: str, convert: Callable[..., object] = lambda value: value) -> Callable[[object], None]:
    """A callback that sets one field of the analysis to a widget's value, after `convert`."""
    return lambda value: change(lambda study: study.changed(**{name: convert(value)}))


def use_candidate(candidate: Candidate) -> None:
    """Queue the change to a candidate's score and rule."""
    session = visitor.current()
    session.later(lambda: session.propose(session.study.with_candidate(candidate)))


def explore_candidate(candidate: Candidate) -> None:
    """Queue the change to a candidate's score and rule, and show them on Explore."""
    use_candidate(candidate)
    go_to(Place.EXPLORE)


def has_unpinned_parts(study: Study) -> bool:
    """Whether the rule has tiers, groups or a second test that would be lost if another rule took its place."""
    is_built_up = bool(study.rule.columns) or isinstance(study.rule, m.Tiers)
    return is_built_up and not study.pins_here


def open_review() -> None:
    """Show a later period's review. It opens at any decision, since the earlier totals are of that rule."""
    session = visitor.current()
    if not has_unpinned_parts(session.study):
        session.keep(session.study.at_decision())  # which moves only to cases that it has read
    go_to(Place.OVER_TIME)


def rule_mover(column: str) -> Callable[[int, m.Rule], None]:
    """A live view's `on_move` for this score. Another may be the current one by the time that a drag is heard."""
    return lambda _, rule: change(lambda study: study.with_rule(rule, column))
