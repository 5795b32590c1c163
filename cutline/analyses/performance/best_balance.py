"""Youden's cutoff, where it deserves to be called the best balance."""

from cutline import metrics as m
from cutline.study import Study


def best_balance(study: Study) -> m.Thresholds | None:
    """Youden's cutoff of the study's score. None if it does no better than chance, or if the score runs backwards."""
    rule = study.counts.starting_rule
    matrix = study.counts.matrix(rule)
    beats_chance = matrix.tp * matrix.tn > matrix.fp * matrix.fn
    is_backwards = (study.areas.auc.high or 0) < m.CHANCE_AREA
    return rule if beats_chance and not is_backwards else None
