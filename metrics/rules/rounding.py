"""Whether one rule is another with its edges rounded, as a person would write them."""

from decimal import Decimal

from .rule import Rule

FURTHEST = 0.15  # that rounding may move an edge, as a share of the edge


def is_rounding(rule: Rule, original: Rule) -> bool:
    """Whether a rule has the original's form, with each edge the original's or a shorter number beside it.

    >>> from cutline.metrics import Thresholds
    >>> [is_rounding(Thresholds.cutoff(edge), Thresholds.cutoff(0.397)) for edge in (0.4, 0.39, 0.35, 0.37, 0.3)]
    [True, True, True, False, False]
    """
    if _form(rule) != _form(original):
        return False
    return all(map(_is_shortened, _edges(rule), _edges(original)))


def _form(rule: Rule) -> tuple[object, ...]:
    """All of a rule but the values of its edges."""
    groups = rule.by_group and rule.by_group.groups
    second_test = rule.then and (rule.then.test, rule.then.joined)
    kinds = [(type(part.thresholds), len(part.thresholds.edges)) for part in rule.parts]
    return groups, second_test, kinds


def _edges(rule: Rule) -> list[float]:
    return [edge for part in rule.parts for edge in part.thresholds.edges]


def _last_digit(value: float) -> tuple[int, int]:
    """A number's last digit other than zero, and the power of ten that it stands at."""
    written = Decimal(repr(float(value))).normalize().as_tuple()
    return written.digits[-1], int(written.exponent)


def _is_shortened(short: float, value: float) -> bool:
    """Whether `short` is the value, or one of the two numbers beside it that end sooner or end in a 5."""
    if short == value:
        return True
    digit, power = _last_digit(short)
    _, own_power = _last_digit(value)
    is_shorter = power > own_power or (power == own_power and digit == 5)
    step = 10.0**power * (5 if digit == 5 else 1)
    return is_shorter and abs(short - value) < min(step, FURTHEST * abs(value))
