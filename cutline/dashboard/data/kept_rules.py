"""How a job that sets a rule of its own keeps the one that the user had."""

from cutline import metrics as m
from cutline.study import Study
from cutline.study.analysis import MOST_PINS

_PIN_NAME = "Earlier rule"


def would_lose_rule(study: Study, new_rule: m.Rule) -> bool:
    """Whether a new rule would replace another that the user has set on the current score, and has not pinned."""
    held = study.rule_in_hand(study.score.column)
    return held not in (None, new_rule) and not study.pins_here


def with_rule_kept(study: Study, new_rule: m.Rule) -> Study:
    """The study with its present rule pinned, if a new rule would otherwise lose it."""
    if not would_lose_rule(study, new_rule):
        return study
    if len(study.analysis.pins) == MOST_PINS:
        raise m.InputError("Your rule is unchanged, since there is no room to pin it. Remove a pin on Decide first.")
    return study.pinned(_PIN_NAME)
