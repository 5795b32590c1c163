"""What the cases can promise of a goal's targets in new patients, and what they cannot."""

from collections.abc import Mapping

from cutline import metrics as m
from cutline.document.blocks import Note
from cutline.words import counted, percent

from .goal_numbers import GoalResult

_CLASSES = {"sensitivity": "event", "specificity": "non-event"}


def _cases(counts: m.Counts, name: str) -> str:
    cases = counted(m.assuring_size(counts, name), _CLASSES[name])
    return cases if counts.is_plain else f"the equivalent of {cases}"


def _name(term: m.Term) -> str:
    return term.target if term.target in _CLASSES else term.target.upper()


def needs(counts: m.Counts, needed: Mapping[str, int]) -> str:
    return " ".join(
        f"To be 95% sure of this {name} takes at least {least:,} {_CLASSES[name]}s; these data have "
        f"{format(m.assuring_size(counts, name), ',') if counts.is_plain else _cases(counts, name)}."
        for name, least in needed.items()
    )


def _hedge(counts: m.Counts, verdict: m.Verdict) -> str:
    """Why a target that is met here may not be met again."""
    term, name, bound = verdict.term, _name(verdict.term), percent(verdict.bound)
    if name not in _CLASSES:
        return f"The {name} may be lower in new patients: its one-sided 95% lower bound here is {bound}."
    size, cases = m.assuring_size(counts, name), _cases(counts, name)
    if term.level == 1:
        return (
            f"No number of cases can assure 100%: no error in {cases} assures a {name} of {bound}, with 95% confidence."
        )
    chance = percent(m.shortfall_chance(max(size, 1), term.level), 0)
    return f"With {cases}, a cutoff that only just meets this {name} falls short in new patients {chance} of the time."


def assurance_notes(counts: m.Counts, found: GoalResult) -> list[Note]:
    """Why a target may not hold again, and what the assured rule does about it."""
    why, safer = (
        " ".join(_hedge(counts, each) for each in found.targets if each.term.name in m.TARGETS),
        found.assurance,
    )
    if not safer:
        return [Note(why)] if why and found.status not in ("unmet", "too few") else []
    sure = [term for term in safer.goal.terms if term.name != term.target]
    if safer.status == "too few":
        return [Note(f"{why} {needs(counts, dict(safer.needed))}", "caution")]
    if safer.status == "unmet":
        return [Note(f"{why} No rule assures the {_name(sure[0])} and still meets the other target.", "caution")]
    claim = "each target with 95% confidence, and both at once with 90%"
    if len(sure) == 1:
        others = "".join(f"; its {_name(term)} is not assured" for term in safer.goal.terms if term not in sure)
        claim = f"the {_name(sure[0])} with 95% confidence{others}"
    return [Note(f"{why} The safer rule leaves room to meet {claim}.")]
