"""Where a rule came from, and whether the cases that are now kept for validation had a hand in it."""

from dataclasses import replace
from typing import Literal

from cutline import metrics as m
from cutline.cases.random_split import with_split_marked
from cutline.cases.roster import Roster
from cutline.cases.selection import Selection
from cutline.cells.numerals import DecimalMark
from cutline.tables.table import Table

from .analysis import Analysis
from .record import Origin, Record, Scope, TableIdentity
from .score_rule import ScoreRule
from .shown_rankings import are_the_leaders, ranking_scopes_behind, was_in_use_before_rankings
from .study_cases import StudyCases

# "pooled" was set on rows that are now kept for validation, "moved" while those were shown, and "recalibrated" is on
# a score that was fitted to them. "elsewhere" was set on other patients.
Provenance = Literal["starting", "explored", "pooled", "moved", "recalibrated", "elsewhere", "prespecified"]


def origins_behind(analysis: Analysis, rule: ScoreRule) -> list[Origin]:
    """A rule's origins, oldest first, after that of any chosen rule which it is a rounding of.

    A rule that is not yet on record is being looked at in the present cases.
    """
    origins = analysis.record.origins_of(rule)
    unrounded = _choice_before_rounding(analysis.record, rule)
    if unrounded:
        origins.insert(0, unrounded)
    return origins or [Origin(rule, analysis.scope)]


def _choice_before_rounding(record: Record, rule: ScoreRule) -> Origin | None:
    """The last choice of a rule that rounds to this one, among those made before this one came on record."""
    choice = None
    for origin in record.origins:
        if origin.rule == rule:
            break
        if origin.how == "chosen" and origin.rule.shares_axis(rule) and m.is_rounding(rule.rule, origin.rule.rule):
            choice = origin
    return choice


def provenance_of(analysis: Analysis, origins: list[Origin]) -> Provenance:
    """What a rule's origins make it in the present patients.

    A rule that a search found in them cannot become pre-specified. One that was found again owes nothing to the looks
    that came before.
    """
    now = analysis.scope
    here = [origin for origin in origins if analysis.record.are_same_patients(origin.scope.data, now.data)]
    choices_here = [origin for origin in here if origin.how == "chosen"]
    if origins[-1].how == "prespecified" and not choices_here:
        return "prespecified"
    if not here:
        return "elsewhere"

    set_in = choices_here[-1].scope if choices_here else here[0].scope
    validates_on_a_split = now.held_out is not None and not analysis.cohort
    if validates_on_a_split and set_in.held_out != now.held_out:
        return "pooled"
    return "explored"


def was_moved_in_view(analysis: Analysis, rule: ScoreRule) -> bool:
    """Whether a rule was set while the validation cases were shown.

    So was one that was set by hand after such a move of its score, since it may be that rule typed in again.
    """
    origins = analysis.record.origins
    moves = [place for place, origin in enumerate(origins) if _is_move_in_view(analysis, origin, rule.column)]
    own = [place for place, origin in enumerate(origins) if origin.rule == rule]
    if not moves or (own and own[0] < moves[0] and set(own).isdisjoint(moves)):
        return False
    return not set(own).isdisjoint(moves) or not any(origins[place].how == "chosen" for place in own)


def _is_move_in_view(analysis: Analysis, origin: Origin, column: str) -> bool:
    """Whether a rule on this score, or on one of the same columns, was set in view of the cases that would judge it."""
    if not origin.seen or set(analysis.columns_behind(origin.rule.column)) != set(analysis.columns_behind(column)):
        return False
    now = analysis.validation_data
    if not now:
        return analysis.record.kinship(origin.seen, analysis.source.data) is True
    were_held_out = origin.seen == origin.scope.data
    if were_held_out == bool(analysis.cohort):  # a second file is checked against the first one's rows
        return origin.seen.key == now.key
    return analysis.record.are_same_patients(origin.seen, now)


def files_seen_in_moves(analysis: Analysis, column: str) -> list[TableIdentity]:
    """The validation files that were shown while a rule of this score was moved, and are taken for the present one."""
    moves = [origin for origin in analysis.record.origins if _is_move_in_view(analysis, origin, column)]
    return [origin.seen for origin in moves if origin.seen]


def was_fitted_to_validation_cases(study: StudyCases) -> bool:
    """Whether the score, or the rule's second test, was recalibrated in some of the cases that now judge it."""
    analysis = study.analysis
    now = analysis.validation_data
    for fitting in filter(None, map(analysis.record.fitting, _scores_of_rule(study))):
        if fitting.validation or not now:
            fitted_to = fitting.validation or fitting.scope.data
            if analysis.record.are_same_patients(fitted_to, now or analysis.source.data):
                return True
        elif _holds_validation_cases(study, fitting.scope):
            return True
    return False


def _scores_of_rule(study: StudyCases) -> list[str]:
    return [study.score.column, study.rule.then.test.column] if study.rule.then else [study.score.column]


def imprecision_behind(record: Record, rule: ScoreRule) -> m.Imprecision | None:
    """The assay's imprecision that the rule's band came from, whatever groups or second test were added to it since."""
    bands = {part.thresholds for part in rule.rule.first.parts}
    if len(bands) > 1:
        return None
    band_alone = replace(rule, rule=bands.pop())
    for origin in reversed(record.origins_of(band_alone)):
        if origin.imprecision:
            return origin.imprecision
    return None


def was_fixed_before_rankings(study: StudyCases, kind: Provenance) -> bool:
    """Whether the rule was set outside these cases, on scores that were in use before any ranking.

    Such a rule owes a ranking nothing, even if its marker is then clicked or ticked there.
    """
    if kind not in ("prespecified", "elsewhere"):
        return False
    return all(was_in_use_before_rankings(study.analysis, score) for score in _scores_of_rule(study))


def was_ranked_in_validation_cases(study: StudyCases) -> bool:
    """Whether the validation cases helped to choose the rule's markers, by being in a ranking that was shown."""
    scores = _scores_of_rule(study)
    scopes: set[Scope] = set()
    for score in scores:
        scopes.update(ranking_scopes_behind(study.analysis, score))
    if not scopes or are_the_leaders(study.analysis, scores):
        return False
    return any(_holds_validation_cases(study, scope) for scope in scopes)


def _holds_validation_cases(study: StudyCases, scope: Scope) -> bool:
    """Whether some of a scope's rows are now validation cases. Where that cannot be told, they are taken to be."""
    analysis = study.analysis
    if analysis.cohort:
        return scope.data.key == analysis.cohort.source.data.key

    now = analysis.selection
    if not now.held_out or scope.held_out == now.held_out:
        return False
    if not analysis.record.are_same_patients(scope.data, analysis.source.data):
        return False
    then = replace(now, where=scope.where, held_out=scope.held_out)
    if with_split_marked(then, study.table) != then:  # a random split of another version of the file
        return True
    return study.cached(_sides_overlap, study.table, then, now, study.score.decimal)


def _sides_overlap(table: Table, development: Selection, validation: Selection, decimal: DecimalMark | None) -> bool:
    """Whether a development row of one selection is held out by another. True if either cannot be read."""
    try:
        seen = Roster(table, development, decimal).in_scope.kept
        held_out = Roster(table, validation, decimal, validation=True).in_scope.kept
    except m.InputError:
        return True
    return bool((seen & held_out).any())
