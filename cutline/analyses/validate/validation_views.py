"""A locked rule in the validation cases, in sentences and tables."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts.alert_cells import chief_cells, chief_headings
from cutline.analyses.check.calibration import CALIBRATION_NAMES, calibration, validation_caution
from cutline.analyses.data.cautions import limit_notes, reading_cautions
from cutline.analyses.data.row_accounts import rows_grid
from cutline.analyses.performance.performance_numbers import AtRule, performance
from cutline.analyses.performance.performance_views import matrix_grid
from cutline.analyses.performance.tier_tables import neighbours_note, outer_cutoffs_note, tiers_grid
from cutline.analyses.performance.uncalled_cases import uncalled_cautions
from cutline.document import citations
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.citations import Sentence
from cutline.document.measure_columns import measure_row
from cutline.document.table_cells import Style, count, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.words import counted, maybe, percent, three

from .validation_cautions import validation_cautions
from .validation_numbers import TargetResult, Validation, validation
from .validation_picture import picture

_SHORTFALLS = {"unclear": "Unclear", "missed": "Not validated", "no target": "Tested, not validated"}
_ANSWERED_KEYS = ("sensitivity", "specificity", "ppv", "npv", "accuracy")
_OVER_ALL_KEYS = (*m.headline_measures(has_middle=True), "reportable")


def headline(study: Study, result: Validation) -> str:
    """The verdict, the chief figures beside those of the development cases, and any other trial's result."""
    figures = "; ".join(_then_and_now(study, result))
    sentences = [_verdict_sentence(result), f"In {counted(result.cases.used, 'validation case')}: {figures}."]
    if study.standing.other_results:
        sentences.append(study.standing.other_results)
    return " ".join(sentences)


def _verdict_sentence(result: Validation) -> str:
    if result.verdict != "met":
        return f"{_SHORTFALLS[result.verdict]}: {result.finding}."
    if result.mixed:
        return "Mixed results: here it met each target with 95% confidence."
    return "Validated: it met each target with 95% confidence."


def _then_and_now(study: Study, result: Validation) -> Iterator[str]:
    """Each tier's risk, or else each chief measure, with what it was in the development cases."""
    development = study.result_of(performance)

    def then_and_now(before: m.Estimate, after: m.Estimate, style: Style = percent) -> str:
        now = maybe(after.value, style)
        return f"{now} (was {maybe(before.value, style)})" if study.is_locked else now

    if result.alerts and development.alerts:
        yield f"events caught {then_and_now(development.alerts.share_caught, result.alerts.share_caught)}"
        yield f"alerts a day {then_and_now(development.alerts.per_day, result.alerts.per_day, words.tenths)}"
        return
    if result.tiers and development.tiers:
        for before, after in zip(development.tiers, result.tiers, strict=True):
            yield f"{study.vocabulary.phrases.risk} in “{after.name}” {then_and_now(before.risk, after.risk)}"
        return
    keys = _OVER_ALL_KEYS if study.has_equivocal else m.headline_measures(has_middle=False)
    for key in keys:
        label = words.in_sentence(study.vocabulary.label(key))
        yield f"{label} {then_and_now(development.measures[key], result.measures[key])}"


def findings(study: Study, result: Validation) -> list[Note | Grid]:
    """Each target, and each real fall from the development figures. With groups, only a shortfall has a sentence."""
    blocks: list[Note | Grid] = []
    if any(target.group is not None for target in result.targets):
        blocks += [_target_note(target) for target in result.targets if target.verdict != "met"]
        blocks.append(_targets_grid(result.targets))
    else:
        blocks += [_target_note(target) for target in result.targets]
    return blocks + [_fall_caution(study, key, change) for key, change in result.falls.items()]


def _target_note(target: TargetResult) -> Note:
    figure = f"{target.measure} is {words.with_interval(target.found, target.style)}"
    if target.found.value is None:
        evidence = "There is no case to judge it by."
    elif target.verdict == "missed" or target.found.low is None:
        evidence = f"{figure}."
    else:
        evidence = f"{figure}, and its one-sided 95% bound is {target.style(target.bound)}."
    text = f"Target “{target.target}”: {target.verdict}. {evidence}"
    return Note(text, "plain" if target.verdict == "met" else "caution")


def _targets_grid(targets: list[TargetResult]) -> Grid:
    rows = []
    for target in targets:
        bound = None if target.found.low is None else target.bound
        verdict = target.verdict.capitalize()
        figures = [with_interval(target.found, target.style), number(bound, target.style)]
        rows.append(Row([target.target, verdict, target.measure, *figures]))
    header = ["Target", "Verdict", "Judged by", words.IntervalHeading("Result"), "One-sided 95% bound"]
    return Grid("The targets, in all the cases and in each group", header, rows, text_columns=3)


def _fall_caution(study: Study, key: str, change: m.Estimate) -> Note:
    assert change.value is not None
    if key == "auc":
        fall = f"The ROC area fell by {three(-change.value)}"
    else:
        fall = f"The {words.in_sentence(study.vocabulary.label(key))} fell by {words.points(-change.value)} points"
    return Note(f"{fall} from the development cases, which is more than chance explains.", "caution")


def _tables(study: Study, result: Validation) -> list[Block]:
    """Development beside validation, with the validation cases' own tiers or matrix."""
    has_middle = study.has_equivocal or bool(result.counts.equivocal)
    both = _both_sides_grid(study, result, has_middle)
    if result.tiers:
        return [
            tiers_grid(study, result.tiers, "Tiers in the validation cases", live=False),
            neighbours_note(study, result.tiers, live=False),
            both,
            outer_cutoffs_note(study.vocabulary),
        ]
    cases = study.validation_cases()
    title = f"{study.vocabulary.phrases.matrix} in the validation cases{cases.weighted_suffix}"
    return [[both, matrix_grid(None, result.counts, cases.names, has_middle, title)]]


def _both_sides_grid(study: Study, result: Validation, has_middle: bool) -> Grid:
    development = study.result_of(performance)
    rows = _size_rows(development, result)
    if development.alerts and result.alerts:
        sides = zip(
            chief_headings(study.counts), chief_cells(development.alerts), chief_cells(result.alerts), strict=True
        )
        rows += map(Row, sides)
    if result.tiers:
        rows += _tier_rows(study, development, result)
    else:
        rows += _measure_rows(study, development, result, has_middle)

    rows.append(measure_row(study.vocabulary, "auc", development.curve, result.curve, qualifier=study.of_score_alone))
    if result.calibration:
        fits = (calibration(study), result.calibration)
        for key, label in CALIBRATION_NAMES.items():
            rows.append(Row([label, *(with_interval(getattr(fit, key), three) for fit in fits)]))
    if not study.is_locked:  # it has no development cases
        own_rows = [Row([row.cells[0], row.cells[-1]]) for row in rows]
        return Grid("The validation cases, with 95% intervals", ["Measure", "Validation"], own_rows)
    return Grid("Development and validation, with 95% intervals", ["Measure", "Development", "Validation"], rows)


def _size_rows(development: AtRule, result: AtRule) -> list[Row]:
    sides = (development.cases, result.cases)
    rows = [
        Row(["Cases", *(count(side.used) for side in sides)]),
        Row(["Events", *(count(side.events, side.prevalence) for side in sides)]),
    ]
    if result.cases.lost is not None:
        rows.append(Row(["Lost before the horizon", *(count(side.lost or 0) for side in sides)]))
    return rows


def _tier_rows(study: Study, development: AtRule, result: AtRule) -> list[Row]:
    """Each tier's risk, and then the measures at the outer cutoffs."""
    assert development.tiers and result.tiers
    risk = study.vocabulary.phrases.risk.capitalize()
    rows = [
        Row([f"{risk} in “{after.name}”", with_interval(before.risk), with_interval(after.risk)])
        for before, after in zip(development.tiers, result.tiers, strict=True)
    ]
    outer = m.headline_measures(has_middle=True)
    return rows + [measure_row(study.vocabulary, key, development.measures, result.measures) for key in outer]


def _measure_rows(study: Study, development: AtRule, result: AtRule, has_middle: bool) -> list[Row]:
    sides = (development.measures, result.measures)
    rows = []
    if has_middle:
        rows += [measure_row(study.vocabulary, key, *sides) for key in _OVER_ALL_KEYS]
    among_answers = ", among answers" if has_middle else ""
    rows += [
        measure_row(study.vocabulary, key, *sides, qualifier=among_answers)
        for key in study.vocabulary.offered(_ANSWERED_KEYS)
    ]
    rows += [
        measure_row(study.vocabulary, key, *sides) for key in study.vocabulary.offered(("lr_positive", "lr_negative"))
    ]
    return rows


def _needs(study: Study) -> str:
    if study.standing.trial and study.awaited_cohort:
        return f"Upload “{study.awaited_cohort}” again."
    return "" if study.standing.trial else "Lock this rule on Validate first."


def _methods(study: Study) -> Iterator[Sentence]:
    result = study.result_of(validation)
    if study.analysis.cohort:
        source = "a separate data set"
    elif study.can_validate:
        source = f"part of the same data set ({result.data})"
    else:
        source = "these data"
    yield f"The unchanged rule was applied to {source}, with {counted(result.cases.used, 'validation case')}."
    if not all(target.is_share for target in result.targets):
        yield "A limit on alerts counted as met only if the one-sided 95% bound of their rate kept to it."
    elif result.targets:
        yield (
            "A target counted as met only if its one-sided 95% bound, from the Clopper-Pearson method",
            citations.CLOPPER,
            ", met it.",
        )
    if any(target.group is not None for target in result.targets):
        yield "Each target had to be met in every group, and in all the cases together."
    if study.standing.judgement and study.standing.judgement.pooled:
        yield "Those cases had been seen when the rule was chosen, so they are no independent test."


@view(
    "validation",
    "Validation",
    "Does the unchanged rule hold in other patients?",
    validation,
    key="validation",
    part="validation",
    at_rule=True,
    needs=_needs,
    methods=_methods,
    is_headline=True,
    sides="neither",
    paragraph="validation",
)
def validation_view(study: Study, result: Validation) -> list[Block]:
    """The verdict, what speaks against it, its picture, the figures on both sides, and the validation rows."""
    cases = study.validation_cases()
    return [
        Note(headline(study, result), "lead"),
        Note(f"{study.names.rule(study.rule)}, unchanged. Validation data: {result.data}."),
        *validation_cautions(study, result),
        *validation_caution(study.in_validation if study.is_locked else study),
        picture(study, result),
        *study.cached(reading_cautions, cases),
        *uncalled_cautions(study.vocabulary, cases.counts, study.rule),
        *findings(study, result),
        *_tables(study, result),
        rows_grid(cases, result.rows),
        *limit_notes(cases, study.rule),
    ]
