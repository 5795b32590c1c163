"""The answer that comes first: how well the score tells the classes apart, and what the rule finds and clears."""

from dataclasses import dataclass
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts.alert_cells import LiveAlerts
from cutline.analyses.choose.stability import stability
from cutline.document.blocks import Block, Note
from cutline.document.live_cells import Follow, follow
from cutline.document.table_cells import Cell, LiveWords, Number, filled, number
from cutline.document.view import view
from cutline.study import Study

from .best_balance import best_balance, scaled_youden
from .separation import is_beyond_chance, runs_backwards, separation_note

_ROUNDING = 1e-9  # weighted counts may differ by so much between Python and the browser


@dataclass(frozen=True)
class Answer:
    """What the answer needs beside the areas and the matrix.

    Attributes:
        best_balance: The matrix at Youden's cutoff, if that does better than chance.
        in_new_patients: The shares' optimism, for a rule that a goal found in these cases, once they are resampled.
    """

    best_balance: m.Matrix | None
    in_new_patients: dict[str, m.Optimism] | None


def answer(study: Study) -> Answer:
    """The best balance in the study's cases, and what its rule should do in new ones."""
    best = best_balance(study)
    in_new_patients = None
    if study.resampled and _is_choice_for_goal(study) and not (study.counts.is_yes_or_no or study.alerts):
        in_new_patients = stability(study).shares
    return Answer(best_balance=study.counts.matrix(best).bare if best else None, in_new_patients=in_new_patients)


def _is_choice_for_goal(study: Study) -> bool:
    """Whether the rule makes the calls that its goal comes to in these cases, so that resamples can repeat it."""
    standing = study.standing
    if (
        study.shows_validation
        or not standing.goal
        or standing.kind in ("elsewhere", "prespecified")
        or study.rule.columns
    ):
        return False
    if not standing.meets_goal or study.rule.has_middle:
        return False
    return study.counts.cuts(study.choice(standing.goal).rule) == study.counts.cuts(study.rule.thresholds)


# The browser replays the next four functions, and formatting a condition is what puts its live words in.


def _at_cutoff(_: m.Matrix, _negative: str, positive: str) -> str:
    return f"At {positive}"


def _at_band(_: m.Matrix, negative: str, positive: str) -> str:
    return f"Negative at {negative} and positive at {positive}"


def _balance_words(best: m.Matrix, matrix: m.Matrix) -> str:
    if scaled_youden(matrix) >= scaled_youden(best) * (1 - _ROUNDING):
        return ", the best balance in these cases"
    return ""


def _only_at(at_rest: m.Matrix, text: str, matrix: m.Matrix) -> str:
    """Words that hold for one cutoff's calls, and go once a drag changes any."""
    if abs(matrix.tp - at_rest.tp) + abs(matrix.fp - at_rest.fp) <= _ROUNDING * at_rest.total():
        return text
    return ""


def _share(study: Study, part: tuple[str, ...], whole: tuple[str, ...]) -> Number:
    """A cell for the share that some cells of the rule's matrix make of others."""
    measure = m.Share("", meaning="", part=part, whole=whole, empty="no cases")
    return number(m.share_at(study.matrix, part, whole, None)).following(follow(study, measure))


def _opening(study: Study, result: Answer) -> list[Cell]:
    """The rule, as the subject of the sentence on what it does."""
    rule = study.rule
    if rule.columns:
        return ["The whole rule"]
    conditions = study.names.calls(rule.thresholds)
    words_for_rule = _at_band if rule.has_middle else _at_cutoff
    parts: list[Cell] = [LiveWords(Follow(words_for_rule, study.counts, rule, conditions=conditions))]
    if result.best_balance and not rule.has_middle:
        parts.append(LiveWords(follow(study, partial(_balance_words, result.best_balance))))
    return [*parts, ", it"]


def _calls_note(study: Study, result: Answer) -> Note:
    """What the rule finds and clears, out of all the cases. With a middle row, its errors and its silence too."""
    event, non_event = study.names.brief_classes
    phrases = study.vocabulary.phrases
    shares = {cell: _share(study, (cell,), cells) for cells in (m.EVENTS, m.NON_EVENTS) for cell in cells}
    phrase = phrases.at_band if study.has_equivocal else phrases.at_cutoff
    calls = filled(phrase, event=event, non_event=non_event, comparator=study.analysis.comparator, **shares)
    parts = [*_opening(study, result), " ", *calls]
    if not study.has_equivocal:
        return Note([*parts, ".", *_expectation(study, result)])

    unanswered = _share(study, m.CALL_ZONES[m.EQUIVOCAL].cells, m.EVENTS + m.NON_EVENTS)
    return Note([*parts, "; and ", unanswered, " of all cases get no answer."])


def _expectation(study: Study, result: Answer) -> list[Cell]:
    """The sentence on new patients, where resampling has given one."""
    if not result.in_new_patients or "sensitivity" not in result.in_new_patients:
        return []
    found = words.maybe(result.in_new_patients["sensitivity"].expected)
    cleared = words.maybe(result.in_new_patients["specificity"].expected)
    text = f" In new patients, expect {found} and {cleared}."
    return [LiveWords(follow(study, partial(_only_at, study.matrix.bare, text)))]


def alert_note(study: Study) -> Note:
    """What the rule catches in stays with timed scores, how early, and for how many alerts."""
    rule = study.rule
    subject: list[Cell] = ["The whole rule "]
    if not rule.columns:
        subject = [
            LiveWords(Follow(_at_cutoff, study.counts, rule, conditions=study.names.calls(rule.thresholds))),
            ", it ",
        ]
    return Note([*subject, *LiveAlerts(study, study.counts).sentence()], "lead")


def _tiers_note(study: Study) -> Note:
    """The observed risks in the lowest and the highest tier, each with its share of the cases."""

    def in_tier(place: int) -> list[Cell]:
        cells = []
        for key in ("risk", "share"):
            live = Follow(m.TIER_MEASURES[key], study.counts, study.rule, tier=place)
            cells.append(Number(live.now, follow=live))
        risk, share = cells
        return [risk, f" in “{study.rule.zones[place].name}” (", share, " of cases)"]

    highest = len(study.rule.zones) - 1
    opening = study.vocabulary.phrases.tier_risk.format(event=study.names.event, comparator=study.analysis.comparator)
    return Note([f"{opening} ", *in_tier(0), " and ", *in_tier(highest), "."])


@view("answer", "In short", "", answer, outputs=("evaluate",), is_headline=True, at_rule=True)
def answer_view(study: Study, result: Answer) -> list[Block]:
    """The score's ROC area in words, and then what the rule does."""
    if runs_backwards(study) and study.standing.kind == "starting":
        return [
            separation_note(study),
            Note("No cutoff is worth giving until the direction or the event is put right."),
        ]
    if study.alerts:
        return [alert_note(study)] if is_beyond_chance(study) else [separation_note(study), alert_note(study)]
    if isinstance(study.rule, m.Tiers):
        return [separation_note(study), _tiers_note(study)]
    return [separation_note(study), _calls_note(study, result)]
