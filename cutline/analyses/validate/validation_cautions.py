"""What should make a reader doubt a validation."""

from collections.abc import Iterator

from cutline.document.blocks import Note
from cutline.study import Study
from cutline.study.cohorts import validation_cases
from cutline.words import counted, listed

from .validation_numbers import Validation


def validation_cautions(study: Study, result: Validation) -> list[Note]:
    """Each caution about the trial itself, and then each about how the validation data differ."""
    texts = [*_about_independence(study), *_about_the_verdict(study, result), *_about_the_data(study)]
    return [Note(text, "caution") for text in texts]


def _about_independence(study: Study) -> Iterator[str]:
    judgement = study.standing.judgement
    assert judgement
    if study.standing.was_ranked:
        yield (
            "These rows were in a ranking of the markers that was shown before this score was chosen, so they are no "
            "independent test of it. Rank the development rows alone and take their leaders, or use other patients."
        )
    elif judgement.pooled:
        yield (
            "This rule was explored before these rows were set aside, so they are no independent test of it. "
            "Choose it again on the development rows alone."
        )


def _about_the_verdict(study: Study, result: Validation) -> Iterator[str]:
    judgement = study.standing.judgement
    assert judgement
    if judgement.unverified:
        yield (
            "Who has an outcome depends on the score, so these figures are biased and cannot validate the rule. On "
            "Data, choose to correct for the missing outcomes (--unverified correct), or get an outcome for everyone."
        )
    if judgement.reweighed:
        yield (
            "The weights for missing outcomes were changed after this rule fell short here, so these cases can no "
            "longer validate it. That takes other patients."
        )
    if result.mixed:
        yield "This rule has both met and missed its goal, so it is not validated. Any account of it must give both."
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
    if judgement.below_chance:
        yield "The validation ROC area is below chance. Check that the event is coded the same way there."


def _about_the_data(study: Study) -> Iterator[str]:
    selection = study.analysis.selection
    cohort = study.analysis.cohort
    cases = validation_cases(study)

    unapplied = []
    for condition in selection.where:
        column = cohort.column_for(condition.column) if cohort else condition.column
        if not cases.table.has(column):
            unapplied.append(condition)
    if unapplied:
        yield f"The second file lacks the column to keep only {listed(unapplied)}, so all its rows count."
    if selection.count and cohort and not cohort.selection.count:
        yield f"The second file has no column “{selection.count}”, so each of its rows is one case."
    if not study.table.has(cases.score.column) or study.table.find(cases.score.column) != study.score.column:
        yield f"The rule for “{study.score.column}” is applied to the second file's “{cases.score.column}”."
    (median,) = cases.counts.quantiles([0.5])
    if not study.counts.scores[0] <= median <= study.counts.scores[-1]:
        yield "Most validation scores lie outside the development range. Check that the units are the same."
