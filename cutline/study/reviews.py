"""The totals that an analysis keeps of each period's data, so that a later period can be held against them."""

import datetime
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.filters import Filter
from cutline.cells.dates import read_days
from cutline.cells.quantities import typed_number

from .analysis import Analysis
from .record import Review, Scope
from .study_cases import StudyCases

_OF_THE_RULE = ("called_positive", "sensitivity", "specificity", "ppv")


def review_of(study: StudyCases, name: str = "") -> Review:
    """Today's review of the period's cases. With no `name`, it goes by their dates or else their file."""
    counts, days = period_cases(study)
    first, last = np.array([days.min(), days.max()], "datetime64[D]").tolist() if len(days) else (None, None)
    months = " to ".join(dict.fromkeys(f"{day:%b %Y}" for day in (first, last) if day))
    return Review(
        name=name or _name_given_before(study.analysis) or months or study.analysis.source.title,
        day=datetime.date.today().isoformat(),
        scope=study.analysis.scope,
        rule=study.score_rule.unnamed,
        fit=study.fit_of(study.score.column).digest,
        totals=study.cached(m.period_totals, counts, study.rule, study.cases.risk_scale),
        last_date=last.isoformat() if last else "",
    )


def _name_given_before(analysis: Analysis) -> str:
    names = [review.name for review in analysis.record.reviews if review.scope == analysis.scope]
    return names[-1] if names else ""


def reviewed_until(study: StudyCases) -> str:
    """The date of the last case of the earlier periods; empty if none was dated."""
    return max((review.last_date for review in study.result_of(earlier_reviews)), default="")


def period_cases(study: StudyCases) -> tuple[m.Counts, m.Ints]:
    """The counts of this period's cases, and the days of those that are dated.

    A file that only grows still has the cases of the earlier periods. This period is then those that are dated later.
    """
    column = without_dates(study.analysis).date
    if column:
        with suppress(m.InputError):
            return study.cached(_cases_since, study.cases, column, reviewed_until(study))
    return study.counts, np.empty(0, np.int64)


def _cases_since(cases: Cases, column: str, until: str) -> tuple[m.Counts, m.Ints]:
    days = read_days(cases.table, column, cases.conventions.date_order)
    dated = cases.used & ~np.isnan(days)
    later = dated & (days > np.datetime64(until).astype(np.int64)) if until else dated
    if later.any() and (dated & ~later).any():
        return cases.counts_in(later), days[later].astype(np.int64)
    return cases.counts, days[dated].astype(np.int64)


def without_dates(analysis: Analysis) -> Analysis:
    """The analysis with no range of dates in its subset. That range's column then dates the cases, if none did."""
    where = analysis.selection.where
    ranges = [condition for condition in where if _is_range_of_dates(condition)]
    if not ranges:
        return analysis
    selection = replace(analysis.selection, where=tuple(condition for condition in where if condition not in ranges))
    return replace(analysis, selection=selection, date=analysis.date or ranges[0].column)


def earlier_reviews(study: StudyCases) -> tuple[Review, ...]:
    """One review of each earlier period that asked the same of the same kind of patients, oldest first.

    It is the period's last under the present rule, or else its last of all. Then it keeps only the totals that do not
    depend on the rule.
    """
    analysis = study.analysis
    periods: list[list[Review]] = []
    for review in analysis.record.reviews:
        if not _asks_the_same(review.scope, analysis.scope) or _is_one_period(analysis, review.scope, analysis.scope):
            continue
        own = next((period for period in periods if _is_one_period(analysis, period[-1].scope, review.scope)), None)
        if own is None:
            periods.append([review])
        elif own[-1].scope.data == review.scope.data:
            own.append(review)
        else:  # a corrected file
            own[:] = [review]
    return tuple(_for_present_rule(study, period) for period in periods)


def _for_present_rule(study: StudyCases, period: list[Review]) -> Review:
    rule = study.score_rule.unnamed
    fit = study.fit_of(rule.column).digest
    of_score = [review for review in period if review.rule.shares_axis(rule) and review.fit == fit]
    of_rule = [review for review in of_score if review.rule == rule]
    if of_rule:
        return of_rule[-1]
    review = (of_score or period)[-1]
    shares = tuple(total for total in review.totals.shares if total.key not in _OF_THE_RULE)
    return replace(review, totals=replace(review.totals, shares=shares, fits=review.totals.fits if of_score else ()))


def _is_range_of_dates(condition: Filter) -> bool:
    return condition.sign != "=" and all(typed_number(value) is None for value in condition.values)


def _dates(scope: Scope) -> set[Filter]:
    return set(filter(_is_range_of_dates, scope.where))


def _asks_the_same(first: Scope, second: Scope) -> bool:
    """Whether two sets of cases have the same outcome and subset, whatever their dates."""

    def question(scope: Scope) -> tuple[object, ...]:
        subset = {
            (condition.column, condition.sign, condition.values) for condition in set(scope.where) - _dates(scope)
        }
        return scope.outcome, scope.split, scope.horizon, scope.per_patient, subset

    return question(first) == question(second)


def _is_one_period(analysis: Analysis, first: Scope, second: Scope) -> bool:
    """Whether two sets of cases have the same dates, in one file or in two that are said to hold the same patients."""
    is_same_range = {(one.sign, one.values) for one in _dates(first)} == {
        (one.sign, one.values) for one in _dates(second)
    }
    return is_same_range and analysis.record.kinship(first.data, second.data) is True
