"""Numbers and rules in words. `static/words.js` does the same in the browser, and a test holds the two equal."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cutline import metrics as m

UNDEFINED = "undefined"
CELL_NAMES = {
    "tp": "True positives",
    "fp": "False alarms",
    "fn": "Missed events",
    "tn": "True negatives",
    "equivocal_events": "Equivocal events",
    "equivocal_non_events": "Equivocal non-events",
}


# The technical names behind a table's plain headings, for the hover.
HINTS = {measure.label: measure.meaning for measure in m.MEASURES.values()} | {
    "In these cases": "The apparent performance",
    "Expected in new patients": "The mean out of bag: in the cases that each bootstrap resample left out",
    "Safer: 95% sure of the sensitivity": "The assured rule: its one-sided Clopper-Pearson 95% bound meets the target",
    "Safer: 95% sure of the specificity": "The assured rule: its one-sided Clopper-Pearson 95% bound meets the target",
    "Safer: 95% sure of each target": "The assured rule: its one-sided Clopper-Pearson 95% bounds meet the targets",
    "Half-width": "Kuhn's experiment: the band reaches this far on each side of the rule's middle",
    "Ratio": "Kuhn's experiment on a skewed marker: the cutoff is divided and multiplied by this",
    "To investigate for one event": "The positive calls for each event found: 1 / PPV",
}


@dataclass(frozen=True)
class Vocabulary:
    """What the cases between a rule's outer edges, and those beyond them, are called. Tiers have words of their own."""

    cell_names: dict[str, str]
    no_answer: str  # a heading
    without_answer: str  # after a count
    with_no_answer: str  # after "a case"
    get_no_answer: str  # after "some events"
    answered_cases: str
    among_answers: str


FOR_CALLS = Vocabulary(
    cell_names=CELL_NAMES,
    no_answer="No answer",
    without_answer="without an answer",
    with_no_answer="with no answer",
    get_no_answer="get no answer",
    answered_cases="the cases with an answer",
    among_answers="among answers",
)
FOR_TIERS = Vocabulary(
    cell_names=CELL_NAMES
    | {"equivocal_events": "Middle-tier events", "equivocal_non_events": "Middle-tier non-events"},
    no_answer="In between",
    without_answer="in between",
    with_no_answer="in between",
    get_no_answer="are in a middle tier",
    answered_cases="the cases in the lowest and highest tiers",
    among_answers="in the outer tiers",
)


def vocabulary(*rules: m.Rule) -> Vocabulary:
    """The words for a table of these rules. If any has tiers, they are those for tiers."""
    return FOR_TIERS if any(isinstance(rule, m.Tiers) for rule in rules) else FOR_CALLS


def zone_heading(zone: m.Zone) -> str:
    """A zone as a table's row or a chart's key names it. A tier's name is as the user wrote it."""
    return zone.name.capitalize() if zone.tier is None else zone.name


def zone_condition(zone: m.Zone) -> str:
    """What follows "if it is", of a result in this zone."""
    return zone.name if zone.tier is None else f"in the tier “{zone.name}”"


def fixed(value: float, places: int = 2) -> str:
    """Halves round away from zero, as in the browser and at school."""
    rounded = math.floor(abs(value) * 10**places + 0.5) / 10**places
    return f"{'−' if value < 0 and rounded else ''}{rounded:,.{places}f}"


def percent(value: float, places: int = 1) -> str:
    """A share is never rounded to all or none."""
    least = 10**-places
    if 0 < value * 100 < least / 2:
        return f"<{fixed(least, places)}%"
    if 0 < (1 - value) * 100 <= least / 2:
        return f">{fixed(100 - least, places)}%"
    return fixed(value * 100, places) + "%"


def three(value: float) -> str:
    return fixed(value, 3)


def tenths(value: float) -> str:
    return fixed(value, 1)


def points(share: float) -> str:
    """A difference of shares, in percentage points."""
    return tenths(100 * share)


def whole(value: float) -> str:
    """A weighted count of one half rounds up, on whichever side of that its last digit fell."""
    return fixed(value * (1 + 1e-11), 0)


def ratio(value: float) -> str:
    return fixed(value, 3 if value < 0.1 else 2)


def exact(value: float) -> str:
    """Every digit that the value needs, and no more."""
    if value == 0 or 1e-6 <= abs(value) < 1e21:
        return np.format_float_positional(value + 0.0, trim="-")
    return np.format_float_scientific(value, trim="-", exp_digits=1)


def as_typed(share: float) -> str:
    """A share that the user gave, in percent and with all its digits."""
    return exact(m.without_noise(100 * share, 100))


def at_stated(prevalence: float | None, short: bool = False) -> str:
    """What follows a figure that is for a stated prevalence."""
    return "" if prevalence is None else f" at {'a prevalence of ' * (not short)}{as_typed(prevalence)}%"


def grey_zone(imprecision: m.Imprecision) -> str:
    spread = f"a CV of {as_typed(imprecision.cv)}%" if imprecision.cv else f"an SD of {exact(imprecision.sd or 0)}"
    return f"C5 to C95 round the cutoff {exact(imprecision.cutoff)}, for {spread}"


def more_or_fewer(size: float) -> str:
    return f"{abs(size):,.0f} {'more' if size > 0 else 'fewer'}" if abs(size) >= 0.5 else "the same"


def changes(*sizes: tuple[float, str, str]) -> str:
    """Differences of counts, each with its noun for one and for many, in arithmetic that the browser can run.

    >>> changes((-9, "missed", "missed"), (1, "false alarm", "false alarms"), (0.2, "unanswered", "unanswered"))
    '9 fewer missed, 1 more false alarm'
    """
    said = (each for each in sizes if abs(each[0]) >= 0.5)
    parts = (f"{more_or_fewer(size)} {one if one == many or abs(size) < 1.5 else many}" for size, one, many in said)
    return ", ".join(parts) or "the same counts"


def p_value(p: float | None) -> str:
    return UNDEFINED if p is None else "<0.001" if p < 0.001 else three(p)


def style(key: str) -> Callable[[float], str]:
    """How a measure is printed."""
    measure = m.MEASURES.get(key)
    return percent if isinstance(measure, m.Share) else ratio if isinstance(measure, m.Ratio) else three


def label(key: str) -> str:
    return "AUC" if key == "auc" else m.MEASURES[key].label


def maybe(value: float | None, show: Callable[[float], str] = percent) -> str:
    return UNDEFINED if value is None else show(value)


def bounds(estimate: m.Estimate, show: Callable[[float], str] = percent) -> str:
    """The interval, or else the reason why there is none."""
    if estimate.low is None:
        return estimate.note
    span = (
        f"at least {show(estimate.low)}" if estimate.high is None else f"{show(estimate.low)} to {show(estimate.high)}"
    )
    return f"{span}; {estimate.note}" if estimate.note else span


def with_interval(estimate: m.Estimate, show: Callable[[float], str] = percent) -> str:
    extra = bounds(estimate, show)
    return maybe(estimate.value, show) + (f" ({extra})" if extra else "")


def fraction(estimate: m.Estimate) -> str:
    return "{:,} of {:,}".format(*estimate.fraction) if estimate.fraction else ""


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def ordinal(number: int) -> str:
    """
    >>> [ordinal(number) for number in (2, 11, 23, 1001)]
    ['2nd', '11th', '23rd', '1,001st']
    """
    return f"{number:,}" + {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < number % 100 < 14 else number % 10, "th")


def listed(items: Iterable[object], most: int = 8, total: int = 0) -> str:
    texts = [str(item) for item in items]
    rest = max(total, len(texts)) - min(most, len(texts))
    return ", ".join(texts[:most]) + (f" and {rest:,} more" if rest else "")


def all_of(items: Iterable[str]) -> str:
    *first, last = items
    return " and ".join(filter(None, (", ".join(first), last)))


def in_sentence(phrase: str) -> str:
    """One of Cutline's own phrases without its opening capital, unless that is an abbreviation's.

    >>> in_sentence("Sensitivity at least 90%"), in_sentence("PPV at least 90%")
    ('sensitivity at least 90%', 'PPV at least 90%')
    """
    return phrase if phrase[1:2].isupper() else phrase[:1].lower() + phrase[1:]


def shortened(text: str, most: int) -> str:
    """Long names often differ only at the end, so the middle goes."""
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def short_class(name: str, most: int) -> str:
    """In "culture = Positive", the value is what tells the classes apart, so the column gives way.

    >>> short_class("culture = Positive", 16), short_class("death_in_hospital = 1", 16)
    ('Positive', 'death_i…ital = 1')
    """
    column, equals, value = name.rpartition(" = ")
    room = most - len(equals + value)
    return (
        shortened(column, room) + equals + value if column and room >= min(6, len(column)) else shortened(value, most)
    )


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:]


def quoted(items: Iterable[str], most: int = 8) -> str:
    return listed((f"“{shortened(item, 60)}”" for item in items), most)


def after_number(unit: str) -> str:
    """A unit as it follows a number, from which it can always be told.

    >>> [f"4{after_number(unit)}" for unit in ("", "%", "ng/L", "10^9/L", "1/min")]
    ['4', '4%', '4 ng/L', '4 × 10^9/L', '4 (1/min)']
    """
    if unit in ("", "%"):
        return unit
    return f" × {unit}" if unit.startswith("10") else f" ({unit})" if unit[0] in "0123456789.," else f" {unit}"


def _sign(is_above: bool, is_strict: bool) -> str:
    if is_above:
        return ">" if is_strict else "≥"
    return "<" if is_strict else "≤"


# What joins a second test's condition to the first test's, for each of `metrics.WAYS`.
_AFTER_CUTOFF = {"positives": "and then, to confirm,", "both": "and", "either": "or"}
_AFTER_GROUPS = {
    "equivocals": "equivocals are then positive if",
    "positives": "and then, to confirm,",
    "both": "and also",
    "either": "or else",
}


@dataclass(frozen=True)
class Names:
    """What to call a score and its classes. `levels` are the words of an ordered score, which stand for 1, 2, 3 ...
    `unit` is what follows a number, with any space. `seconds` has the column, name and unit of each second test.
    """

    score: str = "score"
    event: str = "Event"
    non_event: str = "No event"
    lower_is_event: bool = False
    levels: Sequence[str] = ()
    unit: str = ""
    seconds: tuple[tuple[str, str, str], ...] = ()

    def second(self, test: m.SecondTest) -> "Names":
        name, unit = next((each[1:] for each in self.seconds if each[0] == test.column), (test.column, ""))
        return Names(name, self.event, self.non_event, test.lower_is_event, test.order, unit)

    def axis(self, of: str = "") -> str:
        """An axis's title. A percent sign goes on the ticks instead.

        >>> Names("HE4", unit=" pmol/L").axis(), Names("HE4", unit=" pmol/L").axis("Cutoff")
        ('HE4 (pmol/L)', 'Cutoff (HE4, pmol/L)')
        """
        unit = self.unit[2:-1] if self.unit.startswith(" (") else self.unit.strip()
        is_said = unit in ("", "%") or self.score.endswith((f" {unit}", f"({unit})", f"[{unit}]"))
        if of:
            return f"{of} ({self.score}{f', {unit}' * (not is_said)})"
        return self.score if is_said else f"{self.score} ({unit})"

    def value(self, value: float) -> str:
        if value in range(1, len(self.levels) + 1):
            return self.levels[int(value) - 1]
        return exact(value) + self.unit

    def calls(self, rule: m.Thresholds) -> tuple[str, str]:
        """The conditions for a negative and for a positive call, as in "< 0.22" and "≥ 0.22"."""
        negative_edge, positive_edge = rule.call_edges(self.lower_is_event)
        strict_negative = rule.strict_negative if rule.has_middle else not rule.strict_positive
        negative_sign = _sign(is_above=self.lower_is_event, is_strict=strict_negative)
        positive_sign = _sign(is_above=not self.lower_is_event, is_strict=rule.strict_positive)
        return f"{negative_sign} {self.value(negative_edge)}", f"{positive_sign} {self.value(positive_edge)}"

    def spans(self, rule: m.Thresholds) -> list[str]:
        """The scores of each tier, from the lowest risk.

        >>> Names().spans(m.Tiers(1, 2)), Names(lower_is_event=True).spans(m.Tiers(1, 2))
        (['< 1', '1 to < 2', '≥ 2'], ['> 2', '> 1 to 2', '≤ 1'])
        """
        lowest, highest = self.calls(rule)
        neighbours = list(pairwise(map(self.value, rule.edges)))
        if self.lower_is_event:
            between = [f"> {lower} to {upper}" for lower, upper in reversed(neighbours)]
        else:
            between = [f"{lower} to < {upper}" for lower, upper in neighbours]
        return [lowest, *between, highest]

    def alone(self, rule: m.Rule) -> str:
        """The caution for a view that sets a rule's groups and second test aside."""
        steps = []
        if rule.by_group:
            steps.append(f"its cutoffs by “{rule.by_group.groups.column}”")
        if rule.then:
            steps.append(f"its second test, “{rule.then.test.column}”")
        return f"This is about “{self.score}” alone, not about the rule in force with {' and '.join(steps)}."

    def rule(self, rule: m.Rule) -> str:
        """A whole rule in one sentence, with no full stop."""
        if rule.then:
            return self._with_second_test(rule.then)
        if rule.by_group:
            return self._by_group(rule.by_group)
        if isinstance(rule, m.Tiers):
            tiers = (f"{zone.name} {span}" for zone, span in zip(rule.zones, self.spans(rule), strict=True))
            return f"Tiers of {self.score}: {'; '.join(tiers)}"
        negative, positive = self.calls(rule.thresholds)
        if rule.has_middle:
            return f"Negative if {self.score} {negative}, positive if {positive}, equivocal between"
        return f"Positive if {self.score} {positive}"

    def _by_group(self, rule: m.ByGroup) -> str:
        if rule.has_middle:
            bands = (f"for {name}, {_lowered(self.rule(within))}" for name, within in rule.named_rules.items())
            return f"By {rule.groups.column}: {'; '.join(bands)}"
        cutoffs = (f"{self.calls(within)[1]} for {name}" for name, within in rule.named_rules.items())
        return f"By {rule.groups.column}, positive if {self.score} {', '.join(cutoffs)}"

    def _with_second_test(self, rule: m.Then) -> str:
        second_names = self.second(rule.test)
        second = f"{second_names.score} {second_names.calls(rule.cutoff)[1]}"
        if rule.by_group:
            return f"{self._by_group(rule.by_group)}; {_AFTER_GROUPS[rule.way]} {second}"
        negative, positive = self.calls(rule.thresholds)
        if rule.way == "equivocals":
            return f"Negative if {self.score} {negative}, positive if {positive}; between, positive if {second}"
        return f"Positive if {self.score} {positive} {_AFTER_CUTOFF[rule.way]} {second}"

    def frequencies(self, matrix: m.Matrix, prevalence: float | None = None) -> str:
        """The matrix in natural frequencies, out of enough people for the events to show."""
        everyone = m.EVENTS + m.NON_EVENTS
        tp, unsure, fn, fp, others_unsure, _ = (
            m.share_at(matrix, (cell,), everyone, prevalence) or 0 for cell in everyone
        )
        events, equivocal, people = prevalence or matrix.total(m.EVENTS) / matrix.total(), unsure + others_unsure, 100
        while people < 1_000_000 and events * people < 10:
            people *= 10

        def scaled(share: float) -> int:
            return math.floor(share * people + 0.5 + 1e-9)  # a half that floats put just under still rounds up

        def some(share: float, after: float = 0) -> str:
            """A part is rounded together with those before it, so that the parts add up to their whole."""
            part = scaled(after + share) - scaled(after)
            return f"{part:,}" if part else "under 1" if share else "none"

        unanswered = some(equivocal, 0 if scaled(equivocal) > scaled(unsure) else fn)
        undecided = f" No answer for {unanswered}, {some(unsure, fn)} of them with the event."
        return (
            f"Of {people:,} people{at_stated(prevalence) or ' like these'}, about {some(events)} have the event "
            f"({self.event}): the rule finds {some(tp, fn + unsure)} and misses {some(fn)}. It wrongly flags "
            f"{some(fp)} of the others.{undecided * bool(equivocal)}"
        )
