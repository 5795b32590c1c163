"""What the cases can promise of a goal's targets in new patients, and what they cannot."""

from collections.abc import Mapping

from cutline import metrics as m
from cutline.document.blocks import Note
from cutline.words import Vocabulary, counted, percent

from .goal_numbers import OUT_OF_REACH, GoalResult, assured_terms


def assurance_notes(vocabulary: Vocabulary, counts: m.Counts, result: GoalResult) -> list[Note]:
    """A note on why the targets may not hold again, and on what the assured rule does about that."""
    doubts = " ".join(_doubt(vocabulary, counts, target) for target in result.targets if target.term.name in m.TARGETS)
    safer = result.assurance
    if not safer:
        return [Note(doubts)] if doubts and result.status not in OUT_OF_REACH else []
    if safer.status == "too few":
        return [Note(f"{doubts} {too_few_cases(vocabulary, counts, dict(safer.needed))}", "caution")]
    if safer.status == "unmet":
        name = vocabulary.noun(assured_terms(safer.goal)[0].target)
        return [Note(f"{doubts} No rule makes you 95% sure of the {name} and still meets the other target.", "caution")]
    return [Note(f"{doubts} The safer rule leaves room to meet {_what_is_assured(vocabulary, safer.goal)}.")]


def too_few_cases(vocabulary: Vocabulary, counts: m.Counts, needed: Mapping[str, int]) -> str:
    """A sentence for each target that takes more cases to assure than these data have."""
    sentences = []
    for target, least in needed.items():
        at_hand = (
            f"{m.assuring_size(counts, target):,}" if counts.is_plain else _cases_behind(vocabulary, counts, target)
        )
        sentences.append(
            f"You need at least {least:,} {_kind_of_case(vocabulary, target)}s to be 95% sure of this "
            f"{vocabulary.noun(target)}, and these data have {at_hand}."
        )
    return " ".join(sentences)


def _doubt(vocabulary: Vocabulary, counts: m.Counts, verdict: m.Verdict) -> str:
    """Why a target that is met here may not be met again."""
    term = verdict.term
    name = vocabulary.noun(term.target)
    bound = percent(verdict.bound)
    if term.target not in m.ASSURED.values():
        return f"The {name} may be lower in new patients. With 95% confidence, it is at least {bound}."
    cases = _cases_behind(vocabulary, counts, term.target)
    if term.level == 1:
        flawless = f"With no {vocabulary.phrases.error} in {cases}"
        return f"No study can prove 100%. {flawless}, you can be 95% sure of a {name} of {bound}."
    size = max(m.assuring_size(counts, term.target), 1)
    chance = percent(m.shortfall_chance(size, term.level), 0)
    return f"With {cases}, a cutoff that only just meets this {name} falls short in new patients {chance} of the time."


def _what_is_assured(vocabulary: Vocabulary, goal: m.Goal) -> str:
    assured = assured_terms(goal)
    if len(assured) > 1:
        return "each target with 95% confidence, and both at once with 90%"
    clauses = [f"the {vocabulary.noun(assured[0].target)} with 95% confidence"]
    others = [term for term in goal.terms if term not in assured]
    clauses += [f"it makes no such promise for the {vocabulary.noun(term.target)}" for term in others]
    return "; ".join(clauses)


def _cases_behind(vocabulary: Vocabulary, counts: m.Counts, target: str) -> str:
    """The cases that a target rests on, as in "41 events"."""
    cases = counted(m.assuring_size(counts, target), _kind_of_case(vocabulary, target))
    return cases if counts.is_plain else f"the equivalent of {cases}"


def _kind_of_case(vocabulary: Vocabulary, target: str) -> str:
    """The kind of case that a target which can be assured rests on."""
    return vocabulary.phrases.event if target == "sensitivity" else vocabulary.phrases.non_event
