"""What a section sends so that its numbers follow a drag. `static/section_updates.js` is the other half.

A drag tells the browser how many of all the cases lie below each edge. Every subset's counts are a function of that
rank, so one look-up serves each subgroup. Rows that weigh nothing leave the rank as it is, so where a subset counts
them, the look-up goes by the highest score below each edge.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, is_dataclass

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.document.chart_style import Figure
from cutline.document.live_cells import AlertSum, Coordinate, Follow, Marks, at_present_rule
from cutline.study import Study
from cutline.study.flat_rule import flat_rule

from .live_alerts import alert_tables
from .live_measures import recorded_tier_pair
from .recorded_arithmetic import Recording, record, record_once
from .strip import STRIP_STOPS, strip_score


@dataclass(frozen=True)
class _FollowedFunction:
    """A function of a matrix, and the names of its further inputs."""

    function: Callable[..., object]
    inputs: tuple[str, ...]

    @classmethod
    def of(cls, follow: Follow, sum_places: Sequence[int]) -> "_FollowedFunction":
        if sum_places:
            return cls(follow.of, tuple(f"sum {place}" for place in sum_places))
        if follow.dial is not None:
            return cls(follow.of, ("dial",))
        if follow.span:
            return cls(follow.of, ("span",))
        if follow.conditions:
            return cls(follow.of, ("negative", "positive"))
        if follow.edges:
            return cls(follow.of, ("low", "high"))
        return cls(follow.of, ())

    def recording(self) -> Recording:
        """The function as data. That of a measure or a sum of cells is kept; any other may hold a visitor's numbers."""
        if is_dataclass(type(self.function)) and not self.inputs:
            return record_once(self.function)
        return record(self.function, *self.inputs)


class SectionFormulas:
    """Collects a section's formulas and subsets as its markup is written, and gives each a place."""

    def __init__(self, study: Study, most_stops: int = STRIP_STOPS) -> None:
        self._study = study
        self._most_stops = most_stops
        self._functions: dict[_FollowedFunction, int] = {}
        self._subsets: dict[m.Counts, int] = {study.counts: 0}
        self._sums: dict[AlertSum, int] = {}

    def place(self, follow: Follow) -> list[int]:
        """Where the browser finds a number: the place of its formula, that of its subset, and any tier."""
        sum_places = [self._sums.setdefault(one, len(self._sums)) for one in follow.sums]
        formula = self._functions.setdefault(_FollowedFunction.of(follow, sum_places), len(self._functions))
        subset = self._subsets.setdefault(follow.counts, len(self._subsets))
        if follow.tier is None:
            return [formula, subset]
        return [formula, subset, follow.tier]

    def marks(self, marks: Marks) -> Figure:
        """A chart's marks, as the browser is sent them."""
        return vars(marks) | {"x": [self._coordinate(x) for x in marks.x], "y": [self._coordinate(y) for y in marks.y]}

    def _coordinate(self, coordinate: Coordinate) -> Figure:
        """A coordinate's value at the present rule, with its place if it follows a drag."""
        estimate = at_present_rule(coordinate)
        data: Figure = {"value": estimate.value, "low": estimate.low, "high": estimate.high}
        if isinstance(coordinate, Follow):
            data["place"] = self.place(coordinate)
        return data

    def data(self) -> Figure:
        """All that the places refer to. Ask for it once the markup is written."""
        study = self._study
        rule = study.rule
        has_dial = any("dial" in function.inputs for function in self._functions)
        at_rest = self._subsets if has_dial else [study.counts]
        data: Figure = {
            "names": study.names,
            "side": study.side,
            "totals": [study.counts.events, study.counts.non_events],
            "rule": flat_rule(rule),
            "at_rest": [_matrices(counts, rule) for counts in at_rest],
            "has_subsets": len(self._subsets) > 1,
            "is_plain": study.counts.is_plain_under(rule),
            "formulas": [function.recording() for function in self._functions],
        }
        if isinstance(rule, m.Tiers):
            data["tier_pair"] = recorded_tier_pair()
        if data["has_subsets"] and not rule.columns:
            data["steps"] = self._steps()
        if self._sums:
            stops = strip_score(study, self._most_stops)["stops"]["values"]
            data["alert_tables"] = (
                [] if rule.columns else alert_tables(study, [*self._sums], stops, _edges_in_reach(study))
            )
        return data

    def _steps(self) -> Figure:
        """From each rank to the next, the events and non-events that each subset gains. Gains are short to write."""
        study = self._study
        subsets = list(self._subsets)[1:]
        stops = strip_score(study, self._most_stops)["stops"]
        values = np.r_[stops["values"], study.counts.sign * np.array(_edges_in_reach(study))]
        scores = study.counts.scores
        counts_weightless_rows = study.cases.sample.is_reweighted and not all(map(_is_reweighted, subsets))
        if counts_weightless_rows:
            scores = study.cached(_every_score, study.cases)
            if stops["complete"]:
                values = scores

        cuts = np.unique(np.r_[0, scores.searchsorted(values), scores.searchsorted(values, "right"), len(scores)])
        scores_after_cuts = scores[cuts[:-1]]
        steps = {
            "ranks": _cases_below(study.counts, scores_after_cuts).sum(axis=0),
            "gains": [np.diff(_cases_below(subset, scores_after_cuts), prepend=0) for subset in subsets],
        }
        if counts_weightless_rows:
            steps["tops"] = scores[cuts[1:] - 1]
        return steps


def _matrices(counts: m.Counts, rule: m.Rule) -> Figure:
    """The rule's matrix in some cases, and that of each of its tiers."""
    tiers = [counts.zone_matrix(rule, zone).bare for zone in rule.zones if zone.tier is not None]
    return {"matrix": counts.matrix(rule).bare, "tiers": tiers}


def _edges_in_reach(study: Study) -> list[float]:
    """The edges of the rule and of its score's pins, which may lie between the slider's stops."""
    edges = list(study.rule.thresholds.edges)
    for pin in study.analysis.pins:
        if pin.rule.shares_axis(study.score):
            edges += pin.rule.rule.thresholds.edges
    return edges


def _cases_below(counts: m.Counts, scores: m.Floats) -> m.Floats:
    """The events and the non-events, as two rows, below each of some oriented scores and then in all."""
    cuts = np.r_[counts.scores.searchsorted(scores), len(counts.scores)]
    return np.array([counts.events_below[cuts], counts.non_events_below[cuts]])


def _is_reweighted(counts: m.Counts) -> bool:
    sample = counts.design.sample
    return sample is not None and sample.is_reweighted


def _every_score(cases: Cases) -> m.Floats:
    """The distinct oriented scores, with those of the rows that weigh nothing."""
    return np.unique(cases.counts.sign * cases.scores.values[cases.used])
