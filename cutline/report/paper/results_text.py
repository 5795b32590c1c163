"""The results, in paragraphs that a paper can keep."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts.alert_numbers import AlertFigures
from cutline.analyses.catalogue import included
from cutline.analyses.check.calibration import calibration_view
from cutline.analyses.choose.stage_views import boundaries_view, stages_view
from cutline.analyses.compare.comparison_views import areas_view
from cutline.analyses.decide.decision import is_optimistic
from cutline.analyses.performance.performance_numbers import AtRule, CaseCounts
from cutline.analyses.performance.performance_views import performance_view
from cutline.analyses.validate.validation_numbers import TargetResult
from cutline.analyses.validate.validation_views import validation_view
from cutline.cases.cases import HELD_OUT
from cutline.document.blocks import Note, Section
from cutline.document.table_cells import Style
from cutline.study import Study
from cutline.words import counted, percent, three

from .flow_diagram import flow

# A paper spells out the measures whose labels are abbreviations.
_SPELLED_OUT = {"ppv": "positive predictive value", "npv": "negative predictive value"}


def results_section(study: Study) -> Section:
    """The Results of a paper: the participants, any validation, the rule's accuracy, and any comparison."""
    views = included(study)
    performance = performance_view.of(study)

    accuracy = list(_accuracy(study, performance))
    if is_optimistic(study.standing):
        accuracy.append("Because the rule was set in these same data, its accuracy is likely to be overestimated.")
    if calibration_view in views:
        accuracy.append(_calibration(calibration_view.of(study)))

    paragraphs = [[_participants(study, performance.cases), _events(study, performance)]]
    if validation_view in views and study.can_validate:
        paragraphs.append([*_in_validation(study), *_verdicts(study)])
        if study.analysis.cohort:
            paragraphs[0][0] = f"In the development set, {words.in_sentence(paragraphs[0][0])}"
        accuracy[0] = f"In the development set, {words.in_sentence(accuracy[0])}"
    elif validation_view in views:  # a rule from elsewhere, in the study's own cases
        accuracy += _verdicts(study)
    paragraphs.append(accuracy)
    if stages_view in views:
        paragraphs.append(list(_stages(study)))
    if areas_view in views:
        paragraphs.append(list(_comparison(study)))
    return Section("Results", "", [Note(" ".join(sentences)) for sentences in paragraphs])


def _stages(study: Study) -> Iterator[str]:
    yield f"Over all stages, Obuchowski's index was {_stated(stages_view.of(study), three)}."
    areas = [f"{_stated(one.curve['auc'], three)} for {one.outcome}" for one in boundaries_view.of(study)]
    yield f"The area under the ROC curve was {words.all_of(areas)}."


def _stated(estimate: m.Estimate, style: Style = percent, with_fraction: bool = False) -> str:
    """An estimate as a paper states it, with its interval or the reason why it has none.

    >>> _stated(m.Estimate(0.5, 0.3, 0.7, fraction=(10, 20)), with_fraction=True)
    '50.0% (10 of 20; 95% CI 30.0% to 70.0%)'
    >>> _stated(m.Estimate(None, note="no events"))
    'undefined (no events)'
    """
    asides = []
    if with_fraction and estimate.fraction:
        asides.append(words.fraction(estimate))
    if estimate.low is not None:
        asides.append(f"95% CI {words.bounds(estimate, style)}")
    elif estimate.note:
        asides.append(estimate.note)
    value = words.maybe(estimate.value, style)
    return f"{value} ({'; '.join(asides)})" if asides else value


def _participants(study: Study, sizes: CaseCounts) -> str:
    """How many were in the data, how many were left out and why, and how many were analysed."""
    stages = study.cached(flow, study.cases, study.rule).stages
    exclusions = {reason: size for stage in stages for reason, size in stage.left.items()}
    held_out = exclusions.pop(HELD_OUT, 0)

    not_analysed = []
    if exclusions:
        reasons = "; ".join(f"{reason}, n = {size:,}" for reason, size in exclusions.items())
        not_analysed.append(f"{counted(sum(exclusions.values()), 'was', 'were')} excluded ({reasons})")
    if held_out:
        not_analysed.append(f"{counted(held_out, 'was', 'were')} kept for validation")

    selection = study.analysis.selection
    noun = "record" if selection.per_patient or selection.visits else _row_noun(study, sizes)
    if not not_analysed:
        return f"All {counted(sizes.used, noun)}{_from_patients(sizes)} were analysed."
    return (
        f"Of {counted(stages[0].cases, noun)}, {', '.join(not_analysed)}, and {sizes.used:,}{_from_patients(sizes)} "
        "were analysed."
    )


def _row_noun(study: Study, sizes: CaseCounts) -> str:
    """What a case is called. It is a record where a patient can have several."""
    if study.alerts:
        return "stay"
    return "record" if sizes.patients else "participant"


def _from_patients(sizes: CaseCounts) -> str:
    return f" from {counted(sizes.patients, 'patient')}" if sizes.patients else ""


def _events(study: Study, result: AtRule) -> str:
    """How many had the event."""
    if result.follow_up:
        return _events_by_horizon(study, result.follow_up)
    sizes = result.cases
    if sizes.unverified:
        return (
            f"The outcome was known in {sizes.used - sizes.unverified:,}, of whom {sizes.events:,} had the event "
            f"({study.names.event}); corrected for the others, its prevalence was {percent(sizes.prevalence)}."
        )
    weighted = " after weighting" if study.counts.is_weighted else ""
    return f"The event ({study.names.event}) occurred in {sizes.events:,} ({percent(sizes.prevalence)}{weighted})."


def _events_by_horizon(study: Study, fates: m.Fates) -> str:
    competing = f", {fates.competing:,} had a competing event" if fates.competing else ""
    return (
        f"{words.capitalised(study.cases.horizon_words)}, {fates.events:,} had the event{competing} and "
        f"{counted(fates.lost, 'was', 'were')} lost to follow-up; the cumulative risk was {_stated(fates.risk)}."
    )


def _accuracy(study: Study, result: AtRule) -> Iterator[str]:
    """The score's ROC area, and then the risk in each tier or the measures of the calls."""
    alone = " alone" if study.rule.columns else ""
    area = _stated(result.curve["auc"], three)
    yield f"The area under the ROC curve of {study.names.score}{alone} was {area}{_with_p(result.p)}."
    if result.tiers:
        yield _tier_risks(study, result.tiers)
    else:
        yield from _accuracy_of_calls(study, result)
    if result.alerts:
        yield from _alerts(result.alerts)


def _alerts(alerts: AlertFigures) -> Iterator[str]:
    rate = _stated(alerts.per_100_patient_days, words.tenths)
    days = words.whole(alerts.patient_days)
    yield f"In {days} patient-days there were {words.whole(alerts.total)} alerts, or {rate} per 100 patient-days."
    if not alerts.total:
        return
    yield f"Of these, {_stated(alerts.share_true, with_fraction=True)} were true."
    yield f"They caught {_stated(alerts.share_caught, with_fraction=True)} of the events."
    if alerts.caught:
        yield f"The median lead time was {_stated(alerts.lead_time.estimate, words.tenths)} hours."
    if alerts.caught_before_action:
        before_action = _stated(alerts.caught_before_action, with_fraction=True)
        yield f"A true alert came before clinicians acted in {before_action}."


def _tier_risks(study: Study, tiers: list[m.Tier]) -> str:
    risks = [f"{_stated(tier.risk, with_fraction=study.counts.is_plain)} in the tier “{tier.name}”" for tier in tiers]
    return f"The risk of the event was {words.all_of(risks)}."


def _accuracy_of_calls(study: Study, result: AtRule) -> Iterator[str]:
    rule = study.rule
    has_equivocal = bool(result.counts.equivocal) if rule.columns else rule.has_middle

    def value(key: str) -> str:
        return _stated(result.measures[key], words.style(key), with_fraction=study.counts.is_plain_under(rule))

    def clause(key: str) -> str:
        """A measure's name and its value. Both come from one key, so neither can be another measure's."""
        name = _SPELLED_OUT.get(key) or words.in_sentence(study.vocabulary.label(key))
        return f"{name} was {value(key)}"

    if has_equivocal:
        yield f"The result was {_answers(study)} in {value('reportable')}."
    yield f"{_whose_accuracy(study, has_equivocal)}, {clause('sensitivity')} and {clause('specificity')}."
    yield f"The {clause('ppv')} and the {clause('npv')}."
    if has_equivocal:
        yield (
            f"In all participants, {clause('rule_out_sensitivity')}, which counts equivocal results as positive, and "
            f"{clause('rule_in_specificity')}, which counts them as negative."
        )

    ratios = []
    for zone in reversed(rule.zones):
        if zone.call != m.EQUIVOCAL:
            ratios.append(f"{value(f'lr_{zone.name}')} for a {zone.name} result")
        elif has_equivocal:
            ratios.append(f"{value(f'lr_{zone.name}')} for an {zone.name} result")
    yield f"The likelihood ratio was {words.all_of(ratios)}."


def _answers(study: Study) -> str:
    """The results that are not equivocal, with their scores where those alone decide."""
    if study.rule.columns:
        return "negative or positive"
    negative, positive = study.names.calls(study.rule.thresholds)
    return f"negative ({negative}) or positive ({positive})"


def _whose_accuracy(study: Study, has_equivocal: bool) -> str:
    """The words that open the sentence on sensitivity and specificity."""
    if has_equivocal:
        return "With the equivocal results set aside"
    if study.rule.columns:
        return "Under the whole rule"
    _, positive = study.names.calls(study.rule.thresholds)
    return f"With a positive result defined as {positive}"


def _calibration(calibration: m.Calibration) -> str:
    return (
        f"The calibration slope was {_stated(calibration.slope, three)}, and the ratio of observed to expected events "
        f"was {_stated(calibration.observed_expected, three)}."
    )


def _comparison(study: Study) -> Iterator[str]:
    """Each compared score's ROC area and, where there are just two, their difference."""
    comparison = areas_view.of(study)
    shared_cases = counted(comparison.cases.used, _row_noun(study, comparison.cases))
    areas = [
        f"{_stated(score.curve['auc'], three)} for {study.name_of(column)}"
        for column, score in comparison.scores.items()
    ]
    yield f"In the {shared_cases} with every test, the area under the ROC curve was {words.all_of(areas)}."
    if len(comparison.comparisons) == 1:
        pair = comparison.comparisons[0]
        yield f"The difference was {_stated(pair.auc_difference, three)}{_with_p(pair.p)}."


def _with_p(p: float | None) -> str:
    if p is None:
        return ""
    return f", with {words.p_equals(p)}"


def _in_validation(study: Study) -> Iterator[str]:
    """The rule's accuracy in the validation cases."""
    validation = validation_view.of(study)
    sizes = validation.cases
    yield f"The validation set had {counted(sizes.used, _row_noun(study, sizes))}{_from_patients(sizes)}."
    yield _events(study, validation)
    yield from _accuracy(study, validation)
    if validation.calibration:
        yield _calibration(validation.calibration)


def _verdicts(study: Study) -> Iterator[str]:
    """Whether the rule met its targets."""
    validation = validation_view.of(study)
    yield from map(_target_verdict, validation.targets)
    if validation.verdict != "met":
        yield f"The rule is not regarded as validated, because {validation.finding}."
    elif validation.mixed:
        yield "The rule is not regarded as validated, because its results were mixed."
    for trial in validation.other_trials:
        yield f"It was also tested on {trial}."


def _target_verdict(result: TargetResult) -> str:
    subject = f"The target of {words.in_sentence(result.target)}"
    if result.verdict == "missed":
        return f"{subject} was missed."
    verdict = "was met" if result.verdict == "met" else "was not confirmed"
    if not result.is_share and result.found.low is None:
        return f"{subject} {verdict}."
    bound = f"one-sided 95% bound of the {words.in_sentence(result.measure)}, {result.style(result.bound)}"
    return f"{subject} {verdict} ({bound})."
