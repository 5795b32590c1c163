"""The results, in paragraphs that a paper can keep."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.analyses.catalogue import included
from cutline.analyses.check.calibration import calibration_view
from cutline.analyses.compare.comparison_views import areas_view
from cutline.analyses.decide.decision import is_optimistic
from cutline.analyses.performance.performance_numbers import AtRule
from cutline.analyses.performance.performance_views import performance_view
from cutline.analyses.validate.validation_views import validation_view
from cutline.cases.cases import HELD_OUT
from cutline.document.blocks import Note, Section
from cutline.document.table_cells import Style
from cutline.study import Study
from cutline.words import counted, percent, three

from .flow_diagram import flow


def _stated(estimate: m.Estimate, style: Style = percent, fraction: bool = False) -> str:
    """
    >>> _stated(m.Estimate(0.5, 0.3, 0.7, fraction=(10, 20)), fraction=True)
    '50.0% (10 of 20; 95% CI 30.0% to 70.0%)'
    >>> _stated(m.Estimate(None, note="no events"))
    'undefined (no events)'
    """
    bounds = "95% CI " * (estimate.low is not None) + words.bounds(estimate, style)
    asides = "; ".join(filter(None, [words.fraction(estimate) * fraction, bounds]))
    return words.maybe(estimate.value, style) + f" ({asides})" * bool(asides)


def _events(study: Study, found: AtRule) -> str:
    sizes, fates = found.cases, found.follow_up
    if fates:
        competing = f", {fates.competing:,} had a competing event" * bool(fates.competing)
        return (
            f"{study.cases.horizon_words.capitalize()}, {fates.events:,} had the event{competing} and "
            f"{counted(fates.lost, 'was', 'were')} lost to follow-up; the cumulative risk was {_stated(fates.risk)}."
        )
    if sizes.unverified:
        return (
            f"The outcome was known in {sizes.used - sizes.unverified:,}, of whom {sizes.events:,} had the event "
            f"({study.names.event}); corrected for the others, its prevalence was {percent(sizes.prevalence)}."
        )
    weighted = " after weighting" * study.counts.is_weighted
    return f"The event ({study.names.event}) occurred in {sizes.events:,} ({percent(sizes.prevalence)}{weighted})."


def _participants(study: Study, found: AtRule) -> Iterator[str]:
    stages, sizes = study.recall(flow, study.cases, study.rule).stages, found.cases
    left = {reason: size for stage in stages for reason, size in stage.left.items()}
    noun = "record" if sizes.patients or study.analysis.selection.per_patient else "participant"
    gone = [f"{counted(held, 'was', 'were')} kept for validation"] if (held := left.pop(HELD_OUT, 0)) else []
    if left:
        reasons = "; ".join(f"{reason}, n = {size:,}" for reason, size in left.items())
        gone.insert(0, f"{counted(sum(left.values()), 'was', 'were')} excluded ({reasons})")
    patients = f" from {counted(sizes.patients, 'patient')}" if sizes.patients else ""
    if gone:
        yield f"Of {counted(stages[0].cases, noun)}, {', '.join(gone)}, and {sizes.used:,}{patients} were analysed."
    else:
        yield f"All {counted(sizes.used, noun)}{patients} were analysed."
    yield _events(study, found)


def _accuracy(study: Study, found: AtRule) -> Iterator[str]:
    def said(key: str) -> str:
        return _stated(found.measures[key], words.style(key), study.counts.is_plain_under(study.rule))

    alone = " alone" * bool(study.rule.columns)
    yield f"The area under the ROC curve of {study.names.score}{alone} was {_stated(found.curve['auc'], three)}."
    if found.tiers:
        risks = (
            f"{_stated(tier.risk, percent, study.counts.is_plain)} in the tier “{tier.name}”" for tier in found.tiers
        )
        yield f"The risk of the event was {words.all_of(risks)}."
        return
    (negative, positive), compound = study.names.calls(study.rule.thresholds), bool(study.rule.columns)
    undecided = bool(found.counts.equivocal) if compound else study.rule.has_middle
    opening = "Under the whole rule" if compound else f"With a positive result defined as {positive}"
    if undecided:
        calls = "negative or positive" if compound else f"negative ({negative}) or positive ({positive})"
        yield f"The result was {calls} in {said('reportable')}."
        opening = "With the equivocal results set aside"
    yield f"{opening}, sensitivity was {said('sensitivity')} and specificity was {said('specificity')}."
    yield f"The positive predictive value was {said('ppv')} and the negative predictive value was {said('npv')}."
    if undecided:
        yield (
            f"In all participants, sensitivity was {said('rule_out_sensitivity')} with equivocal results counted as "
            f"positive, and specificity was {said('rule_in_specificity')} with them counted as negative."
        )
    zones = ("positive", *["equivocal"] * undecided, "negative")
    ratios = (f"{said(f'lr_{call}')} for {'an' if call == 'equivocal' else 'a'} {call} result" for call in zones)
    yield f"The likelihood ratio was {words.all_of(ratios)}."


def _calibration(found: m.Calibration) -> str:
    return (
        f"The calibration slope was {_stated(found.slope, three)}, and the ratio of observed to expected events was "
        f"{_stated(found.observed_expected, three)}."
    )


def _validation(study: Study) -> Iterator[str]:
    found = validation_view.of(study)
    patients = found.cases.patients
    held = counted(found.cases.used, "record" if patients else "participant")
    yield f"The validation set had {held}{f' from {patients:,} patients' if patients else ''}."
    yield _events(study, found)
    yield from _accuracy(study, found)
    if found.calibration:
        yield _calibration(found.calibration)
    for each in found.targets:
        verdict = {"met": "was met", "missed": "was missed"}.get(each.verdict, "was not confirmed")
        bound = f" (one-sided 95% bound, {percent(each.bound)})" * (each.verdict != "missed")
        yield f"The target of {words.in_sentence(each.target)} {verdict}{bound}."
    if found.verdict != "met":
        yield f"The rule is not regarded as validated, because {found.finding}."
    elif found.mixed:
        yield "The rule is not regarded as validated, because its results were mixed."
    for trial in found.other_trials:
        yield f"It was also tested on {trial}."


def _comparison(study: Study) -> Iterator[str]:
    found = areas_view.of(study)
    each = (
        f"{_stated(score.curve['auc'], three)} for {study.name_of(column)}" for column, score in found.scores.items()
    )
    yield (
        f"In the {counted(found.cases.used, 'record' if found.cases.patients else 'participant')} with every test, "
        f"the area under the ROC curve was {words.all_of(each)}."
    )
    if len(found.comparisons) == 1:
        pair = found.comparisons[0]
        p = "" if pair.p is None else f", with p {'< 0.001' if pair.p < 0.001 else f'= {three(pair.p)}'}"
        yield f"The difference was {_stated(pair.auc_difference, three)}{p}."


def summary(study: Study) -> Section:
    found, views = performance_view.of(study), included(study)
    optimism = "Because the rule was set in these same data, its accuracy is likely to be overestimated."
    accuracy = [*_accuracy(study, found), *[optimism] * is_optimistic(study.standing)]
    paragraphs = (
        _participants(study, found),
        [*accuracy, _calibration(calibration_view.of(study))] if calibration_view in views else accuracy,
        _comparison(study) if areas_view in views else (),
        _validation(study) if validation_view in views else (),
    )
    return Section("Results", "", [Note(text) for text in map(" ".join, paragraphs) if text])
