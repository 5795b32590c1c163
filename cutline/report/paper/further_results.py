"""The paragraphs of the results that only some studies have: a model, a comparison, subgroups and the like."""

from collections.abc import Iterator
from typing import Any

from cutline import words
from cutline.analyses.alerts.same_alerts import same_alerts_view
from cutline.analyses.catalogue import included
from cutline.analyses.check.calibration import calibration_view
from cutline.analyses.check.decision_curve import decision_curve_view
from cutline.analyses.check.pooled_sites import pooled_sites
from cutline.analyses.check.recalibration import recalibration_view
from cutline.analyses.check.subgroup_numbers import shortfalls
from cutline.analyses.check.subgroup_views import subgroups_view
from cutline.analyses.compare.comparison_views import DIFFERENCES, areas_view
from cutline.analyses.markers.combination_views import combination_view
from cutline.analyses.markers.ranking_views import ranking_view
from cutline.document.view import View
from cutline.study import Study
from cutline.words import three

from .displays import Labels
from .stated_estimates import stated
from .subjects import case_noun, in_set, leading_side

_LEVEL = 0.05


def further_results(study: Study, labels: Labels) -> list[list[str]]:
    """The sentences of each further paragraph. They are about the leading cases, unless they say otherwise."""
    side = leading_side(study)
    views = included(study)

    def told(*writers: tuple[View[Any], Any]) -> list[str]:
        held = [write for view, write in writers if view in views and not (view.needs(side) or view.refusal(side))]
        return [sentence for write in held for sentence in write(side, labels)]

    return [
        told((calibration_view, _calibration), (decision_curve_view, _net_benefit), (recalibration_view, _updating)),
        told((combination_view, _model)),
        [f"{label} gives the alerts under other snooze periods." for label in labels.among("snooze")],
        told((same_alerts_view, _at_same_alerts)),
        told((ranking_view, _ranking), (areas_view, _comparison)),
        told((subgroups_view, _subgroups)),
    ]


def _opening(study: Study, clause: str) -> str:
    """A clause as a sentence's opening, after the set of cases that it is about."""
    return words.capitalised(f"{in_set(study).strip()}, {clause}" if study.whose_cases else clause)


def _calibration(study: Study, labels: Labels) -> Iterator[str]:
    calibration = calibration_view.of(study)
    yield (
        f"{_opening(study, 'the calibration slope')} was {stated(calibration.slope, three)}, and the ratio of observed "
        f"to expected events was {stated(calibration.observed_expected, three)}{labels.see('calibration')}."
    )


def _net_benefit(study: Study, labels: Labels) -> Iterator[str]:
    if not study.cases.risk_scale:  # the curve is then in the supplement
        return
    worthwhile = decision_curve_view.of(study).worthwhile
    see = labels.see("decision_curve")
    subject = f"cting on a positive result{words.at_stated(study.analysis.prevalence)}"
    if not worthwhile:
        yield f"At no threshold probability did a{subject} give more net benefit than treating all or none{see}."
        return
    low, high = map(words.percent, worthwhile)
    yield (
        f"A{subject} gave more net benefit than treating all or none at threshold probabilities of {low} to "
        f"{high}{see}."
    )


def _updating(study: Study, labels: Labels) -> Iterator[str]:
    line = recalibration_view.of(study)
    yield (
        f"The updated model was logit(risk) = {three(line.intercept)} + {three(line.slope)} × logit(original risk). "
        f"Before updating, the slope was {stated(line.before.slope, three)} and the ratio "
        f"{stated(line.before.observed_expected, three)}{labels.see('recalibration')}."
    )


def _model(study: Study, labels: Labels) -> Iterator[str]:
    model = combination_view.of(study)
    gain = model.gain
    yield from (f"{label} gives the fitted model." for label in labels.among("model"))
    best = "selected in each fold" if model.picked else study.name_of(gain.best_marker)
    yield (
        f"{_opening(study.development, 'the cross-validated AUC')} of {model.name} minus that of the best single "
        f"predictor ({best}) was {stated(gain.auc_difference, three)}; that predictor's AUC was "
        f"{stated(gain.best_auc, three)}."
    )


def _ranking(study: Study, labels: Labels) -> Iterator[str]:
    markers = ranking_view.of(study).ranking
    beyond_chance = sum(marker.p_adjusted < _LEVEL for marker in markers)
    yield (
        f"{_opening(study.development, 'of')} {words.counted(len(markers), 'marker')}, {beyond_chance or 'none'} "
        f"discriminated better than chance after Holm's adjustment{labels.see('markers') or labels.see('ranking')}."
    )


def _comparison(study: Study, labels: Labels) -> Iterator[str]:
    """Each compared score's ROC area and, where there are just two, their difference."""
    comparison = areas_view.of(study)
    shared_cases = words.counted(comparison.cases.used, case_noun(study))
    areas = [
        f"{stated(score.curve['auc'], three)} for {study.name_of(column)}"
        for column, score in comparison.scores.items()
    ]
    yield f"In the {shared_cases}{in_set(study)} with every test, the AUC was {words.all_of(areas)}."
    if len(comparison.comparisons) == 1:
        pair = comparison.comparisons[0]
        yield f"The difference was {stated(pair.auc_difference, three, p=pair.p)}."
        return
    differing = [
        f"{study.name_of(pair.first)} and {study.name_of(pair.second)} ({words.p_equals(pair.p_holm)})"
        for pair in comparison.comparisons
        if pair.p_holm is not None and pair.p_holm < _LEVEL
    ]
    finding = (
        f"the AUC differed between {', and between '.join(differing)}"
        if differing
        else "no two AUCs differed significantly"
    )
    yield f"After Holm's adjustment, {finding}{labels.see(DIFFERENCES)}."


def _at_same_alerts(study: Study, labels: Labels) -> Iterator[str]:
    shares = [
        f"{stated(held.alerts.share_caught)} with {study.name_of(column)}"
        for column, held in same_alerts_view.of(study).items()
    ]
    yield (
        "At about the same number of alerts, the events with a true alert were "
        f"{words.all_of(shares)}{labels.see('same_alerts')}."
    )


def _subgroups(study: Study, labels: Labels) -> Iterator[str]:
    lower = [
        f"{words.in_sentence(study.vocabulary.label(one.measure))} was lower in the subgroup “{one.group}” "
        f"({words.percent(one.value)})"
        for one in study.result_of(shortfalls).beyond_chance
    ]
    finding = (
        f"{words.all_of(lower)} than in the rest" if lower else "no subgroup did significantly worse than the rest"
    )
    by = words.in_full(study.analysis.group_columns)
    yield f"{_opening(study, 'by')} {by}, and with allowance for multiple testing, {finding}{labels.see('subgroups')}."
    pooled = study.result_of(pooled_sites)
    area = pooled.measures.get("auc") if pooled else None
    if pooled and area:
        yield (
            f"The AUC pooled over the {pooled.sites} subgroups by “{pooled.column}” was "
            f"{stated(area.mean, three)}, with a 95% prediction interval "
            f"of {words.bounds(area.new_site, three)}."
        )
