"""The review: this period's totals against those that the analysis has kept of earlier periods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts.alert_cells import CAUGHT, RATE
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import (
    ACCENT,
    EVENT,
    MUTED,
    Figure,
    axis,
    figure,
    named_rows_axis,
    numbered_axis,
    points,
    text,
    upright,
    whiskers,
)
from cutline.document.citations import Sentence
from cutline.document.table_cells import Cell, Style, count, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.record import Review
from cutline.study.reviews import earlier_reviews, review_of

from .calibration import CALIBRATION_NAMES
from .zone_display import among_answers

_ALERT_NAMES = {"caught": CAUGHT, "alert_rate": RATE}
_MOST_SHOWN = 12  # earlier periods
_LETTER_WIDTH = 7  # pixels
_PANEL_GAP = 0.018


@dataclass(frozen=True)
class Period:
    """One period's `measures`, by their keys. It was `reviewed` on that day."""

    name: str
    reviewed: str
    cases: int
    events: int
    measures: dict[str, m.Estimate]

    @classmethod
    def of(cls, review: Review, vocabulary: words.Vocabulary) -> "Period":
        """The period that a review is of."""
        return cls(
            review.name, review.day, review.totals.cases, review.totals.events, _offered(review, vocabulary).estimates
        )


@dataclass(frozen=True)
class PeriodReview:
    """This period, the `earlier` ones, each measure's test, and the keys of those that have `changed` beyond chance."""

    period: Period
    earlier: list[Period]
    tests: dict[str, m.Change]
    changed: list[str]


def _offered(review: Review, vocabulary: words.Vocabulary) -> m.PeriodTotals:
    """A review's totals, without those of the measures that are not on offer."""
    totals = review.totals
    left_out = vocabulary.terms.left_out
    shares = tuple(share for share in totals.shares if share.key not in left_out)
    return replace(totals, shares=shares, fits=tuple(fit for fit in totals.fits if fit.key not in left_out))


def period_review(study: Study) -> PeriodReview:
    """Hold the study's cases against all the earlier periods together."""
    now = review_of(study)
    earlier = study.result_of(earlier_reviews)
    vocabulary = study.vocabulary
    tests = m.changes(_offered(now, vocabulary), [_offered(review, vocabulary) for review in earlier])
    changed = sorted((key for key, test in tests.items() if test.beyond_chance), key=lambda key: tests[key].p)
    return PeriodReview(
        Period.of(now, vocabulary), [Period.of(review, vocabulary) for review in earlier], tests, changed
    )


def _needs(study: Study) -> str:
    if study.analysis.record.reviews and study.development.result_of(earlier_reviews):
        return ""
    return "This is for an analysis that was saved, and then opened on a later period's data."


def _methods(study: Study) -> Iterator[Sentence]:
    periods = words.counted(len(review_view.of(study).earlier), "earlier period")
    yield (
        f"This period was compared with the pooled totals of {periods}, by Williams's corrected G-test for shares and "
        "Wald's test for any calibration or rate, two-sided at 5% with Holm's adjustment",
        citations.HOLM,
        ".",
    )


@view(
    "review",
    "Against earlier reviews",
    "What has changed since the earlier periods?",
    period_review,
    key="review",
    page="check",
    tab="OVER_TIME",
    at_rule=True,
    is_headline=True,
    sides="development",
    needs=_needs,
    methods=_methods,
    counts=lambda _: None,
)
def review_view(study: Study, result: PeriodReview) -> list[Block]:
    """What has changed beyond chance, and each measure in each period."""
    periods = [*result.earlier[-_MOST_SHOWN:], result.period]
    labels = _labels(periods)
    height = 80 + 26 * len(periods)
    blocks: list[Block] = [Note(verdict(study, result), "lead"), *_cautions(result), *_on_earlier_cases(study, result)]
    if result.tests:
        title = "Each period, with 95% intervals" + (" (* changed beyond chance)" if result.changed else "")
        blocks.append([Chart(title, lambda: _figure(study, result, periods, labels), height)])
    return [*blocks, _tests_grid(study, result), _periods_grid(study, result, periods, labels)]


def is_worth_opening_on(study: Study) -> bool:
    """Whether a study is a later period's. One that may only be a corrected file is not, unless it has changed."""
    if _needs(study):
        return False
    result = review_view.of(study)
    has_grown = result.period.cases < study.counts.rows
    return has_grown or bool(result.changed) or None not in study.earlier_data.values()


def _label(study: Study, key: str) -> str:
    return CALIBRATION_NAMES.get(key) or _ALERT_NAMES.get(key) or study.vocabulary.label(key)


def _style(key: str) -> Style:
    if key == "alert_rate":
        return words.tenths
    return words.three if key in CALIBRATION_NAMES else words.percent


def verdict(study: Study, result: PeriodReview) -> str:
    """The sentence that says what has changed beyond chance."""
    earlier = result.earlier
    against = f"“{earlier[0].name}”" if len(earlier) == 1 else f"the {len(earlier)} earlier periods"
    if not result.changed:
        cases = words.counted(result.period.cases, "case")
        if "called_positive" not in result.tests:
            return f"Against {against}, this rule cannot be compared. Nothing else has changed beyond chance."
        return f"Against {against}, nothing has changed beyond chance in these {cases}."
    clauses = []
    for key in result.changed:
        test = result.tests[key]
        moved = "rose" if (test.now.value or 0) > (test.earlier.value or 0) else "fell"
        name = "the share called positive" if key == "called_positive" else words.in_sentence(_label(study, key))
        before, after = (words.maybe(estimate.value, _style(key)) for estimate in (test.earlier, test.now))
        clauses.append(f"{name} {moved} from {before} to {after}")
    return f"Against {against}, this period has changed beyond chance: {words.all_of(clauses)}."


def _cautions(result: PeriodReview) -> list[Note]:
    others = [period.name for period in result.earlier if "called_positive" not in period.measures]
    if not others:
        return []
    return [
        Note(
            f"The rule, or the fit of its score, was another in {words.quoted(others)}. Only the measures that do not "
            "depend on it are compared there.",
            "caution",
        )
    ]


def _on_earlier_cases(study: Study, result: PeriodReview) -> list[Note]:
    others = study.counts.rows - result.period.cases
    if not others:
        return []
    period = words.counted(result.period.cases, "case")
    text = f"The file repeats earlier periods, so this one is only the {period} that came after them."
    return [Note(f"{text} Every other view has {others:,} more.", "caution")]


def _labels(periods: Sequence[Period]) -> list[str]:
    """Each period's name, with its day where several have one name. The last is the present one."""
    names = [period.name for period in periods]
    labels = [f"{one.name}, {one.reviewed}" if names.count(one.name) > 1 else one.name for one in periods[:-1]]
    return [*labels, f"{names[-1]} (now)"]


def _tests_grid(study: Study, result: PeriodReview) -> Grid:
    rows = []
    for key, test in result.tests.items():
        label = _label(study, key) + (among_answers(study) if key in m.AMONG_ANSWERS else "")
        figures = [with_interval(estimate, _style(key)) for estimate in (test.earlier, test.now)]
        rows.append(Row([label, *figures, number(test.p, words.p_value)], marked=test.beyond_chance))
    return Grid("This period against the earlier ones", ["Measure", "Earlier", "This period", "p, adjusted"], rows)


def _periods_grid(study: Study, result: PeriodReview, periods: Sequence[Period], labels: Sequence[str]) -> Grid:
    keys = list(result.period.measures)
    rows = []
    for period, label in zip(periods, labels, strict=True):
        cells: list[Cell] = [label, count(period.cases), count(period.events)]
        cells += [number(period.measures[key].value, _style(key)) if key in period.measures else "" for key in keys]
        rows.append(Row(cells, marked=period is result.period))
    return Grid("Each period", ["Period", "Cases", "Events", *(_label(study, key) for key in keys)], rows)


def _figure(study: Study, result: PeriodReview, periods: Sequence[Period], labels: Sequence[str]) -> Figure:
    """A panel for each measure and a row for each period. The line is the earlier periods together."""
    traces = []
    shapes = []
    axes = {}
    for place, (key, test) in enumerate(result.tests.items()):
        x_axis = numbered_axis("x", place + 1)
        for row, period in enumerate(periods):
            if key in period.measures:
                traces.append(_point(period.measures[key], row, period is result.period, test) | {"xaxis": x_axis})
        shapes.append(upright(test.earlier.value or 0) | {"xref": x_axis})
        domain = [place / len(result.tests) + _PANEL_GAP, (place + 1) / len(result.tests) - _PANEL_GAP]
        ticks = ".1~%" if _style(key) is words.percent else ".2~f"
        title = _label(study, key) + (" *" if test.beyond_chance else "")
        axes[numbered_axis("xaxis", place + 1)] = axis(title, domain=domain, side="top", nticks=4, tickformat=ticks)
    names = [text(label, 40) for label in labels]
    chart = figure(traces, {}, named_rows_axis(names, showline=False), legend=False, shapes=shapes, **axes)
    chart["layout"]["margin"] |= {"t": 48, "b": 8, "l": 16 + _LETTER_WIDTH * max(map(len, names))}
    return chart


def _point(estimate: m.Estimate, row: int, is_now: bool, test: m.Change) -> Figure:
    colour, symbol = (ACCENT, "square") if is_now else (MUTED, "circle")
    if is_now and test.beyond_chance:
        colour, symbol = EVENT, "diamond"
    return points([estimate.value], [row], "", colour, symbol, error_x=whiskers([estimate]), hoverinfo="x")
