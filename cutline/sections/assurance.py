"""What the cases can promise of a goal's targets in new patients, and what they cannot."""

from cutline import metrics as m
from cutline.study import Study
from cutline.study.analysis import Entry
from cutline.words import counted, percent

from .blocks import Note

_CLASSES = {"sensitivity": "event", "specificity": "non-event"}


def _size(counts: m.Counts, name: str) -> int:
    return counts.events if name == "sensitivity" else counts.non_events


def _name(term: m.Term) -> str:
    return term.target if term.target in _CLASSES else term.target.upper()


def needs(counts: m.Counts, choice: m.Choice) -> str:
    return " ".join(
        f"To assure this {name} with 95% confidence takes at least {needed:,} {_CLASSES[name]}s; these data have "
        f"{_size(counts, name):,}."
        for name, needed in choice.needed
    )


def _hedge(counts: m.Counts, verdict: m.Verdict) -> str:
    """Why a target that is met here may not be met again."""
    term, name, bound = verdict.term, _name(verdict.term), percent(verdict.bound)
    if name not in _CLASSES:
        return f"The {name} may be lower in new patients: its one-sided 95% lower bound here is {bound}."
    size = _size(counts, name)
    cases = counted(size, _CLASSES[name])
    if term.level == 1:
        return (
            f"No number of cases can assure 100%: no error in {cases} assures a {name} of {bound}, with 95% confidence."
        )
    chance = percent(m.shortfall_chance(size, term.level), 0)
    return f"With {cases}, a cutoff that only just meets this {name} falls short in new patients {chance} of the time."


def assured(study: Study, choice: m.Choice) -> tuple[list[tuple[str, Entry]], list[Note]]:
    """Beside a rule that meets its targets here, the one that meets with confidence those that can be assured."""
    if choice.status in ("unmet", "too few"):
        return [], []
    verdicts = choice.goal.verdicts(study.counts.matrix(choice.rule), study.analysis.prevalence)
    terms = [term for term in choice.goal.terms if term.target in m.TARGETS]
    why = " ".join(_hedge(study.counts, verdict) for verdict in verdicts if verdict.term.name in m.TARGETS)
    sure = [term for term in terms if term.target in _CLASSES and term.level < 1]
    if not any(term.name in _CLASSES for term in sure):
        return [], [Note(why)] if why else []
    goal = ",".join(f"{'assured-' * (term in sure)}{term.target}={term.level!r}" for term in terms)
    safer = study.choice(goal)
    if safer.status == "too few":
        return [], [Note(f"{why} {needs(study.counts, safer)}", "caution")]
    if safer.status == "unmet":
        return [], [Note(f"{why} No rule assures the {_name(sure[0])} and still meets the other target.", "caution")]
    claim = "each target with 95% confidence, and both at once with 90%"
    if len(sure) == 1:
        others = "".join(f"; its {_name(term)} is not assured" for term in terms if term not in sure)
        claim = f"the {_name(sure[0])} with 95% confidence{others}"
    label = f"Assured {_name(sure[0])}" if len(sure) < len(terms) else "Assured (95% confidence)"
    label += ", no cap" * (len(terms) < len(verdicts))
    return [(label, study.entry_for(safer, goal))], [Note(f"{why} The assured rule leaves room to meet {claim}.")]
