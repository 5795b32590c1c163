"""The methods paragraph, written from what was computed."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline.study import Study
from cutline.version import VERSION
from cutline.words import as_typed, counted, listed, percent, quoted

from .blocks import Note, Section


def _data(study: Study) -> Iterator[str]:
    cases, selection, counts = study.cases, study.analysis.selection, study.counts
    outcome, score = cases.outcomes.assigned, cases.score
    yield (
        f"The score “{score.column}” was judged against the outcome “{outcome.column}”, with "
        f"{quoted(outcome.event)} as "
        f"the event and {quoted(outcome.non_event)} as the non-event, in {counted(counts.total, 'case')} "
        f"({counted(counts.events, 'event')}, {percent(counts.prevalence)}). A "
        f"{'lower' if score.lower_is_event else 'higher'} "
        "score was taken to mean the event."
    )
    if len(cases.table.sheets) > 1:
        yield f"The data are the workbook's sheet “{cases.table.sheet}”."
    if score.order:
        yield f"Its categories were ranked {quoted(score.order, 30)}."
    if selection.count:
        yield f"Each row stood for the number of cases in “{selection.count}”."
    if selection.where:
        yield f"The analysis was restricted to {listed(selection.where)}."
    reasons = "; ".join(f"{reason}, {len(places):,}" for reason, places in cases.left_out.items())
    yield (
        f"Of {counted(cases.table.rows, 'row')}, these were left out: {reasons}. Nothing was imputed."
        if reasons
        else "No row had a missing score or outcome, and none was left out."
    )
    if score.missing:
        yield f"{quoted(score.missing)} counted as missing."
    if beyond := sum(cases.size(limit.rows) for limit in cases.scores.limits):
        yield f"{counted(beyond, 'result')} beyond the assay's limits kept a rank at or just past the limit."


def _rule(study: Study) -> Iterator[str]:
    stated, matrix = study.stated, study.matrix
    yield f"The rule was: {study.names.rule(stated.rule)}."
    if stated.origin == "prespecified":
        yield "The analyst states that it was specified before these data were seen."
    elif stated.origin == "elsewhere":
        yield "It was set on other data, and applied to these unchanged."
    elif stated.unmet_goal:
        yield f"It was exploratory, and falls short of its goal: {m.Goal.parse(stated.unmet_goal).words}."
    elif stated.goal:
        yield f"It was exploratory, found by a search of these data for this goal: {m.Goal.parse(stated.goal).words}."
    else:
        yield "It was exploratory, not pre-specified."
    if stated.rule.is_band:
        yield (
            f"Indeterminate (equivocal) results, {matrix.equivocal:,} in all, are reported as a third row. "
            "Measures are "
            "given among the cases with an answer, and over all cases with equivocals counted as positive, as negative "
            "and as wrong."
        )
    else:
        yield "It gives no indeterminate results."
    yield (
        "Intervals are 95% and assume independent cases: Wilson's for shares, the log method for likelihood ratios "
        "(variance recovery with a zero cell), and DeLong's for the ROC area. They take the rule as fixed."
    )


def _parts(study: Study) -> Iterator[str]:
    analysis, parts = study.analysis, study.analysis.parts or ()
    if analysis.fold:
        yield f"Means and standard deviations are over the {len(study.folds())} folds in “{analysis.fold}”."
    if "validation" in parts:
        name, other = study.validation_cases()
        yield f"The unchanged rule was applied to {counted(other.counts.total, 'validation case')} ({name})."
        if study.stated.origin == "pooled":
            yield "Those cases had been seen when the rule was chosen, so they are no independent test."
        if analysis.cohort:
            yield f"That file's SHA-256 fingerprint is {other.table.fingerprint}."
    elif study.stated.validated_on:
        yield f"The rule has been applied to other cases ({study.stated.validated_on}); those results are not included."
    if analysis.judged > 1:
        yield f"In all, {analysis.judged} rules were tried on the validation data."
    if analysis.discarded:
        yield f"Rules were also tried on {quoted(analysis.discarded)}; those results are not included."
    if "stability" in parts:
        yield "The choice was repeated in each bootstrap resample and judged in the cases that the resample left out."
    if "comparison" in parts:
        holm = ", with Holm's adjustment" * (len(analysis.compared) > 2)
        yield f"{quoted(analysis.compared)} were compared in the cases that had them all, by paired DeLong tests{holm}."
    if "subgroups" in parts:
        yield f"Subgroups by “{analysis.group}” are descriptive; no test was made between them."
    if "prevalence" in parts and analysis.prevalence:
        yield (
            f"Figures at a prevalence of {as_typed(analysis.prevalence)}% reweight the two classes and assume that "
            "sensitivity and specificity carry over."
        )
    if "calibration" in parts:
        yield (
            "Calibration was described by the Brier score, observed/expected, and a logistic intercept (with the logit "
            "as offset) and slope; clinical utility by net benefit."
        )
        if smooth := study.recall(m.calibration_curve, study.counts, study.cases.risk_scale or 1).smooth:
            yield f"The calibration curve is a restricted cubic spline of the logit, with {smooth.knots} knots."
    if "intervals" in parts:
        yield "The remaining intervals and the pointwise bands are bootstrap percentiles."
    bootstrap = analysis.bootstrap
    if {"stability", "intervals"} & set(parts):
        yield f"The bootstrap drew {bootstrap.resamples:,} resamples of all cases, with seed {bootstrap.seed}."
    else:
        yield f"No resampling was used, so the seed ({bootstrap.seed}) played no part."


def methods(study: Study) -> Section:
    software = f"Computed with Cutline {VERSION}. The data's SHA-256 fingerprint is {study.table.fingerprint}."
    return Section("Methods", "", [Note(" ".join([*_data(study), *_rule(study), *_parts(study), software]))])
