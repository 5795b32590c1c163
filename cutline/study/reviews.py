"""The totals that an analysis keeps of each period's data, so that a later period can be held against them."""

import datetime
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.cases.filters import Filter
from cutline.cells.dates import read_days
from cutline.cells.quantities import typed_number

from .analysis import Analysis
from .record import Review, Scope
from .study_cases import StudyCases

_OF_THE_RULE = ("called_positive", "sensitivity", "specificity", "ppv")


def review_of(study: StudyCases, name: str = "") -> Review:
    """Today's review of the study's cases under its rule. With no `name`, it goes by their dates or else their file."""
    return Review(
        name=name or _name_given_before(study.analysis) or _months_spanned(study) or study.analysis.source.title,
        day=datetime.date.today().isoformat(),
        scope=study.analysis.scope,
        rule=study.score_rule.unnamed,
        fit=study.fit_of(study.score.column).digest,
        totals=study.cached(m.period_totals, study.counts, study.rule, study.cases.risk_scale),
    )


def _name_given_before(analysis: Analysis) -> str:
    names = [review.name for review in analysis.record.reviews if review.scope == analysis.scope]
    return names[-1] if names else ""


def _months_spanned(study: StudyCases) -> str:
    """The months from the first case's to the last one's, such as "Jan 2024 to Mar 2024"; empty if none is dated."""
    if not study.analysis.date:
        return ""
    with suppress(m.InputError):
        cases = study.cases
        days = read_days(cases.table, study.analysis.date, cases.conventions.date_order)[cases.used]
        days = days[~np.isnan(days)]
        if len(days):
            ends = np.array([days.min(), days.max()]).astype("datetime64[D]").tolist()
            return " to ".join(dict.fromkeys(f"{day:%b %Y}" for day in ends))
    return ""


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
