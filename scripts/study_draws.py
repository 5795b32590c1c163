"""Ways to draw a synthetic study from a population, for `scripts.coverage`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutline import metrics as m

DESIGNS = {
    "plain": (),
    "weights": ("weights",),
    "patients": ("patients",),
    "16 rows": ("16 rows",),
    "follow-up": ("follow-up",),
    "all": ("weights", "patients", "follow-up"),
}
Sampler = Callable[[m.Flags], m.Sample]


@dataclass(frozen=True, eq=False)
class Drawing:
    """`weights`: a case is up to four times as likely to be drawn by chance, and four times more with the event or,
    `by_score`, with a high score. `patients`: each has 3 rows on average, of which a third are copies of the first and
    a half are near it in class and score. `16 rows`: each patient has so many, of one class and with scores of which a
    quarter are near the first. `follow-up`: half are lost by the horizon, and there is a competing event.
    """

    event: m.Flags
    score: m.Floats
    parts: tuple[str, ...]
    by_score: bool
    rng: np.random.Generator

    @cached_property
    def chances(self) -> m.Floats:
        favoured = self.score > np.quantile(self.score, 0.7) if self.by_score else self.event
        chances = (
            (1 + 3 * favoured) * self.rng.uniform(1, 4, len(favoured))
            if "weights" in self.parts
            else 1 + 0 * self.score
        )
        return np.asarray(chances / chances.sum())

    @cached_property
    def _ranked(self) -> tuple[m.Ints, m.Ints]:
        order = np.lexsort((self.rng.random(len(self.score)), self.score, self.event))
        return order, np.argsort(order)

    def _of_one_class(self, firsts: m.Ints) -> m.Ints:
        order, ranks = self._ranked
        non_events = int((~self.event).sum())
        start = np.where(self.event[firsts], non_events, 0)
        size = np.where(self.event[firsts], len(order) - non_events, non_events)
        reach = np.where(self.rng.random(len(firsts)) < 0.25, 0.02, 10) * size
        moved = ranks[firsts] - start + self.rng.normal(0, reach).round().astype(int)
        return np.asarray(order[start + moved % size])

    def draw(self, events: int, prevalence: float) -> tuple[m.Ints, Sampler]:
        """The rows of a study in which about this many patients are seen to have the event, and its design."""
        rng, everyone, followed = self.rng, len(self.event), "follow-up" in self.parts
        size = round(
            events
            / (self.chances[self.event].sum() if "weights" in self.parts else prevalence)
            / (0.72 if followed else 1)
        )
        rows = (
            rng.choice(everyone, size, p=self.chances) if "weights" in self.parts else rng.integers(everyone, size=size)
        )
        weights, patients = 1 / self.chances[rows], np.arange(size)
        if "patients" in self.parts:
            patients, (order, ranks) = np.repeat(patients, rng.geometric(1 / 3, size)), self._ranked
            reach = rng.choice([0, 0.2 * self.event.sum(), everyone], len(patients), p=[1 / 3, 1 / 2, 1 / 6])
            reach[np.diff(patients, prepend=-1) > 0] = 0
            rows = order[(ranks[rows[patients]] + rng.normal(0, reach).round().astype(int)) % everyone]
        if "16 rows" in self.parts:
            patients = np.repeat(patients, 16)
            rows = self._of_one_class(rows[patients])
        ending, loss, rival = (
            rng.random(size)[patients],
            rng.exponential(1.44, size)[patients],
            rng.random(size)[patients] < 0.1,
        )

        def sample(event: m.Flags) -> m.Sample:
            ended = (event | rival) & (ending <= loss) if followed else event
            return m.Sample.of(
                event & ended,
                weights=weights[patients] if "weights" in self.parts else None,
                patients=patients if len(patients) > size else None,
                time=np.where(ended, ending, loss) if followed else None,
                horizon=1 if followed else None,
                competing=ended if followed else None,
            )

        return rows, sample
