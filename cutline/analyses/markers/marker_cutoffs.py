"""Each ranked marker at its own cutoff, with one goal for them all."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cutline import metrics as m
from cutline.cases.marker_columns import MarkerColumns
from cutline.cases.personal_columns import FEWEST_PATIENTS, are_record_numbers, sounds_personal
from cutline.study import Study
from cutline.study.usable_markers import marker_readings, ranked_markers
from cutline.words import Names, Vocabulary, after_number

from .ranking_numbers import MarkerResult, Ranking, pick, ranking, with_picked


@dataclass(frozen=True)
class _MarkerRule:
    """What a goal comes to for one marker. The fields are as in `MarkerResult`."""

    rule: m.Thresholds
    counts: m.Matrix
    measures: dict[str, m.Estimate]
    meets_goal: bool
    is_personal: bool


def with_marker_goal(study: Study, goal: str) -> Study:
    """The study with another goal for every marker's cutoff. One that cannot serve them all is refused."""
    if m.Goal.parse(goal).is_in_score_units:
        raise m.InputError(f"“{goal}” depends on one score's own scale, so it cannot be the goal for every marker.")
    return study.changed(marker_goal=goal)


def measure_keys(vocabulary: Vocabulary, goal: m.Goal) -> list[str]:
    """The measures that the table gives. For a band they count every case, and include the share with an answer."""
    wants_band = len(goal.terms) > 1 or goal.term("reportable") is not None
    keys = [*vocabulary.chief_measures(wants_band), *vocabulary.offered(("lr_positive", "lr_negative"))]
    if wants_band:
        keys.append("reportable")
    return keys


def marker_table(study: Study, most: int | None = None) -> Ranking:
    """The ranking, with the cutoff and the measures of every marker, or else of only the first `most`."""
    ranked = study.result_of(ranking)
    markers, order = ranked_markers(study)
    results = list(ranked.ranking)
    for place, marker_rule in enumerate(_marker_rules(study, most)):
        in_percent = markers.in_percent[order[place].marker]
        cutoff = _cutoff_words(_names(study, results[place], in_percent), marker_rule)
        results[place] = replace(results[place], cutoff=cutoff, **vars(marker_rule))
    return replace(ranked, ranking=results)


def _marker_rules(study: Study, most: int | None) -> list[_MarkerRule]:
    """The rules of the first markers, in their order. They outlast any change that leaves the cases and goal alone."""
    analysis = study.analysis
    goal = m.Goal.parse(analysis.marker_goal)
    markers, order = ranked_markers(study)
    wanted = order[:most]

    def find_anew() -> list[_MarkerRule]:
        return m.in_parallel(
            partial(_marker_rule, analysis.vocabulary, markers, goal, analysis.prevalence),
            wanted,
            "Finding the cutoffs",
        )

    # The markers themselves are no part of the key, which would keep all their values in memory.
    cases_key = (study.table, analysis.selection, marker_readings(study), analysis.fold)
    key = (_marker_rules, cases_key, goal, analysis.prevalence, analysis.vocabulary, len(wanted))
    return study.cache.results.get(key, find_anew)


def _marker_rule(
    vocabulary: Vocabulary, markers: MarkerColumns, goal: m.Goal, prevalence: float | None, ranked: m.RankedMarker
) -> _MarkerRule:
    counts = markers.panel.counts(ranked.marker, ranked.lower_is_event)
    choice = m.choose(counts, goal, prevalence=prevalence)
    matrix = counts.matrix(choice.rule)
    end, begin = counts.cuts(choice.rule)
    calls_all_alike = begin == 0 or end == len(counts.scores)
    return _MarkerRule(
        rule=choice.rule,
        counts=matrix.bare,
        measures={key: m.MEASURES[key](matrix) for key in measure_keys(vocabulary, goal)},
        meets_goal=choice.status in ("met", "crossed") and not calls_all_alike,
        is_personal=_is_personal(markers, ranked, counts, choice.rule),
    )


def _is_personal(markers: MarkerColumns, ranked: m.RankedMarker, counts: m.Counts, rule: m.Thresholds) -> bool:
    """Whether a cutoff could single out patients: it is in a personal column, or is a word that few of them have."""
    score = markers.scores[ranked.marker]
    if sounds_personal(score.column) or are_record_numbers(counts.scores):
        return True
    if not score.order:
        return False
    values = markers.panel.of(ranked.marker, ranked.lower_is_event)
    return any(markers.panel.sample.patients_among(np.equal(values, edge)) < FEWEST_PATIENTS for edge in rule.edges)


def _names(study: Study, marker: MarkerResult, in_percent: bool) -> Names:
    """The names that word a marker's cutoff: its direction, and its words or its unit."""
    unit = "%" if in_percent else study.analysis.naming.shown_unit(study.table, marker.score)
    return Names(lower_is_event=marker.lower_is_event, levels=marker.order, unit=after_number(unit))


def _cutoff_words(names: Names, marker_rule: _MarkerRule) -> str:
    """What counts as positive, as in "≥ 0.22 ng/L" or "Yes"; and for a band, what counts as negative."""
    negative, positive = names.calls(marker_rule.rule)
    matrix = marker_rule.counts
    if marker_rule.rule.has_middle:
        return f"{positive} (negative if {negative})"
    if not matrix.tn + matrix.fn:
        return "Everyone"
    if not matrix.tp + matrix.fp:
        return "Nobody"
    if len(names.levels) == 2:
        return names.levels[0] if names.lower_is_event else names.levels[1]
    return positive


def opened_at_cutoff(study: Study, column: str) -> Study:
    """The study on a marker from the table, at the same direction, goal and cutoff.

    If the marker raises a question as the study's score, it comes with no rule, so that the question can be asked.
    """
    picked = pick(study, column)
    try:
        return picked.with_goal(study.analysis.marker_goal)
    except m.InputError:
        return picked


def compared_at_cutoffs(study: Study, columns: Sequence[str]) -> Study:
    """The study with markers from the table side by side. Each that has no rule yet gets the one for the table's goal.

    A score with no rule starts at the best balance anyway.
    """
    study = with_picked(study, columns).changed(compared=tuple(columns))
    goal = study.analysis.marker_goal
    if goal == m.BEST_BALANCE:
        return study
    scores = study.analysis.scores
    for column in columns:
        if not study.rule_in_hand(column):
            with suppress(m.InputError):  # Side by side asks its question
                study = study.on_score(column).with_goal(goal)
    return study.changed(scores=scores)
