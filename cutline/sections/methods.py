"""The methods paragraph, written from what was computed."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline.reading.patients import KEPT_ROW
from cutline.study import Study
from cutline.study.standing import discarded, trials_here
from cutline.version import VERSION
from cutline.words import counted, listed, percent, quoted, whole

from .blocks import Note, Section
from .catalogue import applying


def _data(study: Study) -> Iterator[str]:
    cases, selection, counts = study.cases, study.analysis.selection, study.counts
    outcome, score = cases.outcomes.assigned, cases.score
    others = "" if selection.is_followed else f" and {quoted(outcome.non_event)} as the non-event"
    yield (
        f"The score “{score.column}” was judged against the outcome “{outcome.column}”, with "
        f"{quoted(outcome.event)} as "
        f"the event{others}, in {counted(counts.rows, 'case')} "
        f"({counted(counts.event_rows, 'event')}{f' {cases.horizon_words}'.rstrip()}, "
        f"{percent(counts.prevalence)}{' weighted' * counts.is_weighted}). A "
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
        f"Of {counted(cases.table.rows, 'row')}, these were left out: {reasons}."
        if reasons
        else "No row had a missing score or outcome, and none was left out."
    )
    if selection.imputation not in (None, "0", "all"):
        yield f"The file's imputation {selection.imputation} was used as if it had been measured."
    if score.missing:
        yield f"{quoted(score.missing)} counted as missing."
    if beyond := sum(cases.size(limit.rows) for limit in cases.scores.limits):
        yield f"{counted(beyond, 'result')} beyond the assay's limits kept a rank at or just past the limit."


def _design(study: Study) -> Iterator[str]:
    cases, selection = study.cases, study.analysis.selection
    sample = cases.used_sample
    if sample.follow_up:
        fates, rivals = study.recall(m.fates, sample), cases.outcomes.competing_names
        ran = f"was “{selection.time}”" if selection.time else f"ran from “{selection.start}” to “{selection.end}”"
        yield f"Follow-up {ran}, and only an event {cases.horizon_words} counted."
        if censored := [value for value in cases.outcomes.assigned.non_event if value not in rivals]:
            yield f"Follow-up was censored at {quoted(censored)}."
        if rivals:
            yield f"A competing event ({quoted(rivals)}; {fates.competing:,} by then) counted as a non-event."
        yield (
            "No case was lost before then."
            if not fates.lost
            else (
                f"{counted(fates.lost, 'case was', 'cases were')} lost before then. The others were weighted by the "
                "inverse of the Kaplan-Meier probability of remaining in follow-up, which assumes that loss is "
                "unrelated to the score."
            )
        )
    if selection.per_patient:
        yield f"Of each patient in “{selection.identifier}”, only the {KEPT_ROW[selection.per_patient]} was used."
    if sample.patients is not None:
        patients = counted(study.counts.patients, "patient")
        yield f"The rows came from {patients} (“{selection.identifier}”), the units of variances and resamples."
    if selection.weight:
        yield f"Rows were weighted by “{selection.weight}”, as relative sampling weights; strata were not modelled."


def _rule(study: Study) -> Iterator[str]:
    standing, matrix = study.standing, study.matrix
    if standing.picking:
        yield f"The score and its direction were picked from a ranking of these data, as {standing.picking} markers."
    yield f"The rule was: {study.names.rule(study.rule)}."
    goal, rounded = standing.goal and m.Goal.parse(standing.goal).words, " and rounded" * standing.rounded
    if standing.kind == "prespecified":
        yield "The analyst states that it was specified before these data were seen."
    elif standing.kind == "elsewhere":
        yield "It was set on other data, which the analyst states are of other patients, and applied unchanged."
    elif not standing.meets_goal:
        yield f"It was exploratory{rounded}, and falls short of its goal: {goal}."
    elif goal:
        yield f"It was exploratory, found by a search of these data{rounded}, for this goal: {goal}."
    else:
        yield "It was exploratory, not pre-specified."
    if same := [data.title for data, same in study.earlier_data.items() if same is not False]:
        yield f"The analysis began on {quoted(same)}, taken to be an earlier version of these data."
    if study.rule.is_tiered:
        yield (
            "A score on a cutoff belonged to the tier of higher risk. Neighbouring tiers were compared by Newcombe's "
            "interval for their difference in risk, with no allowance for the number of tiers. Where results are given "
            "as positive or negative, the highest tier is positive and the lowest negative."
        )
    elif study.has_equivocal:
        yield (
            f"Indeterminate (equivocal) results, {whole(matrix.equivocal)} in all{study.cases.weighted}, are "
            "reported as a third row. Measures are "
            "given among the cases with an answer, and over all cases with equivocals counted as positive, as negative "
            "and as wrong."
        )
    else:
        yield "It gives no indeterminate results."
    basis = "assume independent cases" if study.counts.is_plain else "rest on linearised variances and effective sizes"
    yield (
        f"Intervals are 95% and {basis}: Wilson's for shares, variance recovery (MOVER) for likelihood "
        "ratios, and for the ROC area the outer bounds of the logit DeLong and Newcombe intervals. They take the rule "
        "as fixed."
    )


def _parts(study: Study) -> Iterator[str]:
    analysis, trial = study.analysis, study.standing.trial
    views = [view for view in applying(study, analysis.parts or ()) if not view.refusal(study)]
    for view in views:
        yield from view.methods(study)
    if trial and all(view.part != "validation" for view in views):
        yield f"The rule has been applied to other cases ({trial.title}); those results are not included."
    if (tries := len(trials_here(analysis))) > 1:
        yield f"In all, {tries} rules were tried on the validation data."
    if tried := discarded(analysis):
        yield f"Rules were also tried on {quoted(tried)}; those results are not included."
    if study.resampled or any(view.always_resamples for view in views):
        bootstrap, units = analysis.bootstrap, "patients" if study.counts.patients < study.counts.rows else "cases"
        yield f"The bootstrap drew {bootstrap.resamples:,} resamples of all {units}, with seed {bootstrap.seed}."


def methods(study: Study) -> Section:
    software = f"Computed with Cutline {VERSION}. The data's SHA-256 fingerprint is {study.table.fingerprint}."
    return Section(
        "Methods", "", [Note(" ".join([*_data(study), *_design(study), *_rule(study), *_parts(study), software]))]
    )
