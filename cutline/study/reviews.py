"""The totals that an analysis keeps of each period's data, so that a later period can be held against them."""

import datetime
from dataclasses import replace

from cutline import metrics as m
from cutline.cases.filters import Filter

from .analysis import Analysis
from .period_marks import is_range_of_dates, mark_of, rows_after
from .record import PeriodMark, Review, Scope, TableIdentity
from .study_cases import StudyCases

_OF_THE_RULE = ("called_positive", "sensitivity", "specificity", "ppv", "caught", "alert_rate")
_FEWEST_NEW_CASES = 10  # with which a file that repeats a period is more than its correction


def review_of(study: StudyCases, name: str = "") -> Review:
    """Today's review of the period's cases. With no `name`, it goes by their dates or else their file.

    A file that only grows still has the cases of the earlier periods. This period is then those that came after them.
    """
    counts, mark = study.result_of(_this_period)
    days = [datetime.date.fromisoformat(day) for day in (mark.first_date, mark.last_date) if day]
    months = " to ".join(dict.fromkeys(f"{day:%b %Y}" for day in days))
    return Review(
        name=name or _name_given_before(study.analysis) or months or study.analysis.source.title,
        day=datetime.date.today().isoformat(),
        scope=study.analysis.scope,
        rule=study.score_rule.unnamed,
        fit=study.fit_of(study.score.column).digest,
        totals=study.cached(m.period_totals, counts, study.rule, study.cases.risk_scale),
        mark=mark,
    )


def _name_given_before(analysis: Analysis) -> str:
    names = [review.name for review in analysis.record.reviews if review.scope == analysis.scope]
    return names[-1] if names else ""


def _this_period(study: StudyCases) -> tuple[m.Counts, PeriodMark]:
    cases = study.cases
    rows = cases.used
    for review in study.result_of(earlier_reviews):
        later = rows & rows_after(study, review)
        if cases.size(later) >= _FEWEST_NEW_CASES:
            rows = later
    counts = cases.counts if rows.sum() == cases.used.sum() else cases.counts_in(rows)
    return counts, mark_of(study, rows)


def repeated_tables(study: StudyCases) -> list[TableIdentity]:
    """The tables that were reviewed, and whose dates or rows the study's table has too, as far as can be told."""
    tables = []
    for review in study.analysis.record.reviews:
        if _repeats(study, review):
            tables.append(review.scope.data)
    return list(dict.fromkeys(tables))


def _repeats(study: StudyCases, review: Review) -> bool:
    used = study.cases.used
    ends_before_it = "" < mark_of(study, used).last_date < review.mark.first_date
    return not ends_before_it and study.cases.size(used & ~rows_after(study, review)) >= _FEWEST_NEW_CASES


def earlier_reviews(study: StudyCases) -> tuple[Review, ...]:
    """One review of each earlier period that asked the same of the same kind of patients, oldest first.

    It is the period's last under the present rule, or else its last of all. Then it keeps only the totals that do not
    depend on the rule.
    """
    analysis = study.analysis
    periods: list[list[Review]] = []
    for review in analysis.record.reviews:
        if not _asks_the_same(review.scope, analysis.scope) or _has_same_cases(analysis, review.scope, analysis.scope):
            continue
        own = next((period for period in periods if _is_one_period(analysis, period[-1], review)), None)
        if own is None:
            periods.append([review])
        elif own[-1].scope.data == review.scope.data:
            own.append(review)
        else:  # a corrected file
            own[:] = [review]
    earlier = [_for_present_rule(study, period) for period in periods if _is_earlier(study, period[-1])]
    return tuple(sorted(earlier, key=lambda review: review.mark.last_date))


def _is_earlier(study: StudyCases, review: Review) -> bool:
    """Whether the study has cases after a review's. Other patients of the same dates are held against it too."""
    if not _repeats(study, review):
        return bool(rows_after(study, review).any())
    if study.cases.size(rows_after(study, review)) >= _FEWEST_NEW_CASES:
        return True
    return study.analysis.record.kinship(review.scope.data, study.analysis.source.data) is False


def _for_present_rule(study: StudyCases, period: list[Review]) -> Review:
    rule = study.score_rule.unnamed
    fit = study.fit_of(rule.column).digest
    of_score = [review for review in period if review.rule.shares_axis(rule) and review.fit == fit]
    of_rule = [review for review in of_score if review.rule == rule]
    if of_rule:
        return of_rule[-1]
    review = (of_score or period)[-1]
    shares = tuple(total for total in review.totals.shares if total.key not in _OF_THE_RULE)
    fits = tuple(total for total in review.totals.fits if of_score and total.key not in _OF_THE_RULE)
    return replace(review, totals=replace(review.totals, shares=shares, fits=fits))


def _dates(scope: Scope) -> set[Filter]:
    return set(filter(is_range_of_dates, scope.where))


def _asks_the_same(first: Scope, second: Scope) -> bool:
    """Whether two sets of cases have the same outcome and subset, whatever their dates."""

    def question(scope: Scope) -> tuple[object, ...]:
        subset = {
            (condition.column, condition.sign, condition.values) for condition in set(scope.where) - _dates(scope)
        }
        return scope.outcome, scope.split, scope.horizon, scope.per_patient, scope.alert_terms, subset

    return question(first) == question(second)


def _has_same_cases(analysis: Analysis, first: Scope, second: Scope) -> bool:
    """Whether two sets of cases have the same dates, in one file or in two that are said to hold the same patients."""
    is_same_range = {(one.sign, one.values) for one in _dates(first)} == {
        (one.sign, one.values) for one in _dates(second)
    }
    return is_same_range and analysis.record.kinship(first.data, second.data) is True


def _is_one_period(analysis: Analysis, first: Review, second: Review) -> bool:
    """Whether two reviews are of the same cases. Their dates or scores show that, unless the user denies it."""
    if _has_same_cases(analysis, first.scope, second.scope):
        return True
    if analysis.record.kinship(first.scope.data, second.scope.data) is False:
        return False
    one, other = first.mark, second.mark
    if one.last_date and other.last_date:
        return max(one.first_date, other.first_date) < min(one.last_date, other.last_date)
    return bool(one.digest) and one.digest == other.digest
