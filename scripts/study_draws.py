"""Ways to draw a synthetic study from a population, for `scripts.coverage`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m

# Gives a drawn study's sample, for one set of its rows' outcomes.
Sampler = Callable[[m.Flags], m.Sample]
_EVENTS_SEEN_WITH_FOLLOW_UP = 0.72  # the others are lost first
_MEAN_TIME_TO_LOSS = 1.44  # so that half are lost by the horizon, which is 1
_COMPETING_RISK = 0.1


@dataclass(frozen=True)
class Complications:
    """What sets a study apart from a simple random sample.

    Attributes:
        weights: A case is up to four times as likely to be drawn by chance, and four times more with the event, or
            else with a high score.
        few_rows_each: A patient has 3 rows on average, of which a third are copies of the first and a half are near
            it in class and score.
        sixteen_rows_each: A patient has 16 rows of one class, with scores of which a quarter are near the first.
        follow_up: Half are lost by the horizon, and there is a competing event.
    """

    weights: bool = False
    few_rows_each: bool = False
    sixteen_rows_each: bool = False
    follow_up: bool = False


DESIGNS = {
    "plain": Complications(),
    "weights": Complications(weights=True),
    "patients": Complications(few_rows_each=True),
    "16 rows": Complications(sixteen_rows_each=True),
    "follow-up": Complications(follow_up=True),
    "all": Complications(weights=True, few_rows_each=True, follow_up=True),
}


@dataclass(frozen=True, eq=False)
class StudyDrawer:
    """Draws studies from a population. Their weights favour the events, unless they `favour_high_scores`."""

    event: m.Flags
    score: m.Floats
    design: Complications
    favour_high_scores: bool
    rng: np.random.Generator

    @m.cached_property
    def _chances(self) -> m.Floats:
        """Each case's chance of being the one drawn, in a weighted study."""
        is_favoured = self.score > np.quantile(self.score, 0.7) if self.favour_high_scores else self.event
        chances = np.where(is_favoured, 4, 1) * self.rng.uniform(1, 4, len(is_favoured))
        return np.asarray(chances / chances.sum())

    @m.cached_property
    def _order(self) -> m.Ints:
        """The population's rows by class and then by score, with ties in a random order."""
        return np.lexsort((self.rng.random(len(self.score)), self.score, self.event))

    @m.cached_property
    def _ranks(self) -> m.Ints:
        """Each row's place in `_order`."""
        return np.argsort(self._order)

    def _first_rows(self, events: int, prevalence: float) -> m.Ints:
        """A row for each of as many patients as it takes to see about so many events."""
        expected = events / (self._chances[self.event].sum() if self.design.weights else prevalence)
        if self.design.follow_up:
            expected /= _EVENTS_SEEN_WITH_FOLLOW_UP
        if self.design.weights:
            return self.rng.choice(len(self.event), round(expected), p=self._chances)
        return self.rng.integers(len(self.event), size=round(expected))

    def _rows_like(self, first_rows: m.Ints, patients: m.Ints) -> m.Ints:
        """For each of the `patients`' rows: their first row again, one near it in class and score, or any."""
        ranks = self._ranks
        everyone = len(self.event)
        reach = self.rng.choice([0, 0.2 * self.event.sum(), everyone], len(patients), p=[1 / 3, 1 / 2, 1 / 6])
        is_first = np.diff(patients, prepend=-1) > 0
        reach[is_first] = 0
        moved = ranks[first_rows[patients]] + self.rng.normal(0, reach).round().astype(int)
        return np.asarray(self._order[moved % everyone])

    def _rows_of_same_class(self, rows: m.Ints) -> m.Ints:
        """For each row, another of its class: near it in score one time in four, and else any."""
        ranks = self._ranks
        non_events = int((~self.event).sum())
        class_start = np.where(self.event[rows], non_events, 0)
        class_size = np.where(self.event[rows], len(ranks) - non_events, non_events)
        reach = np.where(self.rng.random(len(rows)) < 0.25, 0.02, 10) * class_size
        moved = ranks[rows] - class_start + self.rng.normal(0, reach).round().astype(int)
        return np.asarray(self._order[class_start + moved % class_size])

    def _sampler(self, first_rows: m.Ints, patients: m.Ints) -> Sampler:
        """Draw each patient's follow-up, and give the function that makes their sample."""
        size = len(first_rows)
        ending = self.rng.random(size)[patients]
        loss = self.rng.exponential(_MEAN_TIME_TO_LOSS, size)[patients]
        has_competing_event = self.rng.random(size)[patients] < _COMPETING_RISK
        weights = 1 / self._chances[first_rows][patients] if self.design.weights else None
        repeated_patients = patients if len(patients) > size else None

        def sample(event: m.Flags) -> m.Sample:
            if not self.design.follow_up:
                return m.Sample.of(event, weights=weights, patients=repeated_patients)
            has_ended = (event | has_competing_event) & (ending <= loss)
            return m.Sample.of(
                event & has_ended,
                weights=weights,
                patients=repeated_patients,
                time=np.where(has_ended, ending, loss),
                horizon=1,
                competing=has_ended,
            )

        return sample

    def draw(self, events: int, prevalence: float) -> tuple[m.Ints, Sampler]:
        """The rows of a study in which about this many patients are seen to have the event, and its sampler."""
        first_rows = self._first_rows(events, prevalence)
        patients = np.arange(len(first_rows))
        rows = first_rows
        if self.design.few_rows_each:
            patients = np.repeat(patients, self.rng.geometric(1 / 3, len(patients)))
            rows = self._rows_like(first_rows, patients)
        elif self.design.sixteen_rows_each:
            patients = np.repeat(patients, 16)
            rows = self._rows_of_same_class(first_rows[patients])
        return rows, self._sampler(first_rows, patients)
