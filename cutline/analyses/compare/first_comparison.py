"""The scores to set side by side, until the user has chosen some."""

from contextlib import suppress

from cutline import metrics as m
from cutline.analyses.markers.ranking_numbers import ranking, with_picked
from cutline.study import Study
from cutline.study.usable_markers import likely_markers, marker_readings, usable_markers, with_first_that_works


def with_comparison(study: Study) -> Study:
    """The study with scores to compare: those that the user chose, or else the current score and a rival.

    The rival is the strongest other marker if these cases' ranking has been shown. If it has not, the choice must not
    give it away, and the rival is the first other marker in the table.
    """
    if study.analysis.compared:
        return study
    with suppress(m.InputError):
        return _with_rival(study)
    return study.changed(compared=(study.score.column,))


def _with_rival(study: Study) -> Study:
    analysis = study.analysis
    if any(shown.leaders and shown.scope == analysis.scope for shown in analysis.record.rankings):
        ranked = study.result_of(ranking)
        rivals = [marker.score for marker in (*ranked.believed, *ranked.ranking)]
        return _against_first(study, rivals, are_ranked=True)

    with suppress(m.InputError):
        return _against_first(study, [*likely_markers(study), *analysis.derived])
    ordered = _with_words_ordered(study)
    return _against_first(ordered, [score.column for score in ordered.analysis.scores])


def _with_words_ordered(study: Study) -> Study:
    """The study with an order for each column of two words, such as No and Yes."""
    for score in usable_markers(study, study.analysis.selection, marker_readings(study)).scores:
        if score.order and score.column != study.score.column:
            study = study.with_score(score)
    return study


def _against_first(study: Study, rivals: list[str], are_ranked: bool = False) -> Study:
    """The study with its current score set against the first of these that shares cases with it."""
    current = study.score.column

    def against(rival: str) -> Study:
        is_new = all(score.column != rival for score in study.analysis.scores)
        with_rival = with_picked(study, [rival]) if are_ranked and is_new else study
        compared = with_rival.changed(compared=(current, rival))
        compared.paired()
        return compared

    return with_first_that_works([rival for rival in rivals if rival != current], against)
