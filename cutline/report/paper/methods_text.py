"""The methods, in paragraphs that a paper can keep, and their references. They say only what was computed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from cutline import metrics as m
from cutline.analyses.catalogue import included
from cutline.analyses.compare.comparison_views import areas_view
from cutline.analyses.decide.decision import has_two_results
from cutline.cases.cases import Cases
from cutline.cases.patients import KEPT_ROW
from cutline.document import citations
from cutline.document.blocks import Block, Grid, Note, Row, Section
from cutline.document.citations import Sentence
from cutline.document.view import Paragraph, View
from cutline.study import Study
from cutline.study.analysis import Source
from cutline.study.standing import discarded_data
from cutline.study.trials import trials_here
from cutline.version import VERSION
from cutline.words import all_of, at_stated, counted, in_full, in_sentence

from .displays import Chapter
from .interval_methods import interval_methods
from .subjects import is_model

_STATISTICS = "Statistical analysis"
_FOR_THE_AUTHORS = (
    "Add what the file cannot say: the design and setting, who was eligible and when, how each measurement was "
    "made and any blinding, and how the sample size was decided. Names in quotation marks are the file's; rename them "
    "on Data. If the cutoff was fixed before the data were seen, say so on Validate, or with --prespecified."
)
_NOT_ONE_IMPUTATION = (None, "0", "all")  # number 0 is the data as they were observed


@dataclass(frozen=True)
class MethodsText:
    """The paragraphs of the methods by their heading, and their references in the order of their numbers."""

    paragraphs: dict[str, list[str]]
    references: list[citations.Reference]


def methods_section(study: Study) -> Section:
    """The Methods of a paper, for all that the study's report holds."""
    paragraphs = chain.from_iterable(study.result_of(_methods_text).paragraphs.values())
    return Section("Methods", "", [Note(paragraph) for paragraph in paragraphs])


def methods_chapters(study: Study) -> list[Chapter]:
    """The same Methods, under their headings."""
    paragraphs = study.result_of(_methods_text).paragraphs
    parts = [Chapter(heading, texts, level=2) for heading, texts in paragraphs.items() if texts]
    return [Chapter("Methods", comments=[_FOR_THE_AUTHORS]), *parts]


def references(study: Study) -> list[str]:
    """The numbered list of the sources that the methods cite."""
    return [f"{number}. {source.text}" for number, source in enumerate(study.result_of(_methods_text).references, 1)]


def provenance_section(study: Study) -> Section:
    """The files and their fingerprints, which a paper leaves out and someone who repeats the analysis needs."""
    rows = [Row(["Data", study.table.title, study.table.fingerprint]), *_joined_file(study.analysis.source)]
    cohort = study.analysis.cohort
    if cohort and study.standing.trial:
        rows.append(Row(["Validation data", cohort.source.title, cohort.source.fingerprint]))
        rows += _joined_file(cohort.source)
    blocks: list[Block] = [Grid("The files analysed", ["Role", "File", "SHA-256 fingerprint"], rows, text_columns=3)]

    earlier = [data.title for data, has_same_patients in study.earlier_data.items() if has_same_patients is not False]
    if earlier:
        blocks.append(Note(f"The analysis began on {in_full(earlier)}, taken to be an earlier version of these data."))
    return Section("For the record", "", blocks)


def _joined_file(source: Source) -> list[Row]:
    if not source.joined_fingerprint:
        return []
    return [Row(["Joined to it", str(source.shape.joined_file), source.joined_fingerprint])]


def _methods_text(study: Study) -> MethodsText:
    views = included(study)

    def from_views(paragraph: Paragraph) -> list[Sentence]:
        sentences: list[Sentence] = []
        for view in views:
            if view.paragraph == paragraph:
                sentences += view.methods(study)
        return sentences

    headed: list[tuple[str, list[Sentence]]] = [
        ("Data", [*_test_and_outcome(study), *_missing_data(study), *_design(study)]),
        (_score_heading(study), from_views("score")),
        ("Cutoffs", [*_rule_definition(study), *_rule_origin(study), *from_views("rule")]),
        ("Validation", [*from_views("validation"), *_other_trials(study, views)]),
        (_STATISTICS, [*_middle_results(study), *interval_methods(study)]),
        (_STATISTICS, from_views("analysis")),
        (_STATISTICS, [*_software(study, views)]),
    ]
    headed = [(heading, sentences) for heading, sentences in headed if sentences]
    texts, sources = citations.with_numbered_citations(sentences for _, sentences in headed)
    paragraphs: dict[str, list[str]] = {}
    for (heading, _), text in zip(headed, texts, strict=True):
        paragraphs.setdefault(heading, []).append(text)
    return MethodsText(paragraphs, sources)


def _score_heading(study: Study) -> str:
    if study.alerts:
        return "Alerts"
    return "Model" if is_model(study) else "Score"


# The participants


def _test_and_outcome(study: Study) -> Iterator[Sentence]:
    selection = study.analysis.selection
    score = study.cases.score
    direction = "lower" if score.lower_is_event else "higher"
    subject = "The prediction assessed" if is_model(study) else "The index test"
    yield f"{subject} was “{study.names.axis()}”, with {direction} values taken to indicate the event."
    if areas_view in included(study):
        yield from _other_tests(study)
    if score.order and not has_two_results(study):
        yield f"Its categories were ordered, from lowest to highest, as {in_full(score.order)}."

    outcome = study.cases.outcomes.assigned
    if study.analysis.comparator:
        yield (
            f"The comparator was {study.analysis.comparator}, with {in_full(outcome.event)} counted as positive and "
            f"{in_full(outcome.non_event)} as negative. Since it does not establish the true state, only "
            "agreement with "
            "it is reported, as the US Food and Drug Administration advises",
            citations.FDA,
            ".",
        )
    elif not study.table.timed:  # whose steps say what the event is
        event = f"{in_full(outcome.event)} counted as the event"
        if not selection.is_followed:
            event += f" and {in_full(outcome.non_event)} as its absence"
        role = "outcome" if is_model(study) or selection.is_followed else "reference standard"
        yield f"The {role} was recorded in “{outcome.column}”, with {event}."
    yield from study.table.steps
    excluded = sum(len(rows.numbers) for rows in study.table.excluded.values())
    if excluded:
        yield f"{counted(excluded, 'value was', 'values were')} excluded in the source file, and not analysed."
    if selection.where:
        yield f"The analysis was restricted to {all_of(map(str, selection.where))}."
    if selection.per_patient:
        yield f"Where a patient had several records, only the {KEPT_ROW[selection.per_patient]} was used."
    if selection.count:
        yield "The data were supplied as counts of participants."


def _other_tests(study: Study) -> Iterator[Sentence]:
    others = [study.on_column(column) for column in study.analysis.compared if column != study.score.column]
    names = [
        f"“{other.names.axis()}” ({'lower' if other.score.lower_is_event else 'higher'} values)" for other in others
    ]
    yield f"It was compared with {all_of(names)}."


def _missing_data(study: Study) -> Iterator[Sentence]:
    cases = study.cases
    imputation = cases.selection.imputation
    if imputation not in _NOT_ONE_IMPUTATION:
        yield f"One imputed data set (number {imputation}) was analysed as if its values had been observed."

    # Someone who lacks a second test's result stays in, and the rule's own methods say how.
    result = f"result of “{study.names.score}”" if study.rule.then else "test result"
    unit = "stay" if study.alerts else "participant"
    if is_model(study):
        result = "prediction"
    keeps_unverified = bool(cases.used_sample.verification)
    if cases.excluded:
        required = result if keeps_unverified else f"{result}, outcome"
        yield (
            f"{unit.capitalize()}s without a usable {required} or other required value were excluded, and nothing "
            "was imputed."
        )
    elif not keeps_unverified:
        yield f"No eligible {unit} lacked a {result} or an outcome."

    if cases.score.missing:
        yield f"Results recorded as {in_full(cases.score.missing)} were treated as missing."
    beyond = sum(cases.size(limit.rows) for limit in cases.scores.limits)
    if beyond:
        yield f"Results beyond the assay's limits (n = {beyond:,}) were kept, and ranked at or just past the limit."


def _design(study: Study) -> Iterator[Sentence]:
    cases = study.cases
    if cases.used_sample.follow_up:
        yield from _follow_up(cases)
        yield from _losses(cases)
    if cases.used_sample.verification:
        deciding_test = study.name_of(cases.verified_by[0])
        yield (
            "Partial verification was corrected for as by Begg and Greenes",
            citations.BEGG,
            ": each participant with an outcome was weighted by the inverse of their chance of having one, given "
            f"“{deciding_test}”, from an isotonic regression.",
        )
    elif cases.has_uncorrected_verification:
        yield "Whether the outcome was known depended on a test result, and this was not corrected for."
    weight = cases.selection.weight
    if weight:
        yield f"Estimates were weighted by the sampling weights in “{weight}”; strata were not modelled."


def _follow_up(cases: Cases) -> Iterator[Sentence]:
    selection = cases.selection
    span = (
        f"was given by “{selection.time}”" if selection.time else f"ran from “{selection.start}” to “{selection.end}”"
    )
    otherwise = in_full([selection.last_contact]) if selection.last_contact else selection.followed_until
    if otherwise:
        span += f" or, where that was blank, {'by' if selection.time else 'to'} {otherwise}"
    yield f"Follow-up {span}, and only events {cases.horizon_words} were counted."
    if selection.visits:
        judged = "Each participant's first result" if selection.visits == "first" else "Each result"
        yield f"{judged} was a landmark: time was counted from it to the participant's first event or last contact."

    competing = cases.outcomes.competing_names
    censoring = [value for value in cases.outcomes.assigned.non_event if value not in competing]
    if censoring:
        yield f"Follow-up that ended as {in_full(censoring)} was censored."
    if competing:
        yield f"Participants with a competing event ({in_full(competing)}) were counted as not having the event."


def _losses(cases: Cases) -> Iterator[Sentence]:
    if not cases.used_sample.lost.any():
        yield "No participant was lost to follow-up in that time."
        return
    if cases.is_lost_by_score:
        source = "Kaplan-Meier estimates within quantile ranges of the test result"
    else:
        source = "the Kaplan-Meier estimate, which assumes that loss is unrelated to the test result"
    yield (
        "Loss to follow-up was allowed for by weighting with the inverse probability of censoring",
        citations.BLANCHE,
        f", from {source}.",
    )
    if not cases.selection.loss:
        yield "That choice followed log-rank tests of whether loss depended on the result."


# The rule


def _rule_definition(study: Study) -> Iterator[Sentence]:
    rule = study.rule
    if rule.columns:
        yield f"Results were classified by this rule: {in_sentence(study.names.rule(rule))}."
        return
    if isinstance(rule, m.Tiers):
        tiers = [f"{zone.name}, {span}" for zone, span in zip(rule.zones, study.names.spans(rule), strict=True)]
        yield f"Results were grouped into {len(tiers)} tiers of risk ({'; '.join(tiers)})."
        yield "Where they are given as positive or negative, the highest tier is positive and the lowest negative."
        return
    negative, positive = study.names.calls(rule.thresholds)
    if has_two_results(study):
        yield f"The test had two results, so no cutoff was chosen; positive means {positive}."
    elif rule.has_middle:
        yield f"Results {negative} were defined as negative, those {positive} as positive, and the rest as equivocal."
    else:
        yield f"Results {positive} were defined as positive and all others as negative, so none was indeterminate."


def _has_several_cutoffs(rule: m.Rule) -> bool:
    return rule.has_middle or len(rule.parts) > 1


def _rule_origin(study: Study) -> Iterator[Sentence]:
    """Whether the rule was fixed beforehand and, if it was not, how it was come by."""
    standing = study.standing
    if not has_two_results(study):
        yield from _cutoff_origin(study)
    if standing.other_terms:
        yield f"The rule was chosen on other terms ({standing.other_terms})."
    if standing.other_horizon:
        yield f"The rule was set for events {standing.other_horizon}."
    if standing.picking:
        yield f"The test and its direction were picked by ranking these data, as {standing.picking} markers."
    yield from _compared_cutoffs(study)
    is_fitted = bool(study.score.column in study.analysis.derived and study.fit_of(study.score.column).digest)
    if study.overlaid and standing.kind in ("prespecified", "elsewhere") and not (is_fitted or standing.picking):
        yield "Nothing was fitted or chosen in the set that is called development, so both sets test the rule."


def _cutoff_origin(study: Study) -> Iterator[Sentence]:
    standing = study.standing
    cutoffs_were = "These cutoffs were" if _has_several_cutoffs(study.rule) else "This cutoff was"
    if standing.kind == "prespecified":
        yield f"{cutoffs_were} specified before the data were seen."
    elif standing.kind == "elsewhere":
        yield f"{cutoffs_were} derived in other patients and applied unchanged."
    elif standing.goal:
        yield f"{cutoffs_were} exploratory: ", *_choice_for_goal(study, m.Goal.parse(standing.goal))
        if study.rule.then:
            yield "The second test's cutoff was held fixed in that search."
        if not standing.meets_goal:
            yield "The rule as reported falls short of that goal."
    else:
        yield f"{cutoffs_were} exploratory, not pre-specified."


def _compared_cutoffs(study: Study) -> Iterator[Sentence]:
    """Where the cutoffs of any other compared scores came from."""
    others = [column for column in study.analysis.compared if column != study.score.column]
    unset = [study.name_of(column) for column in others if not study.rule_in_hand(column)]
    if unset and areas_view in included(study) and not study.alerts:
        yield (
            f"For {in_full(unset)}, the cutoff maximised Youden's index",
            citations.YOUDEN,
            f" in {_where_set(study)}.",
        )


def _where_set(study: Study) -> str:
    """The cases in which an exploratory rule was set."""
    if study.can_validate and not study.standing.has_seen_validation:
        return "the development set"
    return "these data"


def _choice_for_goal(study: Study, goal: m.Goal) -> Iterator[str | citations.Reference]:
    """The pieces of a clause that says where, for what and how the cutoffs were chosen."""
    yield "they were" if _has_several_cutoffs(study.rule) else "it was"
    yield f" chosen in {_where_set(study)}"
    if goal.terms[0].name == "youden":
        yield " to maximise Youden's index"
        yield citations.YOUDEN
    else:
        yield (
            " to meet a stated goal "
            f"({'; '.join(in_sentence(study.vocabulary.term_words(term)) for term in goal.terms)})"
        )
        if goal.moves_with_prevalence:
            yield at_stated(study.analysis.prevalence)
    if study.rule.by_group:
        yield " in each group"
    if study.rule.then:
        yield " with the fewest second tests"
    if study.standing.rounded:
        yield ", and then rounded"
    yield "."


def _other_trials(study: Study, views: list[View[Any]]) -> Iterator[Sentence]:
    """What was tried in other patients and is not among the results."""
    trial = study.standing.trial
    if trial and all(view.part != "validation" for view in views):
        yield f"The rule was also applied to other cases ({trial.title}); those results are not included."
    tries = len(trials_here(study.analysis))
    if tries > 1:
        yield f"In all, {tries} rules were tried on the validation data."
    removed_files = discarded_data(study.analysis)
    if removed_files:
        yield f"Rules were also tried on {in_full(removed_files)}; those results are not included."


# The statistics


def _middle_results(study: Study) -> Iterator[Sentence]:
    """How the results that are neither negative nor positive were analysed."""
    if isinstance(study.rule, m.Tiers) and study.vocabulary.offers("lr"):
        yield ("The risk and the likelihood ratio were estimated in each tier.")
        return
    if not study.has_equivocal:
        return
    if study.rule.has_middle:
        yield "Equivocal results were reported as a category of their own."
    else:
        yield "Results to which the whole rule could give no call were reported as equivocal, a category of their own."
    if study.analysis.comparator:
        yield "Agreement was estimated among the other results, and again with equivocal results counted either way."
        return
    yield (
        "Accuracy was estimated among the other results, and again in all participants. Rule-out sensitivity counts "
        "equivocal results as positive, and rule-in specificity counts them as negative."
    )


def _software(study: Study, views: list[View[Any]]) -> Iterator[Sentence]:
    if study.resampled or any(view.always_resamples for view in views):
        bootstrap = study.analysis.bootstrap
        units = "patients" if study.counts.patients < study.counts.rows else "participants"
        yield f"The bootstrap used {bootstrap.resamples:,} resamples of {units} (seed {bootstrap.seed})."
    guideline, source = ("TRIPOD+AI", citations.TRIPOD) if is_model(study) else ("STARD 2015", citations.STARD)
    yield f"Analyses were done with Cutline {VERSION}, and are reported with reference to {guideline}", source, "."
