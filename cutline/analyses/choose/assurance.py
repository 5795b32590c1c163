"""What the cases can promise of a goal's targets in new patients, and what they cannot."""

from collections.abc import Mapping

from cutline import metrics as m
from cutline.document.blocks import Note
from cutline.words import counted, percent

from .goal_numbers import OUT_OF_REACH, GoalResult, assured_terms

# The kind of case that each target which can be assured rests on.
_CASES_BEHIND = {"sensitivity": "event", "specificity": "non-event"}


def assurance_notes(counts: m.Counts, result: GoalResult) -> list[Note]:
    """A note on why the targets may not hold again, and on what the assured rule does about that."""
    doubts = " ".join(_doubt(counts, target) for target in result.targets if target.term.name in m.TARGETS)
    safer = result.assurance
    if not safer:
        return [Note(doubts)] if doubts and result.status not in OUT_OF_REACH else []
    if safer.status == "too few":
        return [Note(f"{doubts} {too_few_cases(counts, dict(safer.needed))}", "caution")]
    if safer.status == "unmet":
        name = _target_name(assured_terms(safer.goal)[0])
        return [Note(f"{doubts} No rule makes you 95% sure of the {name} and still meets the other target.", "caution")]
    return [Note(f"{doubts} The safer rule leaves room to meet {_what_is_assured(safer.goal)}.")]


def too_few_cases(counts: m.Counts, needed: Mapping[str, int]) -> str:
    """A sentence for each target that takes more cases to assure than these data have."""
    sentences = []
    for target, least in needed.items():
        at_hand = f"{m.assuring_size(counts, target):,}" if counts.is_plain else _cases_behind(counts, target)
        sentences.append(
            f"You need at least {least:,} {_CASES_BEHIND[target]}s to be 95% sure of this {target}, and these data "
            f"have {at_hand}."
        )
    return " ".join(sentences)


def _doubt(counts: m.Counts, verdict: m.Verdict) -> str:
    """Why a target that is met here may not be met again."""
    term = verdict.term
    name = _target_name(term)
    bound = percent(verdict.bound)
    if term.target not in _CASES_BEHIND:
        return f"The {name} may be lower in new patients. With 95% confidence, it is at least {bound}."
    cases = _cases_behind(counts, term.target)
    if term.level == 1:
        return f"No study can prove 100%. With no error in {cases}, you can be 95% sure of a {name} of {bound}."
    size = max(m.assuring_size(counts, term.target), 1)
    chance = percent(m.shortfall_chance(size, term.level), 0)
    return f"With {cases}, a cutoff that only just meets this {name} falls short in new patients {chance} of the time."


def _what_is_assured(goal: m.Goal) -> str:
    assured = assured_terms(goal)
    if len(assured) > 1:
        return "each target with 95% confidence, and both at once with 90%"
    clauses = [f"the {_target_name(assured[0])} with 95% confidence"]
    clauses += [f"it makes no such promise for the {_target_name(term)}" for term in goal.terms if term not in assured]
    return "; ".join(clauses)


def _cases_behind(counts: m.Counts, target: str) -> str:
    """The cases that a target rests on, as in "41 events"."""
    cases = counted(m.assuring_size(counts, target), _CASES_BEHIND[target])
    return cases if counts.is_plain else f"the equivalent of {cases}"


def _target_name(term: m.GoalTerm) -> str:
    """A target as a sentence names it, such as "sensitivity" or "PPV"."""
    return term.target if term.target in _CASES_BEHIND else term.target.upper()
