"""What an assay's imprecision does to the calls."""

from dataclasses import dataclass

from cutline import metrics as m
from cutline.study import Study


@dataclass(frozen=True)
class GreyZone(m.Repeat):
    assay: m.Imprecision


def grey_zone(study: Study) -> GreyZone:
    if not (assay := study.standing.imprecision):
        raise m.InputError("This rule was not made from an assay's imprecision.")
    return GreyZone(**vars(study.recall(m.on_repeat, study.counts, assay)), assay=assay)
