"""Long times with no score, in which a patient may not have been on the ward at all."""

from dataclasses import replace

import numpy as np

from cutline.cells.moments import DAY
from cutline.cells.questions import Answer, Question
from cutline.metrics import Floats, gaps_over
from cutline.tables.reshaping import TimedRows
from cutline.tables.shape import Shape
from cutline.words import counted, whole

_SHORTEST_LONG_GAP = 3 * DAY
_USUAL_GAPS_IN_A_LONG_ONE = 10
_TOLERATED_SHARE_OF_TIME = 0.02
_SCORES_SAMPLED = 100_000
_MOST_ROWS_LISTED = 5


def with_gaps_settled(timed: TimedRows, event_times: Floats, shape: Shape) -> tuple[TimedRows, tuple[str, ...]]:
    """The rows with their events, and any sentence for the methods. If long gaps matter, the shape must say how."""
    timed = replace(timed, event_times=event_times)
    if shape.long_gaps == "on-ward":
        return timed, ()
    longest = _longest_short_gap(timed)
    scored = np.flatnonzero(np.diff(timed.bounds))
    last_places = timed.bounds[scored + 1] - 1
    is_late = event_times[scored] - timed.times[last_places] > longest
    days = f"{whole(longest / DAY)} days"
    if shape.long_gaps == "away":
        in_stay = event_times.copy()
        in_stay[scored[is_late]] = np.nan
        step = (
            f"A time of over {days} with no score was not counted as at risk, and nor was an event that ended one "
            f"({counted(int(is_late.sum()), 'event')})."
        )
        return replace(timed, event_times=in_stay, longest_gap=longest), (step,)

    places, lengths = gaps_over(longest, timed.times, timed.bounds)
    all_time = (timed.times[last_places] - timed.times[timed.bounds[scored]]).sum()
    if not is_late.any() and lengths.sum() <= _TOLERATED_SHARE_OF_TIME * all_time:
        return timed, ()
    found = []
    for what, before in (("event", last_places[is_late]), ("score", places)):
        if len(before):
            rows = timed.table.rows_listed(np.sort(timed.rows[before]), _MOST_ROWS_LISTED)
            found.append(f"{counted(len(before), f'{what} comes', f'{what}s come')} that long after row {rows}")
    raise Question(
        f"Some stays have no score for over {days}: {', and '.join(found)}. Look for a mistyped date, a code for no "
        f"event, or a patient's several stays under one “{shape.patients_in}”. If the times are right, were the "
        "patients on the ward?",
        Answer("No: count neither that time, nor an event at its end", long_gaps="away"),
        Answer("Yes: count both", long_gaps="on-ward"),
    )


def _longest_short_gap(timed: TimedRows) -> float:
    """The longest time between scores, in whole days, that is nothing unusual in these stays."""
    _, gaps = gaps_over(0, timed.times[:_SCORES_SAMPLED], timed.bounds)
    usual = np.median(gaps) if len(gaps) else 0
    return float(max(_SHORTEST_LONG_GAP, np.ceil(_USUAL_GAPS_IN_A_LONG_ONE * usual / DAY) * DAY))
