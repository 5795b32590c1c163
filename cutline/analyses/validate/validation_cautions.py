"""What should make a reader doubt a validation."""

from collections.abc import Iterator

from cutline.analyses.markers.repeated_choice import cross_validated
from cutline.document.blocks import Note
from cutline.study import Study
from cutline.study.judgement import data_in_doubt
from cutline.study.provenance import was_fitted_to_validation_cases, was_ranked_in_validation_cases
from cutline.words import all_of, counted, listed, percent, three

from .validation_numbers import Validation


def validation_cautions(study: Study, result: Validation) -> list[Note]:
    """Each caution about the trial itself, and then each about how the validation data differ."""
    texts = [*_about_the_verdict(study, result), *_about_the_data(study)]
    notes = [Note(text, "caution") for text in texts]
    spoilt = independence_note(study)
    return [spoilt, *notes] if spoilt else notes


def independence_note(study: Study) -> Note | None:
    """A caution if the validation cases helped to choose the marker or its cutoff, with a cross-validated figure.

    It can be shown before the rule is locked, since the figure comes from the development cases alone.
    """
    if study.can_validate and was_fitted_to_validation_cases(study):
        return Note(
            "These patients are no longer an independent test, because the score was recalibrated in them. That takes "
            "further patients.",
            "caution",
        )
    if study.standing.kind == "moved":
        return Note(
            "The validation patients are no independent test of this rule, because it was moved while they were shown, "
            "or set by hand after that. Go back to the locked rule, or meet a goal while only the development cases "
            "are shown.",
            "caution",
        )
    if study.result_of(was_ranked_in_validation_cases):
        cause = (
            "The validation patients are no independent test, because they were in the ranking of the markers that "
            "was shown before this score was chosen. Choosing the cutoff again does not undo that."
        )
    elif study.standing.kind == "pooled":
        cause = (
            "The validation patients are no independent test of this cutoff, because it was set while they were "
            "still included. Choose the cutoff again on Choose, now that they are set aside, and they will be."
        )
    else:
        return None
    return Note(f"{cause} {study.result_of(_cross_validated_sentence)}", "caution")


def _cross_validated_sentence(study: Study) -> str:
    """What to expect in new patients, by repeating the choices in resamples of the development cases."""
    result = cross_validated(study)
    if result is None:
        return "No resampling can repeat that choice, so only new patients can say how good the rule is."
    figures = [f"a ROC area of {three(result.auc)}"] if result.auc is not None else []
    figures += [f"{study.vocabulary.noun(key)} {percent(share)}" for key, share in result.shares.items()]
    if not figures:
        return "There are too few cases for a cross-validated figure."
    repeated = "the cutoff" if result.auc is None else "the markers and the cutoff"
    return f"By cross-validation, which chooses {repeated} afresh each time, expect {all_of(figures)} in new patients."


def _about_the_verdict(study: Study, result: Validation) -> Iterator[str]:
    judgement = study.standing.judgement
    assert judgement
    if judgement.unverified:
        yield (
            "Whether a patient's outcome is known depends on the score, so these figures are biased and cannot "
            "validate the rule. Correct for the missing outcomes on Data (--unverified correct), or find them out."
        )
    if judgement.reweighed:
        yield (
            "The weights for missing outcomes were changed after this rule fell short here, so these cases can no "
            "longer validate it. That takes other patients."
        )
    if result.mixed:
        yield "This rule met its goal in one test and missed it in another, so it is not validated. Report both."
    if result.tries > 1:
        yield (
            f"{result.tries} rules have been judged on these validation data. Choosing the best of them makes its "
            "figures optimistic again."
        )
    if judgement.shared:
        yield (
            f"{counted(judgement.shared, 'validation row has', 'validation rows have')} an identifier that is in the "
            "development data too. If they are the same patients, this is no independent test."
        )
    if data_in_doubt(study):
        yield "If the validation file holds other patients, say so on Validate (--patients other)."
    if judgement.below_chance:
        yield "The validation ROC area is below chance. Check that the event is coded the same way there."


def _about_the_data(study: Study) -> Iterator[str]:
    selection = study.analysis.selection
    cohort = study.analysis.cohort
    cases = study.validation_cases()

    unapplied = []
    for condition in selection.where:
        column = cohort.column_for(condition.column) if cohort else condition.column
        if not cases.table.has(column):
            unapplied.append(condition)
    if unapplied:
        yield f"The second file lacks the column for the subset ({listed(unapplied)}), so all its rows are used."
    if selection.count and cohort and not cohort.selection.count:
        yield f"The second file has no column “{selection.count}”, so each of its rows is one case."
    if not study.table.has(cases.score.column) or study.table.find(cases.score.column) != study.score.column:
        yield f"The rule for “{study.score.column}” is applied to the second file's “{cases.score.column}”."
    (median,) = cases.counts.quantiles([0.5])
    if not study.counts.scores[0] <= median <= study.counts.scores[-1]:
        yield "Most validation scores lie outside the development range. Check that the units are the same."
