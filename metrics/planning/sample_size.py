"""A plan's power or precision at any size, and the size that it needs."""

from bisect import bisect_left
from collections.abc import Callable

from ..errors import InputError
from ..measures.estimate import Estimate, share
from ..measures.mcnemar import mcnemar
from .area_power import area_power, expected_interval
from .plan import Plan
from .share_power import joint_share_power, share_power, share_targets

MOST_PATIENTS = 1_000_000
_TEETH_CHECKED = 3
_MOST_SIZES_CHECKED = 500


def planned_power(plan: Plan, patients: int) -> float:
    """The chance that a study of this size shows all that the plan asks."""
    group_size = _group_size(plan, patients)
    if plan.auc:
        power_in_group = area_power(plan, group_size)
    else:
        power_in_group = joint_share_power(group_size, share_targets(plan))
    return power_in_group**plan.groups


def planned_powers(plan: Plan, patients: int) -> dict[str, float]:
    """For each target on its own, by its name, the chance that a study of this size clears it in every group."""
    if plan.auc:
        return {_area_key(plan): planned_power(plan, patients)}
    group_size = _group_size(plan, patients)
    return {name: share_power(group_size, target) ** plan.groups for name, target in share_targets(plan).items()}


def planned_intervals(plan: Plan, patients: int) -> dict[str, Estimate]:
    """One group's intervals in a study of this size that finds just what is expected, its number of events included."""
    group_size = _group_size(plan, patients)
    events = group_size * plan.prevalence
    non_events = group_size * (1 - plan.prevalence)
    if plan.auc:
        return {_area_key(plan): expected_interval(plan, max(events, 1), max(non_events, 1))}
    if plan.other_sensitivity:
        both, only_this, only_other, neither = [max(0.0, events * cell) for cell in plan.found_by]
        return {"sensitivity_difference": mcnemar(both, only_this, only_other, neither).difference}
    intervals = {}
    if plan.sensitivity:
        answered_events = events * plan.answered.events
        intervals["sensitivity"] = share(plan.sensitivity * answered_events, answered_events)
    if plan.specificity:
        answered_non_events = non_events * plan.answered.non_events
        intervals["specificity"] = share(plan.specificity * answered_non_events, answered_non_events)
    return intervals


def planned_half_widths(plan: Plan, patients: int) -> dict[str, float]:
    """Half the width of each of the `planned_intervals`."""
    intervals = planned_intervals(plan, patients)
    return {name: ((interval.high or 0) - (interval.low or 0)) / 2 for name, interval in intervals.items()}


def patients_needed(plan: Plan) -> int:
    """The size from which the plan's goal is met, and stays met.

    >>> patients_needed(Plan(prevalence=0.1, sensitivity=0.9, half_width=0.05))
    1410
    """
    if plan.half_width:
        return _size_for_precision(plan, plan.half_width)
    return _size_for_power(plan)


def _size_for_precision(plan: Plan, half_width: float) -> int:
    return _next_size_that(lambda patients: max(planned_half_widths(plan, patients).values()) <= half_width)


def _size_for_power(plan: Plan) -> int:
    """Exact power rises like a saw, so the search goes on until the power has held for several teeth."""

    def has_power(patients: int) -> bool:
        return planned_power(plan, patients) >= plan.power

    size = _next_size_that(has_power)
    teeth = [target.tooth(_group_size(plan, size)) for target in share_targets(plan).values()]
    stretch = int(_TEETH_CHECKED * plan.groups * max(teeth, default=0))
    stretch = min(stretch, 2 * size + 50)
    step = 1 + stretch // _MOST_SIZES_CHECKED
    while True:
        larger_sizes = range(size + stretch, size, -step)
        last_dip = next((patients for patients in larger_sizes if not has_power(patients)), None)
        if last_dip is None:
            return size
        size = _next_size_that(has_power, too_few=last_dip)


def _next_size_that(suffices: Callable[[int], bool], too_few: int = 1) -> int:
    """A size past `too_few` that suffices, where the one before it does not: by doubling steps, and then bisection."""
    step = 1
    while too_few < MOST_PATIENTS:
        size = min(too_few + step, MOST_PATIENTS)
        if suffices(size):
            return bisect_left(range(size), True, lo=too_few + 1, key=suffices)
        too_few = size
        step *= 2
    raise InputError(
        f"This would take over {MOST_PATIENTS:,} patients. Leave more room between what you expect and what "
        "you must show, accept a wider interval, or enrol where the event is more common."
    )


def _group_size(plan: Plan, patients: int) -> int:
    return max(1, int(patients // plan.groups))


def _area_key(plan: Plan) -> str:
    return "auc_difference" if plan.other_auc else "auc"
