"""A plan's power or precision at any size, and the size that it needs."""

from bisect import bisect_left
from collections.abc import Callable

from ..errors import InputError
from ..measures.estimate import Estimate, share
from ..measures.mcnemar import mcnemar
from . import area_power, share_power
from .plan import Plan

MOST_PATIENTS = 1_000_000
_MOST_CHECKS = 500


def _in_each_group(plan: Plan, patients: int) -> int:
    return max(1, int(patients // plan.groups))


def planned_power(plan: Plan, patients: int) -> float:
    """The chance that a study of this size shows all that the plan asks."""
    in_each = _in_each_group(plan, patients)
    power = area_power.power(plan, in_each) if plan.auc else share_power.joint_power(in_each, share_power.targets(plan))
    return power**plan.groups


def planned_powers(plan: Plan, patients: int) -> dict[str, float]:
    """The chance of each target on its own, in every group."""
    if plan.auc:
        return {_area_key(plan): planned_power(plan, patients)}
    in_each = _in_each_group(plan, patients)
    return {
        name: share_power.power(in_each, target) ** plan.groups for name, target in share_power.targets(plan).items()
    }


def planned_intervals(plan: Plan, patients: int) -> dict[str, Estimate]:
    """Those of each group in a study of this size that finds just what is expected, its number of events included."""
    in_each = _in_each_group(plan, patients)
    events, non_events = in_each * plan.prevalence, in_each * (1 - plan.prevalence)
    if plan.auc:
        return {_area_key(plan): area_power.interval(plan, max(events, 1), max(non_events, 1))}
    if plan.other_sensitivity:
        return {"sensitivity_difference": mcnemar(*(max(0.0, events * cell) for cell in plan.found_by)).difference}
    classes = {
        "sensitivity": (plan.sensitivity, events * plan.answered[0]),
        "specificity": (plan.specificity, non_events * plan.answered[1]),
    }
    return {name: share(expected * cases, cases) for name, (expected, cases) in classes.items() if expected}


def planned_half_widths(plan: Plan, patients: int) -> dict[str, float]:
    return {name: ((each.high or 0) - (each.low or 0)) / 2 for name, each in planned_intervals(plan, patients).items()}


def _area_key(plan: Plan) -> str:
    return "auc_difference" if plan.other_auc else "auc"


def patients_needed(plan: Plan) -> int:
    """The size from which the plan's goal is met, and stays met.

    >>> patients_needed(Plan(prevalence=0.1, sensitivity=0.9, half_width=0.05))
    1410
    """
    if most := plan.half_width:
        return _first(lambda patients: max(planned_half_widths(plan, patients).values()) <= most)

    def suffices(patients: int) -> bool:
        return planned_power(plan, patients) >= plan.power

    size = _first(suffices)
    # Exact power saw-tooths, so go on until it has held for several teeth.
    teeth = [target.tooth(_in_each_group(plan, size)) for target in share_power.targets(plan).values()]
    stretch = int(3 * plan.groups * max(teeth, default=0))
    stretch = min(stretch, 2 * size + 50)
    step = 1 + stretch // _MOST_CHECKS
    while dip := next((at for at in range(size + stretch, size, -step) if not suffices(at)), 0):
        size = _first(suffices, dip)
    return size


def _first(suffices: Callable[[int], bool], too_few: int = 1) -> int:
    """A size past `too_few` that suffices, where the one before it does not."""
    step = 1
    while not suffices(enough := min(too_few + step, MOST_PATIENTS)) or enough <= too_few:
        if enough == MOST_PATIENTS:
            raise InputError(
                f"This would take over {MOST_PATIENTS:,} patients. Leave more room between what you expect and what "
                "you must show, accept a wider interval, or enrol where the event is more common."
            )
        too_few, step = enough, 2 * step
    return bisect_left(range(enough), True, too_few + 1, key=suffices)
