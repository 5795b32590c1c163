"""Tiers of risk in tables and sentences: what each holds, and whether neighbours differ."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Grid, Note, Row
from cutline.document.live_cells import CellSum, Follow
from cutline.document.table_cells import Cell, LiveWords, Number, count, with_interval
from cutline.study import Study

# Each tier is the middle row of a matrix of its own.
_TIER_EVENTS = CellSum(("equivocal_events",))
_TIER_NON_EVENTS = CellSum(("equivocal_non_events",))


def outer_cutoffs_note(vocabulary: words.Vocabulary) -> Note:
    """What the two measures that count every case mean for tiers."""
    sensitivity, specificity = map(vocabulary.noun, m.headline_measures(has_middle=True))
    return Note(
        f"With tiers, {sensitivity} is the share of {vocabulary.phrases.event}s above the lowest tier, and "
        f"{specificity} is the share of the others below the highest."
    )


def tier_measures(vocabulary: words.Vocabulary) -> dict[str, m.Share | m.Ratio]:
    """The measures of a tier that are on offer, by their keys."""
    return {key: m.TIER_MEASURES[key] for key in vocabulary.offered(m.TIER_MEASURES)}


def tier_headings(vocabulary: words.Vocabulary) -> list[words.Heading]:
    """The headings of a tier's measures."""
    return [vocabulary.heading(key) for key in tier_measures(vocabulary)]


def tier_cells(vocabulary: words.Vocabulary, tier: m.Tier) -> list[Number]:
    """A tier's measures with their intervals, in the order of `tier_headings`."""
    cells = []
    for key, measure in tier_measures(vocabulary).items():
        style = words.ratio if isinstance(measure, m.Ratio) else words.percent
        cells.append(with_interval(getattr(tier, key), style))
    return cells


def tiers_grid(study: Study, tiers: Sequence[m.Tier], title: str, live: bool = True) -> Grid:
    """Each tier's scores, cases and measures. Only the tiers of the study's own cases can be `live`."""
    names = study.names
    rows = []
    for place, (tier, span) in enumerate(zip(tiers, names.spans(study.rule.thresholds), strict=True)):
        numbers = [count(tier.events), count(tier.non_events), *tier_cells(study.vocabulary, tier)]
        cells = _following_tier(study, place, span, numbers) if live else [span, *numbers]
        rows.append(Row([tier.name, *cells]))
    classes = [name + study.cases.weighted_suffix for name in (names.event, names.non_event)]
    return Grid(title, ["Tier", names.score, *classes, *tier_headings(study.vocabulary)], rows, text_columns=2)


def _following_tier(study: Study, place: int, span: str, numbers: list[Number]) -> list[Cell]:
    """One tier's span of scores and its numbers, as cells that follow a drag."""
    cells: list[Cell] = [LiveWords(Follow(_span_words, study.counts, study.rule, tier=place, span=span))]
    formulas = (_TIER_EVENTS, _TIER_NON_EVENTS, *tier_measures(study.vocabulary).values())
    for cell, formula in zip(numbers, formulas, strict=True):
        cells.append(cell.following(Follow(formula, study.counts, study.rule, tier=place)))
    return cells


def _span_words(_: m.Matrix, span: str) -> str:
    return f"{span}"  # formatting is what puts the browser's stand-in for the span into the words


def neighbours_note(study: Study, tiers: Sequence[m.Tier], live: bool = True) -> Note:
    """A note that names any neighbouring tiers whose risks do not clearly rise.

    The tiers are those of the study's own cases if it is `live`, and otherwise those of the validation cases.
    """
    where = "" if live else " in the validation cases"
    parts: list[Cell] = [
        f"Two neighbouring tiers clearly differ{where} if the 95% interval of their difference in "
        f"{study.vocabulary.phrases.risk} excludes zero."
    ]
    # Among the tiers' matrices, those of the pairs come after those of the tiers themselves.
    for place, (lower, upper) in enumerate(pairwise(tiers), start=len(tiers)):
        if live:
            sentence = partial(_doubt_in_pair, lower.name, upper.name)
            parts.append(LiveWords(Follow(sentence, study.counts, study.rule, tier=place)))
        else:
            parts.append(_doubt_sentence(lower.name, upper.name, upper.doubt))
    return Note(parts, "caution" if any(tier.doubt for tier in tiers) else "plain")


def _doubt_in_pair(lower: str, upper: str, pair: m.Matrix) -> str:
    return _doubt_sentence(lower, upper, m.tier_doubt(pair))


def _doubt_sentence(lower: str, upper: str, doubt: str) -> str:
    return f" “{lower}” and “{upper}” {doubt}." if doubt else ""


def tier_sentence(study: Study, tiers: Sequence[m.Tier]) -> str:
    """A sentence with the observed risks in the lowest and the highest tier."""

    def risk_in(tier: m.Tier) -> str:
        return f"{words.maybe(tier.risk.value)} in “{tier.name}” ({words.maybe(tier.share.value)} of patients)"

    phrase = study.vocabulary.phrases.observed_tier_risk
    opening = phrase.format(event=study.names.event, comparator=study.analysis.comparator)
    return f"{opening} {risk_in(tiers[0])} and {risk_in(tiers[-1])}."
