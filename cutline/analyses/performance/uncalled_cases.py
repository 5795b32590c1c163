"""The cases that a rule cannot call, because they lack a group or a second result."""

import math
from dataclasses import dataclass
from typing import Self

from cutline import metrics as m
from cutline.document.blocks import Note
from cutline.words import Vocabulary, whole


@dataclass(frozen=True)
class ClassTotals:
    """The events and the non-events among some cases."""

    events: m.Amount
    non_events: m.Amount

    @classmethod
    def among(cls, sample: m.Sample, rows: m.Flags) -> Self:
        """The weighted totals of these rows of a sample."""
        return cls(
            events=sample.weights[rows & sample.event].sum().item(),
            non_events=sample.weights[rows & ~sample.event].sum().item(),
        )

    @property
    def total(self) -> m.Amount:
        """The cases of both classes."""
        return self.events + self.non_events


def counted_cases(size: float) -> str:
    """A weighted count with its noun, as in "1 case" or "27 cases"."""
    return "1 case" if whole(size) == "1" else f"{whole(size)} cases"


def without_group(counts: m.Counts, rule: m.Rule) -> ClassTotals:
    """The cases that are in none of the groups of a rule which reads other columns."""
    rows = counts.rows_behind(rule)
    return ClassTotals.among(rows.sample, rule.classify(rows.readings).lacks_group)


def uncalled(counts: m.Counts, rule: m.Rule) -> m.Amount:
    """How many cases a rule cannot call. Its matrix has them as equivocal, and a target counts them as wrong."""
    return counts.matrix(rule).equivocal - counts.judged(rule).equivocal


def uncalled_cautions(vocabulary: Vocabulary, counts: m.Counts, rule: m.Rule) -> list[Note]:
    """A caution if the rule cannot call some of these cases, and otherwise nothing."""
    size = uncalled(counts, rule)
    if not size:
        return []
    reasons = []
    ungrouped = without_group(counts, rule).total
    if rule.by_group and ungrouped:
        reasons.append(f"“{rule.by_group.groups.column}” is missing or has no cutoff of its own")
    if rule.then and not math.isclose(size, ungrouped):
        reasons.append(f"“{rule.then.test.column}” is missing and no similar case has it")
    text = (
        f"No call for {counted_cases(size)}, because {', or because '.join(reasons)}. They count as equivocal, and as "
        f"{vocabulary.phrases.wrong} when a target is checked."
    )
    return [Note(text, "caution")]
