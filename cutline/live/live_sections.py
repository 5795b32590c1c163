"""What a section sends so that its numbers follow a drag. `static/following.js` is the other half.

A drag tells the browser how many of all the cases lie below each edge. Every subset's counts are a function of that
rank, so one look-up serves each subgroup. Rows that weigh nothing leave the rank as it is, so where a subset counts
them, the look-up goes by the highest score below each edge.
"""

from dataclasses import is_dataclass
from typing import Any

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.document.chart_style import Figure
from cutline.document.live_cells import Coordinate, Follow, Marks, now
from cutline.study import Study
from cutline.study.flat_rule import flat_rule

from .recorded_arithmetic import formula, traced
from .strip import STRIP_STOPS, strip_score


class Following:
    """Collects a section's formulas and subsets as its markup is written, and gives each a place."""

    def __init__(self, study: Study, most_stops: int = STRIP_STOPS) -> None:
        self.study, self.most_stops = study, most_stops
        self.formulas: dict[tuple[Any, bool, bool, bool], int] = {}
        self.subsets: dict[m.Counts, int] = {study.counts: 0}

    def place(self, follow: Follow) -> list[int]:
        formulas, subsets = self.formulas, self.subsets
        return [
            formulas.setdefault((follow.of, follow.edges, follow.dial is not None, bool(follow.span)), len(formulas)),
            subsets.setdefault(follow.counts, len(subsets)),
            *([] if follow.tier is None else [follow.tier]),
        ]

    def marks(self, marks: Marks) -> Figure:
        def coordinate(at: Coordinate) -> Figure:
            found = now(at)
            at_rest = {"value": found.value, "low": found.low, "high": found.high}
            return at_rest | ({"place": self.place(at)} if isinstance(at, Follow) else {})

        return vars(marks) | {"x": list(map(coordinate, marks.x)), "y": list(map(coordinate, marks.y))}

    def data(self) -> Figure:
        """Once the markup is written."""
        study, counts = self.study, self.study.counts
        return {
            "score": [study.names.score, study.names.lower_is_event, counts.events, counts.non_events],
            "rule": flat_rule(study.rule),
            "matrix": study.matrix.bare,
            "tiers": [at.bare for at in m.tier_matrices(counts, study.rule)] if isinstance(study.rule, m.Tiers) else [],
            "whole": len(self.subsets) == 1,
            "plain": counts.is_plain_under(study.rule),
            "formulas": [_formula(*each) for each in self.formulas],
            **(self._steps() if len(self.subsets) > 1 and not study.rule.columns else {}),
        }

    def _steps(self) -> Figure:
        """From each rank to the next, the events and non-events that each subset gains. Gains are short to write."""
        study, counts = self.study, self.study.counts
        rules = [study.rule, *(pin.rule.rule for pin in study.analysis.pins if pin.rule.shares_axis(study.score))]
        edges = [edge for rule in rules for edge in rule.thresholds.edges]
        stops, subsets = strip_score(study, self.most_stops)["stops"], list(self.subsets)[1:]
        values, scores = np.r_[stops["values"], counts.sign * np.array(edges)], counts.scores
        if study.cases.sample.is_reweighted and not all(map(_is_reweighted, subsets)):
            scores = study.recall(_every_score, study.cases)
            values = scores if stops["complete"] else values
        cuts = np.unique(np.r_[0, scores.searchsorted(values), scores.searchsorted(values, "right"), len(scores)])

        def below(each: m.Counts) -> list[m.Floats | m.Ints]:
            own = np.r_[each.scores.searchsorted(scores[cuts[:-1]]), len(each.scores)]
            return [each.events_below[own], each.non_events_below[own]]

        steps = {"ranks": np.add(*below(counts)), "gains": [np.diff(below(each), prepend=0) for each in subsets]}
        return steps | ({} if scores is counts.scores else {"tops": scores[cuts[1:] - 1]})


def _is_reweighted(counts: m.Counts) -> bool:
    sample = counts.design.sample
    return sample is not None and sample.is_reweighted


def _every_score(cases: Cases) -> m.Floats:
    return np.unique(cases.counts.sign * cases.scores.values[cases.used])


def _formula(of: Any, edges: bool, dial: bool, span: bool) -> Figure:
    """A measure or a sum of cells is the same for every visitor. Any other function may hold a visitor's numbers."""
    if dial or span:
        return traced(of, ("dial" if dial else "span",))
    shared = is_dataclass(type(of))
    return formula(of) if shared else traced(of if edges else lambda matrix, *_: of(matrix))
