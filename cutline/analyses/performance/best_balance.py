"""Youden's cutoff, where it deserves to be called the best balance."""

from cutline import metrics as m
from cutline.study import Study

from .separation import runs_backwards


def best_balance(study: Study) -> m.Thresholds | None:
    """Youden's cutoff of the study's score.

    None if it does no better than chance, if the score runs backwards, or if a yes-or-no test leaves nothing to choose.
    """
    if study.counts.is_yes_or_no or runs_backwards(study):
        return None
    rule = study.starting_rule
    return rule if scaled_youden(study.counts.matrix(rule)) > 0 else None


def scaled_youden(matrix: m.Matrix) -> float:
    """Youden's index of a matrix with no equivocal cases, times the sizes of its two classes."""
    return matrix.tp * matrix.tn - matrix.fp * matrix.fn
