"""A locked rule in other patients."""

from collections.abc import Iterator

from cutline import words
from cutline.analyses.check.calibration import CALIBRATION_NAMES, calibration
from cutline.analyses.data.cautions import limit_notes, reading_cautions
from cutline.analyses.data.row_accounts import rows_grid
from cutline.analyses.performance.performance_numbers import performance
from cutline.analyses.performance.performance_views import OVER_ALL, matrix_grid
from cutline.analyses.performance.second_tests import lacking
from cutline.analyses.performance.tier_tables import OUTER, doubts, tiers_grid
from cutline.document import citations
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.citations import Sentence
from cutline.document.table_cells import count, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.cohorts import validation_cases
from cutline.words import counted, percent, three

from . import validation_numbers as results

_VERDICTS = {
    "met": "Validated: every target is cleared by its one-sided 95% bound.",
    "unclear": "Unclear: {}.",
    "missed": "Not validated: {}.",
    "no target": "Tested, not validated: {}.",
}


def headline(study: Study, found: results.Validation) -> str:
    before = study.view(performance).measures
    changes = [
        f"{words.label(key)} {words.maybe(found.measures[key].value)} (was {words.maybe(before[key].value)})"
        for key in (OVER_ALL[:3] if study.has_equivocal else ("sensitivity", "specificity"))
    ]
    if found.tiers:
        changes = [
            f"risk in “{now.name}” {words.maybe(now.risk.value)} (was {words.maybe(was.risk.value)})"
            for was, now in zip(study.view(performance).tiers or (), found.tiers, strict=True)
        ]
    verdict = _VERDICTS[found.verdict].format(found.finding)
    if found.mixed and found.verdict == "met":
        verdict = "Mixed results: here, every target is cleared by its one-sided 95% bound."
    figures = f"In {counted(found.cases.used, 'validation case')}: {'; '.join(changes)}."
    return " ".join(filter(None, [verdict, figures, study.standing.other_results]))


def _target_note(target: results.TargetResult) -> Note:
    text = f"Target “{target.target}”: {target.verdict}. "
    if target.found.value is None:
        text += "There is no case to judge it by."
    elif target.verdict == "missed":
        text += f"{target.measure} is {words.with_interval(target.found)}."
    else:
        bound = f"its one-sided 95% bound is {percent(target.bound)}"
        text += f"{target.measure} is {words.with_interval(target.found)}, and {bound}."
    return Note(text, "plain" if target.verdict == "met" else "caution")


def _groups_grid(targets: list[results.TargetResult]) -> Grid:
    rows = []
    for target in targets:
        bound = None if target.found.value is None else target.bound
        rows.append(Row([target.target, target.verdict.capitalize(), with_interval(target.found), number(bound)]))
    header = ["Target", "Verdict", "Found (95% interval)", "One-sided 95% bound"]
    return Grid("The targets, in all the cases and in each group", header, rows, 2)


def findings(found: results.Validation) -> list[Note | Grid]:
    """Each target, and each real fall from the development figures. With groups, only a shortfall has a sentence."""
    notes: list[Note | Grid] = []
    if any(target.group is not None for target in found.targets):
        notes += [_target_note(target) for target in found.targets if target.verdict != "met"]
        notes.append(_groups_grid(found.targets))
    else:
        notes += map(_target_note, found.targets)
    for key, change in found.falls.items():
        fall = (
            f"{three(-(change.value or 0))}" if key == "auc" else f"{words.tenths(-100 * (change.value or 0))} points"
        )
        name = "ROC area" if key == "auc" else words.label(key).lower()
        notes.append(
            Note(f"The {name} fell by {fall} from the development cases, more than chance explains.", "caution")
        )
    return notes


def _cautions(study: Study, found: results.Validation) -> Iterator[str]:
    analysis, other, judgement = study.analysis, validation_cases(study), study.standing.judgement
    if study.standing.was_ranked:
        yield (
            "These rows were in a ranking of the markers that was shown before this score was chosen, so they are no "
            "independent test of it. Rank the development rows alone and take their leaders, or use other patients."
        )
    elif judgement and judgement.pooled:
        yield (
            "This rule was explored before these rows were set aside, so they are no independent test of it. "
            "Choose it again on the development rows alone."
        )
    if judgement and judgement.unverified:
        yield (
            "Who has an outcome depends on the score, so these figures are biased and cannot validate the rule. On "
            "Data, choose to correct for the missing outcomes (--unverified correct), or get an outcome for everyone."
        )
    if judgement and judgement.reweighed:
        yield (
            "The weights for missing outcomes were changed after this rule fell short here, so these cases can no "
            "longer validate it. That takes other patients."
        )
    if found.mixed:
        yield "This rule has both met and missed its goal, so it is not validated. Any account of it must give both."
    if found.tries > 1:
        yield (
            f"{found.tries} rules have been judged on these validation data. Choosing the best of them makes its "
            "figures optimistic again."
        )
    if judgement and judgement.shared:
        yield (
            f"{counted(judgement.shared, 'validation row has', 'validation rows have')} an identifier that is in the "
            "development data too. If they are the same patients, this is no independent test."
        )
    if judgement and judgement.below_chance:
        yield "The validation ROC area is below chance. Check that the event is coded the same way there."
    there = analysis.cohort.column_for if analysis.cohort else str
    if lost := [rule for rule in analysis.selection.where if not other.table.has(there(rule.column))]:
        yield f"The second file lacks the column to keep only {words.listed(lost)}, so all its rows count."
    if analysis.selection.count and analysis.cohort and not analysis.cohort.selection.count:
        yield f"The second file has no column “{analysis.selection.count}”, so each of its rows is one case."
    if not study.table.has(other.score.column) or study.table.find(other.score.column) != study.score.column:
        yield f"The rule for “{study.score.column}” is applied to the second file's “{other.score.column}”."
    if not study.counts.scores[0] <= other.counts.quantiles([0.5])[0] <= study.counts.scores[-1]:
        yield "Most validation scores lie outside the development range. Check that the units are the same."


def _needs(study: Study) -> str:
    if study.standing.trial and study.awaited_cohort:
        return f"Upload “{study.awaited_cohort}” again."
    return "" if study.standing.trial else "Validate this rule on Choose first."


def _methods(study: Study) -> Iterator[Sentence]:
    found = study.view(results.validation)
    yield f"The unchanged rule was applied to {counted(found.cases.used, 'validation case')} ({found.data})."
    if found.targets:
        yield (
            "A target counted as met only if its one-sided 95% bound, from the Clopper-Pearson method",
            citations.CLOPPER,
            ", cleared it.",
        )
    if any(target.group is not None for target in found.targets):
        yield "Each target had to be met in every group, and in all the cases together."
    if study.standing.kind == "pooled":
        yield "Those cases had been seen when the rule was chosen, so they are no independent test."


@view(
    "validation",
    "Validation",
    "Does the unchanged rule hold in other patients?",
    results.validation,
    key="validation",
    part="validation",
    at_rule=True,
    needs=_needs,
    methods=_methods,
    is_headline=True,
    of_development=False,
    paragraph="validation",
)
def validation_view(study: Study, found: results.Validation) -> list[Block]:
    other, band, sides = validation_cases(study), study.has_equivocal, (study.view(performance), found)
    band = band or bool(found.counts.equivocal)
    answered = ("sensitivity", "specificity", "ppv", "npv", "accuracy")
    rows = [
        Row(["Cases", *(count(side.cases.used) for side in sides)]),
        Row(["Events", *(count(side.cases.events, side.cases.prevalence) for side in sides)]),
    ]
    if found.cases.lost is not None:
        rows.append(Row(["Lost before the horizon", *(count(side.cases.lost or 0) for side in sides)]))
    for place, name in enumerate(tier.name for tier in found.tiers or ()):
        rows.append(
            Row([f"Risk in “{name}”", *(with_interval(side.tiers[place].risk) for side in sides if side.tiers)])
        )
    keys = (*OVER_ALL[:3] * band, *answered, "lr_positive", "lr_negative")
    labels = {key: words.label(key) + ", among answers" * (band and key in answered) for key in keys}
    for key, label in (OUTER if found.tiers else labels).items():
        rows.append(Row([label, *(with_interval(side.measures[key], words.style(key)) for side in sides)]))
    rows.append(
        Row(
            [
                "AUC" + f" of {study.names.score} alone" * bool(study.rule.columns),
                *(with_interval(side.curve["auc"], three) for side in sides),
            ]
        )
    )
    if found.calibration:
        fits = (calibration(study), found.calibration)
        for key, label in CALIBRATION_NAMES.items():
            rows.append(Row([label, *(with_interval(getattr(fit, key), three) for fit in fits)]))
    both = Grid("Development and validation, with 95% intervals", ["Measure", "Development", "Validation"], rows)
    tables: list[Block] = (
        [
            tiers_grid(study, found.tiers, "Tiers in the validation cases", False),
            doubts(study, found.tiers, False),
            both,
        ]
        if found.tiers
        else [
            [
                both,
                matrix_grid(
                    None,
                    found.counts,
                    other.names,
                    band,
                    "Confusion matrix in the validation cases" + other.weighted_suffix,
                ),
            ]
        ]
    )
    return [
        Note(headline(study, found), "lead"),
        Note(f"{study.names.rule(study.rule)}, unchanged. Validation data: {found.data}."),
        *(Note(text, "caution") for text in _cautions(study, found)),
        *study.recall(reading_cautions, other),
        *lacking(study, other.counts),
        *findings(found),
        *tables,
        rows_grid(other, found.rows),
        *limit_notes(other, study.rule),
    ]
