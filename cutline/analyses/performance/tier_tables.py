"""Tiers of risk: what each holds, and whether neighbours differ."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Grid, Note, Row
from cutline.document.live_cells import Cells, Follow
from cutline.document.table_cells import Cell, Number, Words, count, with_interval
from cutline.study import Study

OUTER = {"rule_out_sensitivity": "Events above the lowest tier", "rule_in_specificity": "Others below the highest tier"}
_STYLES = {"share": words.percent, "risk": words.percent, "lr": words.ratio}
_CLASSES = Cells(("equivocal_events",)), Cells(("equivocal_non_events",))


def _span(_: m.Matrix, span: str) -> str:
    return f"{span}"


def _doubt(pair: Sequence[str], matrix: m.Matrix) -> str:
    doubt = m.tier_doubt(matrix)
    return doubt and f" “{pair[0]}” and “{pair[1]}” {doubt}."


def tiers_grid(study: Study, tiers: Sequence[m.Tier], title: str, live: bool = True) -> Grid:
    """Only the study's own tiers can be `live`."""
    rows = []
    for place, (tier, span) in enumerate(zip(tiers, study.names.spans(study.rule.thresholds), strict=True)):
        own = partial(Follow, counts=study.counts, rule=study.rule, tier=place)
        numbers: list[Number] = [count(tier.events), count(tier.non_events)]
        numbers += [with_interval(getattr(tier, key), style) for key, style in _STYLES.items()]
        if live:
            sources = (*_CLASSES, *m.TIER_MEASURES.values())
            numbers = [each.following(own(of)) for each, of in zip(numbers, sources, strict=True)]
        rows.append(Row([tier.name, Words(own(_span, span=span)) if live else span, *numbers]))
    names, labels = study.names, (measure.label for measure in m.TIER_MEASURES.values())
    classes = (name + study.cases.weighted_suffix for name in (names.event, names.non_event))
    return Grid(title, ["Tier", names.score, *classes, *labels], rows, 2)


def doubts(study: Study, tiers: Sequence[m.Tier], live: bool = True) -> Note:
    parts: list[Cell] = []
    for place, (lower, upper) in enumerate(pairwise(tiers), len(tiers)):
        said = partial(_doubt, (lower.name, upper.name))
        if live:
            parts.append(Words(Follow(said, study.counts, study.rule, tier=place)))
        elif upper.doubt:
            parts.append(f" “{lower.name}” and “{upper.name}” {upper.doubt}.")
    among = " in the validation cases" * (not live)
    test = f"Neighbouring tiers differ{among} where the 95% interval of their difference in risk leaves out zero."
    return Note([test, *parts], "caution" if any(tier.doubt for tier in tiers) else "plain")


def tier_sentence(study: Study, tiers: Sequence[m.Tier]) -> str:
    first, last = (
        f"{words.maybe(tier.risk.value)} in “{tier.name}” ({words.maybe(tier.share.value)} of patients)"
        for tier in (tiers[0], tiers[-1])
    )
    return f"The observed risk of the event ({study.names.event}) is {first} and {last}."
