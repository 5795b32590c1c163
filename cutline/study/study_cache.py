"""All that is kept between the changes to one study."""

from .memo import Memo
from .pairing import MOST_COMPARED
from .record import ShownRanking

_SCORES_KEPT = MOST_COMPARED + 6  # the compared scores, and room for validation cases, second tests and pins


class StudyCache:
    """What a study has worked out. Every study that comes of a change to it shares the same one.

    Attributes:
        results: What functions of cases or counts gave. They refer to their cases, so they go whenever any cases do.
        study_results: What functions of a whole study gave.
        stay_scores: Each timed score's timelines, which serve every subset, window and snooze.
        alert_sums: Their sums at a slider's stops, which go when results do.
        markers: Every usable column, read as a marker. Its ranking, in `rankings`, goes with it.
        shown: The rankings that were shown. Showing one changes no study, so each later change puts them on record.
    """

    def __init__(self) -> None:
        self.results = Memo(256)
        self.study_results = Memo(96)
        self.rosters = Memo(3)
        self.cases = Memo(_SCORES_KEPT, on_evict=self._forget_results)
        self.stay_scores = Memo(_SCORES_KEPT)
        self.alert_sums = Memo(1500)
        self.fits = Memo(_SCORES_KEPT)
        self.rankings = Memo(1)
        self.markers = Memo(1, on_evict=self.rankings.clear)
        self.shown: tuple[ShownRanking, ...] = ()

    def _forget_results(self) -> None:
        self.results.clear()
        self.alert_sums.clear()

    def note_shown(self, ranking: ShownRanking) -> None:
        """Remember that a ranking was shown."""
        if ranking not in self.shown:
            self.shown = (*self.shown, ranking)
