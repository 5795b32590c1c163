"""One walk along a run of timed scores gives its alerts at every cutoff.

Firing at each positive score that the snooze allows gives as many alerts as any choice of positive scores that are so
far apart. A run's k-th *level* is the highest cutoff at which it has k alerts. After one more score, that level is the
higher of what it was, and of the lesser of this score and level k - 1 as it stood a snooze ago. The work is therefore
a run's scores times its most alerts. Runs walk side by side, on ranks of two bytes, of which a processor takes many at
once.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..progress import report_progress

MOST_SCORES_IN_A_STAY = 60_000  # whose ranks fit in two bytes

_UNREACHED = 0  # the rank of a level that no cutoff reaches
_ALWAYS = 65_535  # the rank of level 0, which every cutoff reaches
_LEVELS_AT_ONCE = 128_000  # so many stay in the processor's cache
_MOST_SCORES_AT_ONCE = 600_000
_MOST_LEVELS_REMEMBERED = 16_000_000

Ranks = NDArray[np.uint16]


@dataclass(frozen=True, eq=False, repr=False)
class Walk:
    """Some `runs` of scores, longest first, each with levels 1 to `width`.

    Attributes:
        lags: For each score, how many of those just before it would silence it if they fired.
        depth: How many of the latest steps must be remembered.
    """

    scores: Floats
    lags: Ints
    runs: Ints
    starts: Ints
    lengths: Ints
    width: int
    depth: int

    def final_levels(self) -> tuple[Ints, Floats]:
        """The run of each level that is reached by its end, and those levels."""
        ranks, by_rank = self._ranked()
        final = np.empty((len(self.runs), self.width), np.uint16)
        for _, after, going_on in self._steps(ranks):
            final[going_on : len(after)] = after[going_on:, 1:]
        places, ordinals = np.nonzero(final)
        return self.runs[places], by_rank[places, final[places, ordinals]]

    def first_alerts(self, first_steps: Ints) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
        """Each run's first alert from one of its steps on: runs, steps, and the cutoffs over a low and up to a high.

        At the cutoffs that give k - 1 alerts before then, it comes at the step in which level k passes the cutoff.
        """
        report_progress()
        ranks, by_rank = self._ranked()
        ceilings = np.zeros((len(self.runs), self.width), np.uint16)
        for step, (before, after, _) in enumerate(self._steps(ranks)):
            counting = np.flatnonzero(first_steps[: len(before)] <= step)
            if not len(counting):
                continue
            beginning = counting[first_steps[counting] == step]
            ceilings[beginning] = before[beginning, :-1]
            lows = before[counting, 1:]
            highs = np.minimum(after[counting, 1:], ceilings[counting])
            has_risen = highs > lows
            places = counting[np.nonzero(has_risen)[0]]
            steps = np.full(len(places), step)
            yield self.runs[places], steps, by_rank[places, lows[has_risen]], by_rank[places, highs[has_risen]]

    def _ranked(self) -> tuple[Ranks, Floats]:
        """Each score's rank in its run, from 1, and the score that has each rank. A short run repeats its last."""
        size = len(self.runs)
        steps = np.arange(self.lengths[0])
        scores = self.scores[self.starts[:, None] + np.minimum(steps, self.lengths[:, None] - 1)]
        order = scores.argsort(axis=1)
        ranks = np.empty(scores.shape, np.uint16)
        np.put_along_axis(ranks, order, (steps + 1).astype(np.uint16), axis=1)
        return ranks, np.c_[np.full(size, -math.inf), np.take_along_axis(scores, order, axis=1)]

    def _steps(self, ranks: Ranks) -> Iterator[tuple[Ranks, Ranks, int]]:
        """The levels from 0, before and after each step, of the runs that take it; and how many of these go on."""
        size = len(self.runs)
        memory = np.full((self.depth, size, self.width + 1), _UNREACHED, np.uint16)
        memory[:, :, 0] = _ALWAYS
        rows = memory.reshape(-1, self.width + 1)
        own_rows = np.arange(size)
        sizes = (size - self.lengths[::-1].searchsorted(np.arange(self.lengths[0] + 1), "right")).tolist()
        for step, walking in enumerate(sizes[:-1]):
            slots = (step - self.lags[self.starts[:walking] + step]) % self.depth
            a_snooze_ago = rows.take(slots * size + own_rows[:walking], axis=0)
            np.minimum(a_snooze_ago, ranks[:walking, step, None], out=a_snooze_ago)
            before = memory[step % self.depth, :walking]
            after = memory[(step + 1) % self.depth, :walking]
            # Shifting the flat arrays by one sets level k - 1 beside level k.
            np.maximum(before.ravel()[1:], a_snooze_ago.ravel()[:-1], out=after.ravel()[1:])
            yield before, after, sizes[step + 1]


def walks_along(scores: Floats, lags: Ints, starts: Ints, ends: Ints, widths: Ints) -> list[Walk]:
    """Runs of scores in batches of a similar length. The runs are in order and hold all the scores; none is empty."""
    if not len(starts):
        return []
    lengths = ends - starts
    depths = np.maximum.reduceat(lags, starts) + 2
    waiting = np.argsort(-lengths)
    walks = []
    while len(waiting):
        longest = waiting[0]
        runs = waiting[: min(_MOST_SCORES_AT_ONCE // lengths[longest], _LEVELS_AT_ONCE // (widths[longest] + 1))]
        width = int(widths[runs].max())
        depth = int(depths[runs].max())
        room = min(_LEVELS_AT_ONCE, _MOST_LEVELS_REMEMBERED // depth)
        runs = runs[: max(1, room // (width + 1))]
        walks.append(Walk(scores, lags, runs, starts[runs], lengths[runs], width, depth))
        waiting = waiting[len(runs) :]
    return walks
