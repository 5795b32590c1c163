"""The methods, in paragraphs that a paper can keep. They say only what was computed."""

from collections.abc import Iterator
from typing import Any

from cutline import metrics as m
from cutline.analyses.catalogue import included
from cutline.cases.patients import KEPT_ROW
from cutline.document import citations
from cutline.document.blocks import Grid, Note, Row, Section
from cutline.document.citations import Sentence
from cutline.document.view import Paragraph, View
from cutline.study import Study
from cutline.study.standing import discarded, trials_here
from cutline.version import VERSION
from cutline.words import counted, in_sentence, listed, quoted


def _test_and_outcome(study: Study) -> Iterator[Sentence]:
    cases, selection = study.cases, study.analysis.selection
    outcome, score = cases.outcomes.assigned, cases.score
    way = "lower" if score.lower_is_event else "higher"
    yield f"The index test was “{study.names.axis()}”, with {way} values taken to indicate the event."
    if score.order:
        yield f"Its categories were ordered, from lowest to highest, as {quoted(score.order, 30)}."
    others = "" if selection.is_followed else f" and {quoted(outcome.non_event)} as its absence"
    yield f"The reference standard was “{outcome.column}”, with {quoted(outcome.event)} counted as the event{others}."
    if selection.where:
        yield f"The analysis was restricted to {listed(selection.where)}."
    if selection.per_patient:
        yield f"Where a patient had several records, only the {KEPT_ROW[selection.per_patient]} was used."
    if selection.count:
        yield "The data were supplied as counts of participants."


def _missing(study: Study) -> Iterator[Sentence]:
    cases = study.cases
    if (imputation := cases.selection.imputation) not in (None, "0", "all"):
        yield f"One imputed data set (number {imputation}) was analysed as if its values had been observed."
    if cases.excluded:
        required = "test result" if cases.used_sample.verification else "test result, outcome"
        yield f"Participants without a usable {required} or other required value were excluded."
    elif not cases.used_sample.verification:
        yield "No eligible participant lacked a test result or an outcome."
    if cases.score.missing:
        yield f"Results recorded as {quoted(cases.score.missing)} were treated as missing."
    if beyond := sum(cases.size(limit.rows) for limit in cases.scores.limits):
        yield f"Results beyond the assay's limits (n = {beyond:,}) were kept, and ranked at or just past the limit."


def _design(study: Study) -> Iterator[Sentence]:
    cases, selection = study.cases, study.analysis.selection
    sample = cases.used_sample
    if sample.follow_up:
        rivals = cases.outcomes.competing_names
        ran = (
            f"was given by “{selection.time}”"
            if selection.time
            else f"ran from “{selection.start}” to “{selection.end}”"
        )
        yield f"Follow-up {ran}, and only events {cases.horizon_words} were counted."
        if censored := [value for value in cases.outcomes.assigned.non_event if value not in rivals]:
            yield f"It was censored at {quoted(censored)}."
        if rivals:
            yield f"Participants with a competing event ({quoted(rivals)}) were counted as not having the event."
        yield from _losses(study)
    if sample.verification:
        deciding = study.name_of(cases.verified_by[0])
        yield (
            "Partial verification was corrected for as by Begg and Greenes",
            citations.BEGG,
            ": each participant with an outcome was weighted by the inverse of their chance of having one, given "
            f"“{deciding}”, from an isotonic regression.",
        )
    elif cases.has_uncorrected_verification:
        yield "Whether the outcome was known depended on a test result, and this was not corrected for."
    if selection.weight:
        yield f"Estimates were weighted by the sampling weights in “{selection.weight}”; strata were not modelled."


def _losses(study: Study) -> Iterator[Sentence]:
    cases = study.cases
    if not cases.used_sample.lost.any():
        yield "No participant was lost to follow-up in that time."
        return
    method = (
        "Loss to follow-up was allowed for by weighting with the inverse probability of censoring",
        citations.BLANCHE,
    )
    if cases.is_lost_by_score:
        yield *method, ", from Kaplan-Meier estimates within quantile ranges of the test result."
    else:
        yield *method, ", from the Kaplan-Meier estimate, which assumes that loss is unrelated to the test result."
    if not cases.selection.loss:
        yield "That choice followed log-rank tests of whether loss depended on the result."


def _definition(study: Study) -> Iterator[Sentence]:
    rule, names = study.rule, study.names
    negative, positive = names.calls(rule.thresholds)
    if rule.columns:
        yield f"Results were classified by this rule: {in_sentence(names.rule(rule))}."
    elif isinstance(rule, m.Tiers):
        tiers = "; ".join(map("{}, {}".format, (zone.name for zone in rule.zones), names.spans(rule)))
        yield f"Results were grouped into {len(rule.zones)} tiers of risk ({tiers})."
        yield "Where they are given as positive or negative, the highest tier is positive and the lowest negative."
    elif rule.has_middle:
        yield f"Results {negative} were defined as negative, those {positive} as positive, and the rest as equivocal."
    else:
        yield f"Results {positive} were defined as positive and all others as negative, so none was indeterminate."


def _origin(study: Study) -> Iterator[Sentence]:
    standing = study.standing
    was, it = (
        ("These cutoffs were", "they were")
        if study.rule.has_middle or study.rule.columns
        else ("This cutoff was", "it was")
    )
    goal = standing.goal and m.Goal.parse(standing.goal)
    where = "the development set" if study.can_validate and standing.kind != "pooled" else "these data"
    if standing.kind == "prespecified":
        yield f"{was} specified before the data were seen."
    elif standing.kind == "elsewhere":
        yield f"{was} derived in other patients and applied unchanged."
    elif goal:
        aim = f"to meet a stated goal ({'; '.join(in_sentence(term.words) for term in goal.terms)})"
        source: tuple[citations.Reference, ...] = ()
        if goal.terms[0].name == "youden":
            aim = "to maximise Youden's index"
            source = (citations.YOUDEN,)
        how = " in each group" * bool(study.rule.by_group) + " with the fewest second tests" * bool(study.rule.then)
        yield (
            f"{was} exploratory: {it} chosen in {where} {aim}",
            *source,
            f"{how}{', and then rounded' * standing.rounded}.",
        )
        if not standing.meets_goal:
            yield "The rule as reported falls short of that goal."
    elif standing.kind == "starting":
        yield f"{was} exploratory: it calls about as many results positive as there were events in {where}."
    else:
        yield f"{was} exploratory, not pre-specified."
    if standing.other_horizon:
        yield f"The rule was set for events within {standing.other_horizon}."
    if standing.picking:
        yield f"The test and its direction were picked by ranking these data, as {standing.picking} markers."


def _trials(study: Study, views: list[View[Any]]) -> Iterator[Sentence]:
    analysis, trial = study.analysis, study.standing.trial
    if trial and all(view.part != "validation" for view in views):
        yield f"The rule was also applied to other cases ({trial.title}); those results are not included."
    if (tries := len(trials_here(analysis))) > 1:
        yield f"In all, {tries} rules were tried on the validation data."
    if tried := discarded(analysis):
        yield f"Rules were also tried on {quoted(tried)}; those results are not included."


def _estimates(study: Study) -> Iterator[Sentence]:
    counts, rule = study.counts, study.rule
    if isinstance(rule, m.Tiers):
        yield (
            "The risk and the likelihood ratio were estimated in each tier. Neighbouring tiers were compared by "
            "Newcombe's interval for their difference in risk, with no allowance for the number of tiers."
        )
    elif study.has_equivocal:
        yield (
            "Equivocal results were reported as a category of their own. Accuracy was estimated among the other "
            "results, and again in all participants with equivocal results counted as positive, as negative and as "
            "wrong."
        )
    yield (
        "Proportions are given with 95% confidence intervals (CI) by Wilson's method",
        citations.WILSON,
        ", with a Poisson bound",
        citations.BROWN,
        " where a count was one from either extreme, and likelihood ratios with intervals by the method of variance "
        "estimates recovery",
        citations.DONNER,
        ". Discrimination was measured by the area under the receiver operating characteristic (ROC) curve, whose "
        "interval spans both DeLong's interval",
        citations.DELONG,
        " on the logit scale and Newcombe's score interval",
        citations.NEWCOMBE,
        ".",
    )
    effective = "Intervals were taken at the effective sample size, from linearised variances"
    if counts.patients < counts.rows:
        yield f"{effective}, clustered by patient", citations.OBUCHOWSKI, f" ({counted(counts.patients, 'patient')})."
    elif not counts.is_plain:
        yield f"{effective}."
    yield "All intervals treat the rule as fixed."


def _software(study: Study, views: list[View[Any]]) -> Iterator[Sentence]:
    if study.resampled or any(view.always_resamples for view in views):
        bootstrap = study.analysis.bootstrap
        units = "patients" if study.counts.patients < study.counts.rows else "participants"
        yield f"The bootstrap used {bootstrap.resamples:,} resamples of {units} (seed {bootstrap.seed})."
    yield (
        f"Analyses were done with Cutline {VERSION}, and are presented with reference to STARD 2015",
        citations.STARD,
        ".",
    )


def _written(study: Study) -> tuple[list[str], list[citations.Reference]]:
    """The paragraphs of the methods, and the references that they cite."""
    views = included(study)

    def of_views(paragraph: Paragraph) -> list[Sentence]:
        return [sentence for view in views if view.paragraph == paragraph for sentence in view.methods(study)]

    paragraphs = [
        [*_test_and_outcome(study), *_missing(study), *_design(study)],
        of_views("score"),
        [*_definition(study), *_origin(study), *of_views("rule"), *of_views("validation"), *_trials(study, views)],
        [*_estimates(study)],
        [*of_views("analysis"), *_software(study, views)],
    ]
    return citations.with_numbered_citations(sentences for sentences in paragraphs if sentences)


def methods(study: Study) -> Section:
    return Section("Methods", "", list(map(Note, study.view(_written)[0])))


def references(study: Study) -> Section:
    sources = enumerate(study.view(_written)[1], 1)
    return Section("References", "", [Note(f"{number}. {source.text}") for number, source in sources])


def provenance(study: Study) -> Section:
    """What a paper leaves out, and someone who repeats the analysis needs."""
    cohort, rows = study.analysis.cohort, [Row(["Data", study.table.title, study.table.fingerprint])]
    if cohort and study.standing.trial:
        rows.append(Row(["Validation data", cohort.source.title, cohort.source.fingerprint]))
    earlier = [data.title for data, same in study.earlier_data.items() if same is not False]
    began = Note(f"The analysis began on {quoted(earlier)}, taken to be an earlier version of these data.")
    files = Grid("The files analysed", ["Role", "File", "SHA-256 fingerprint"], rows, 3)
    return Section("For the record", "", [files, *[began] * bool(earlier)])
