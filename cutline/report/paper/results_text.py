"""The results, in paragraphs that a paper can keep."""

import re
from collections.abc import Iterator
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts.alert_numbers import AlertFigures
from cutline.analyses.catalogue import included
from cutline.analyses.choose.stage_views import boundaries_view, stages_view
from cutline.analyses.decide.decision import is_untested
from cutline.analyses.performance.performance_numbers import AtRule, CaseCounts
from cutline.analyses.performance.performance_views import performance_view
from cutline.analyses.performance.second_tests import second_test_view
from cutline.analyses.validate.validation_numbers import TargetResult
from cutline.analyses.validate.validation_views import validation_view
from cutline.cases.cases import HELD_OUT
from cutline.document.blocks import Note, Section
from cutline.study import Study
from cutline.words import counted, percent, three

from .displays import NO_LABELS, Labels
from .flow_diagram import flow, split_flow
from .further_results import further_results
from .stated_estimates import stated
from .subjects import case_noun, has_no_curve, in_set

_SECOND_BRACKET = re.compile(r"\) \((?=(Table|Figure) S?\d)")  # a display is named inside the bracket before it
# A paper spells out the measures whose labels are abbreviations.
_SPELLED_OUT = {"ppv": "positive predictive value", "npv": "negative predictive value"}


def results_section(study: Study, labels: Labels = NO_LABELS) -> Section:
    """The Results of a paper, as a page shows them."""
    return Section("Results", "", [Note(paragraph) for paragraph in results_paragraphs(study, labels)])


def results_paragraphs(study: Study, labels: Labels) -> list[str]:
    """The participants, the rule's accuracy with any validation first, and then what else the report holds."""
    views = included(study)
    performance = performance_view.of(study)
    if study.overlaid:
        validation = validation_view.of(study)
        paragraphs = [
            [*_two_sets(study, performance, validation, labels)],
            [*_accuracy(study.in_validation, validation, labels), *_verdicts(study)],
            [*_in_development(study, performance)],
        ]
    else:
        paragraphs = [
            [_participants(study, performance.cases, labels), _events(study, performance, labels.see("patients"))],
            [*_accuracy(study, performance, labels)],
        ]
        if validation_view in views:  # a rule from elsewhere, in the study's own cases
            paragraphs[-1] += _verdicts(study)
    if is_untested(study):
        paragraphs[-1].append(_optimism(study))
    if stages_view in views:
        paragraphs.append(list(_stages(study)))
    paragraphs += further_results(study, labels)
    return [_SECOND_BRACKET.sub("; ", " ".join(sentences)) for sentences in paragraphs if sentences]


def _optimism(study: Study) -> str:
    if study.standing.goal or study.standing.picking or study.standing.has_seen_validation:
        return "Because the rule was set in these same data, its performance is likely to be overestimated."
    return "Because the rule was not pre-specified, its performance may be overestimated."


def _stages(study: Study) -> Iterator[str]:
    yield f"Over all stages, Obuchowski's index was {stated(stages_view.of(study), three)}."
    areas = [f"{stated(one.curve['auc'], three)} for {one.outcome}" for one in boundaries_view.of(study)]
    yield f"The AUC was {words.all_of(areas)}."


def _excluded(left: dict[str, int]) -> str:
    reasons = "; ".join(f"{reason}, n = {size:,}" for reason, size in left.items())
    return f"{counted(sum(left.values()), 'was', 'were')} excluded ({reasons if len(left) > 1 else next(iter(left))})"


def _participants(study: Study, sizes: CaseCounts, labels: Labels) -> str:
    """How many were in the data, how many were left out and why, and how many were analysed."""
    stages = study.cached(flow, study.cases, study.rule).stages
    exclusions = {reason: size for stage in stages for reason, size in stage.left.items()}
    held_out = exclusions.pop(HELD_OUT, 0)

    not_analysed = [_excluded(exclusions)] if exclusions else []
    if held_out:
        not_analysed.append(f"{counted(held_out, 'was', 'were')} kept for validation")

    selection = study.analysis.selection
    noun = "record" if selection.per_patient or selection.visits else case_noun(study)
    analysed = f"{_from_patients(sizes)} were analysed{labels.see('flow')}."
    if not not_analysed:
        return f"All {counted(sizes.used, noun)}{analysed}"
    return f"Of {counted(stages[0].cases, noun)}, {', '.join(not_analysed)}, and {sizes.used:,}{analysed}"


def _two_sets(study: Study, development: AtRule, validation: AtRule, labels: Labels) -> Iterator[str]:
    """How many were in each set, how many of those were analysed, and how many had the event."""
    stages = split_flow(study)
    sizes = [arm[0].cases for arm in stages.arms.values()]
    noun = case_noun(study)
    exclusions = {reason: size for stage in stages.trunk for reason, size in stage.left.items()}
    if exclusions:
        yield f"Of {counted(stages.trunk[0].cases, noun)}, {_excluded(exclusions)}."
    yield f"The development set had {counted(sizes[0], noun)} and the validation set {sizes[1]:,}{labels.see('flow')}."
    for (side, arm), result in zip(stages.arms.items(), (development, validation), strict=True):
        analysed = f"{result.cases.used:,}{_from_patients(result.cases)} were analysed"
        analysed = f"{_excluded(arm[0].left)} and {analysed}" if arm[0].left else f"all {analysed}"
        events = _events(study, result, labels.see("patients") if result is validation else "")
        yield f"In the {side} set, {analysed}; {words.in_sentence(events)}"


def _from_patients(sizes: CaseCounts) -> str:
    return f" from {counted(sizes.patients, 'patient')}" if sizes.patients else ""


def _events(study: Study, result: AtRule, see: str) -> str:
    """How many had the event."""
    if result.follow_up:
        return _events_by_horizon(study, result.follow_up, see)
    sizes = result.cases
    if sizes.unverified:
        return (
            f"The outcome was known in {sizes.used - sizes.unverified:,}, of whom {sizes.events:,} had the event "
            f"({study.names.event}); corrected for the others, that is {percent(sizes.prevalence)} of all{see}."
        )
    share = percent(sizes.prevalence) + (" after weighting" if study.counts.is_weighted else "")
    if see:
        share += f"; {see.strip(' ()')}"
    if study.analysis.comparator:
        return f"The comparator was positive in {sizes.events:,} ({share})."
    return f"The event ({study.names.event}) occurred in {sizes.events:,} ({share})."


def _events_by_horizon(study: Study, fates: m.Fates, see: str) -> str:
    competing = f", {fates.competing:,} had a competing event" if fates.competing else ""
    return (
        f"{words.capitalised(study.cases.horizon_words)}, {fates.events:,} had the event{competing} and "
        f"{counted(fates.lost, 'was', 'were')} lost to follow-up{see}; the cumulative risk was {stated(fates.risk)}."
    )


def _area(study: Study, result: AtRule) -> str:
    alone = " alone" if study.rule.columns else ""
    return f"he AUC of {study.names.score}{alone} was {stated(result.curve['auc'], three, p=result.p)}"


def _accuracy(study: Study, result: AtRule, labels: Labels) -> Iterator[str]:
    """The score's ROC area, and then the risk in each tier or the measures of the calls."""
    if has_no_curve(study):
        yield from (f"{label} gives the estimates{in_set(study)}." for label in labels.among("accuracy"))
    else:
        opening = f"In the {study.side} set, t" if study.whose_cases else "T"
        yield f"{opening}{_area(study, result)}{labels.see('accuracy', 'score')}."
    if study.rule.then:
        second = second_test_view.of(study)
        yield f"A result of {study.name_of(second.score)} was needed in {stated(second.share_tested)}."
    if result.tiers:
        yield _tier_risks(study, result.tiers, labels.see("counts"))
    else:
        yield from _accuracy_of_calls(study, result, labels.see("counts"))
    if result.alerts:
        yield from _alerts(result.alerts, labels.see("alerts"))


def _in_development(study: Study, result: AtRule) -> Iterator[str]:
    """The chief figures of the development cases, where the validation cases lead."""
    keys = m.headline_measures(study.has_equivocal)
    shares = [_clause(study, result, key) for key in keys]
    area = "" if has_no_curve(study) else f"t{_area(study, result)}, "
    yield f"In the development set, {area}{shares[0]} and {shares[1]}."


def _alerts(alerts: AlertFigures, see: str) -> Iterator[str]:
    rate = stated(alerts.per_100_patient_days, words.tenths)
    days = words.whole(alerts.patient_days)
    yield f"In {days} patient-days there were {words.whole(alerts.total)} alerts, or {rate} per 100 patient-days{see}."
    if not alerts.total:
        return
    yield f"Of these, {stated(alerts.share_true, with_fraction=True)} were true."
    yield f"A true alert preceded {stated(alerts.share_caught, with_fraction=True)} of the events."
    if alerts.caught:
        yield f"The median lead time was {stated(alerts.lead_time.estimate, words.tenths)} hours."
    if alerts.caught_before_action:
        before_action = stated(alerts.caught_before_action, with_fraction=True)
        yield f"A true alert came before clinicians acted in {before_action}."


def _tier_risks(study: Study, tiers: list[m.Tier], see: str) -> str:
    risks = [f"{stated(tier.risk, with_fraction=study.counts.is_plain)} in the tier “{tier.name}”" for tier in tiers]
    subject = "The comparator was positive in" if study.analysis.comparator else "The risk of the event was"
    return f"{subject} {words.all_of(risks)}{see}."


def _value(study: Study, result: AtRule, key: str) -> str:
    return stated(result.measures[key], words.style(key), with_fraction=study.counts.is_plain_under(study.rule))


def _clause(study: Study, result: AtRule, key: str) -> str:
    """A measure's name and its value. Both come from one key, so neither can be another measure's."""
    name = _SPELLED_OUT.get(key) or words.in_sentence(study.vocabulary.label(key))
    return f"{name} was {_value(study, result, key)}"


def _accuracy_of_calls(study: Study, result: AtRule, see: str) -> Iterator[str]:
    rule = study.rule
    has_equivocal = bool(result.counts.equivocal) if rule.columns else rule.has_middle
    clause = partial(_clause, study, result)
    if has_equivocal:
        yield f"The result was {_answers(study)} in {_value(study, result, 'reportable')}."
    yield f"{_whose_accuracy(study, has_equivocal)}{see}, {clause('sensitivity')} and {clause('specificity')}."
    if study.analysis.comparator:
        yield f"{words.capitalised(clause('accuracy'))}."
    elif not study.alerts:
        yield f"The {clause('ppv')} and the {clause('npv')}."
        if study.analysis.prevalence:
            there = m.at_prevalence(result.counts, study.analysis.prevalence)
            opening = words.capitalised(words.at_stated(study.analysis.prevalence).strip())
            yield f"{opening}, they would be {stated(there.ppv)} and {stated(there.npv)}."
    if has_equivocal:
        yield f"With equivocal results included, {clause('rule_out_sensitivity')} and {clause('rule_in_specificity')}."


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
    if has_no_curve(study):
        return "From the cross-tabulation"
    _, positive = study.names.calls(study.rule.thresholds)
    if study.alerts:
        return f"With a positive stay defined as a peak {positive}"
    return f"With a positive result defined as {positive}"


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
        return f"{subject} was not met."
    verdict = "was met" if result.verdict == "met" else "was not confirmed"
    if not result.is_share and result.found.low is None:
        return f"{subject} {verdict}."
    bound = f"one-sided 95% bound of the {words.in_sentence(result.measure)}, {result.style(result.bound)}"
    return f"{subject} {verdict} ({bound})."
