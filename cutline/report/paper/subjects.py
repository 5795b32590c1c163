"""What a paper is about: its kind of study, its sets of cases, and each score's results in them."""

from dataclasses import dataclass

from cutline import metrics as m
from cutline.analyses.catalogue import included
from cutline.analyses.compare.comparison_numbers import ScorePair
from cutline.analyses.compare.comparison_views import areas_view
from cutline.analyses.decide.decision import has_two_results
from cutline.analyses.performance.performance_numbers import AtRule
from cutline.analyses.performance.performance_views import performance_view
from cutline.cases.cases import Cases
from cutline.study import Study


def is_model(study: Study) -> bool:
    """Whether the score is a model's prediction, and not a test's result."""
    return bool(study.cases.risk_scale or study.alerts) and not study.analysis.comparator


def has_no_curve(study: Study) -> bool:
    """Whether the paper is of one test with two results, whose ROC curve says nothing more."""
    return has_two_results(study.development) and areas_view not in included(study)


def sides_of(study: Study) -> list[Study]:
    """The sets of cases that a study `as_reported` has results for, with any validation cases first."""
    return [study.in_validation, study.development] if study.overlaid else [study]


def leading_side(study: Study) -> Study:
    """The side that a study `as_reported` leads with: its validation cases over the others, if it has judged them."""
    return study.in_both if study.overlaid else study


def in_set(study: Study) -> str:
    """The words that say which set of cases a result is of, as in " in the validation set". Empty if there is one."""
    return f" in the {study.whose_cases} set" if study.whose_cases else ""


def case_noun(study: Study) -> str:
    """What a case is called. It is a record where a patient can have several."""
    if study.alerts:
        return "stay"
    return "record" if study.counts.patients < study.counts.rows else "participant"


def is_compared_in(side: Study, study: Study) -> bool:
    """Whether a study's report compares scores, and one of its sides has them all."""
    return areas_view in included(study) and not areas_view.refusal(side)


@dataclass(frozen=True)
class ScoreResult:
    """A score's `result` in some `cases` of one side. `against_first` sets the first compared score against it."""

    study: Study
    cases: Cases
    counts: m.Counts
    result: AtRule
    against_first: ScorePair | None = None


def score_results(study: Study) -> list[ScoreResult]:
    """On each side, the results of the study's own rule, and of any compared scores in the cases that have them all."""
    results = []
    for side in sides_of(study):
        own = ScoreResult(side, side.cases, side.counts, performance_view.of(side))
        compared = _compared(side) if is_compared_in(side, study) and not study.alerts else []
        if not any(_says_the_same(one, own) for one in compared):
            results.append(own)
        results += compared
    return results


def _compared(side: Study) -> list[ScoreResult]:
    comparison = areas_view.of(side)
    cases, paired = side.paired()
    first = side.analysis.compared[0]
    against_first = {pair.second: pair for pair in comparison.comparisons if pair.first == first}
    return [
        ScoreResult(side.alone.on_column(column), cases[place], paired.counts[place], result, against_first.get(column))
        for place, (column, result) in enumerate(comparison.scores.items())
    ]


def _says_the_same(one: ScoreResult, other: ScoreResult) -> bool:
    return one.study.score_rule == other.study.score_rule and one.counts.rows == other.counts.rows
