"""The options that the commands share, and the study that they describe."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import click

from cutline import metrics as m
from cutline.reading.cells import key, looks_numeric
from cutline.reading.files import File, read_bytes
from cutline.reading.outcomes import OutcomeQuestion
from cutline.reading.questions import Question
from cutline.reading.table import Layout
from cutline.study import analysis as saving
from cutline.study.analysis import Entry, Stated
from cutline.study.answers import answered
from cutline.study.changes import Study, source_of
from cutline.study.opening import held_out_rows, load, read, reopened
from cutline.words import quoted

Command = Callable[..., None]
Options = dict[str, Any]


def _options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def _many(name: str, metavar: str, words: str) -> Callable[[Command], Command]:
    return click.option(name, multiple=True, metavar=metavar, help=f"{words} May be repeated.")


study_options = _options(
    click.option("--outcome", metavar="COL", help="The column that says who had the event."),
    _many("--score", "COL", "The column with the score."),
    _many("--event", "VALUE", "The outcome that is the event."),
    _many("--non-event", "VALUE", "An outcome that is not the event."),
    _many("--leave-out", "VALUE", "An outcome whose rows are left out."),
    _many("--lower-is-event", "COL", "A score whose low values mean the event."),
    click.option("--probability", is_flag=True, help="The score is a probability of the event, or a percentage."),
    click.option("--order", metavar="A,B,C", help="The order of a score's words, lowest first."),
    _many("--missing", "CODE", "A score that means no result, such as 999."),
    click.option(
        "--decimal",
        type=click.Choice(["point", "comma"]),
        metavar="point|comma",
        help="The decimal mark, where 1,234 is in doubt.",
    ),
    _many("--real", "CODE", "A real score that looks like a missing code."),
    _many("--lowest", "WORD", "A word, such as ND, for a result below every number."),
    _many("--highest", "WORD", "A word for a result above every number."),
    click.option("--percentages", is_flag=True, help="The probabilities are percentages, though most are below 1."),
    click.option("--count", metavar="COL", help="The number of cases that each row stands for."),
    _many("--not-count", "COL", "A column that looks like a count but is none."),
    click.option("--real-counts", is_flag=True, help="The counts are observed cases, not survey weights."),
    click.option(
        "--hidden-rows",
        type=click.Choice(["use", "leave-out"]),
        metavar="use|leave-out",
        help="What to do with a sheet's hidden rows.",
    ),
    click.option(
        "--imputation", metavar="N|all", help="Which of a file's stacked imputations to use; 0 is the original."
    ),
    click.option("--id", "identifier", metavar="COL", help="A case identifier, to check for repeats."),
    _many("--where", "COL=VALUE", "Use only these rows."),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet."),
    click.option("--header-row", type=int, metavar="N", help="The row with the column names; 0 for none."),
    click.option("--catalog", metavar="FILE", help="The .sas7bcat file with a SAS file's value labels."),
    click.option("--group", metavar="COL", help="Also show each subgroup."),
    click.option("--fold", metavar="COL", help="Also show the mean and SD over cross-validation folds."),
    click.option("--prevalence", type=float, metavar="P", help="Also show the rule at this prevalence, such as 0.03."),
    _many("--cutoff", "X", "Positive at or above X; one for each score."),
    click.option("--band", nargs=2, metavar="LOW HIGH", help="Equivocal strictly between LOW and HIGH."),
    click.option("--choose", metavar="GOAL", help="Find the rule for a goal, such as youden or sensitivity=0.95."),
    click.option("--strict", type=click.Choice(["positive", "negative", "both"]), help="Leave the edge out of a call."),
    click.option("--prespecified", is_flag=True, help="The rule was fixed before these data were seen."),
    click.option("--validate", metavar="FILE", help="Judge the unchanged rule on a second file."),
    click.option("--validate-sheet", metavar="NAME", help="That file's sheet."),
    click.option("--validate-count", metavar="COL", help="That file's count column, where it has another."),
    _many("--validate-event", "VALUE", "That file's event, where it has other outcome values."),
    _many("--validate-non-event", "VALUE", "An outcome in that file that is not the event."),
    _many("--validate-leave-out", "VALUE", "An outcome in that file whose rows are left out."),
    _many("--validate-where", "COL=VALUE", "Keep these rows for validation, and use the rest to develop."),
    click.option("--resamples", type=int, metavar="N", help="For the bootstrap.  [default: 1000]"),
    click.option("--seed", type=int, metavar="N", help="For the bootstrap.  [default: 1]"),
    click.option("--analysis", metavar="FILE", help="Open a saved analysis, instead of naming the columns."),
)
_COLUMNS = ("event", "non_event", "leave_out", "lower_is_event", "probability", "identifier", "sheet", "header_row")
# These answer questions, which other data can raise under a saved analysis too.
_ANSWERS = (
    "missing",
    "decimal",
    "real",
    "lowest",
    "highest",
    "percentages",
    "count",
    "not_count",
    "real_counts",
    "hidden_rows",
    "imputation",
)


def _filters(given: Sequence[str]) -> dict[str, list[str]]:
    filters: dict[str, list[str]] = {}
    for text in given:
        column, equals, value = text.partition("=")
        if not equals:
            raise m.InputError(f"Write a filter as COLUMN=VALUE, not “{text}”.")
        filters.setdefault(column, []).append(value)
    return filters


def open_study(file: File, options: Options) -> Study:
    if any("," in code for code in options["missing"]):
        raise m.InputError("Give each missing code its own --missing, and write it without a comma.")
    meanings = {name: options[f"validate_{name}"] for name in ("event", "non_event", "leave_out")}
    if not options["validate"] and (options["validate_sheet"] or options["validate_count"] or any(meanings.values())):
        raise m.InputError("Name the validation file too, with --validate FILE. It may be the same workbook.")
    if options["analysis"]:
        if extra := [name for name in ("outcome", "score", "order", "where", *_COLUMNS) if options[name]]:
            raise m.InputError(f"A saved analysis names its own columns. Leave out --{extra[0].replace('_', '-')}.")
        study = reopened(file, saving.load(read_bytes(options["analysis"]))).at_decision()
        study = _with_answers(study, {name: options[name] for name in _ANSWERS if options[name]})
        if held_out := held_out_rows(study.table, _filters(options["validate_where"])):
            study = study.with_selection(replace(study.analysis.selection, held_out=held_out))
    elif options["outcome"] and options["score"]:
        study = load(
            file,
            options["outcome"],
            options["score"],
            order=options["order"] or (),
            where=_filters(options["where"]),
            validate_where=_filters(options["validate_where"]),
            **{name: options[name] for name in (*_COLUMNS, *_ANSWERS)},
        )
    else:
        raise m.InputError("Name the columns with --outcome COL and --score COL, or give --analysis FILE.")
    changes = {name: study.table.find(options[name]) for name in ("group", "fold") if options[name]}
    changes |= {"prevalence": options["prevalence"]} if options["prevalence"] is not None else {}
    resampling = {name: options[name] for name in ("resamples", "seed") if options[name] is not None}
    study = _with_rule(study.changed(bootstrap=replace(study.analysis.bootstrap, **resampling), **changes), options)
    if options["validate"]:
        cohort = study.analysis.cohort
        layout = cohort.source.layout if cohort and not options["validate_sheet"] else Layout(options["validate_sheet"])
        second = read(options["validate"], layout)
        same = cohort and cohort.source.has_data_of(source_of(second, layout)) and not any(meanings.values())
        study = replace(study, second=second) if same else study.with_cohort(second, layout, **meanings)
        if options["validate_count"]:
            study = answered(study, {"count": options["validate_count"]}, study.score.column, in_second=True)
        study.cases_of(study.score)
        try:
            return study.validated()
        except Question as question:
            question.message = f"In {second.name}: {question.message}"
            for answer in question.answers:
                if answer.settings.get("count"):
                    answer.settings["validate_count"] = answer.settings.pop("count")
            raise
        except m.InputError as error:
            settings = [f"validate_{name}" for name in meanings] * isinstance(error, OutcomeQuestion)
            raise m.InputError(f"In {second.name}: {error.message}", *settings) from None
    return study.validated() if options["validate_where"] else study


def _with_answers(study: Study, given: Options) -> Study:
    """They hold for every score. Codes and words are added to the saved ones."""
    for entry in map(study.entry, dict.fromkeys([study.score.column, *study.analysis.compared])):
        before = vars(entry.score) | vars(study.analysis.selection)
        settings = {
            name: tuple(dict.fromkeys(before[name] + value)) if isinstance(value, tuple) else value
            for name, value in given.items()
        }
        if "missing" in settings:  # with other cases, a rule no longer answers its goal
            study = study.with_score(replace(entry.score, missing=settings["missing"]), current=False)
        study = answered(study, settings, entry.score.column)
    return study


def _with_rule(study: Study, options: Options) -> Study:
    cutoffs, band, goal, strict = (options[name] for name in ("cutoff", "band", "choose", "strict"))
    if sum(map(bool, (cutoffs, band, goal))) > 1:
        raise m.InputError("Give only one of --cutoff, --band and --choose.")
    if (strict or options["prespecified"]) and not (cutoffs or band):
        raise m.InputError("--strict and --prespecified describe a rule given with --cutoff or --band.")
    columns = study.analysis.compared if options["score"] and study.analysis.compared else (study.score.column,)
    if cutoffs and len(cutoffs) != len(columns):
        raise m.InputError("Give one --cutoff for each --score, in the same order.")
    if band and len(columns) > 1:
        raise m.InputError("--band is in one score's units. With several, give each a --cutoff, or use --choose.")
    if cutoffs and strict in ("negative", "both"):
        raise m.InputError("A cutoff calls negative whatever it does not call positive. Use --strict positive.")
    if goal:
        for column in reversed(columns):
            study = study.with_entry(study.entry(column)).with_goal(goal)
    for column, edges in zip(columns, [band] if band else [[text] * 2 for text in cutoffs], strict=False):
        low, high = (_value(study, column, text) for text in edges)
        rule = m.Rule(low, high, strict in ("positive", "both"), strict in ("negative", "both"))
        stated = Stated(rule, "prespecified" if options["prespecified"] else "explored")
        study = study.with_entry(Entry(study.entry(column).score, stated), current=False)
    return study


def _value(study: Study, column: str, text: str) -> float:
    """An edge is a number in the score's units, or an ordered word. Where no word is a number, a rank will do."""
    cases = study.cases_of(study.entry(column).score)
    levels = [key(word) for word in cases.score.order]
    if key(text) in levels:
        return levels.index(key(text)) + 1.0
    if not any(map(looks_numeric, levels)):
        with suppress(ValueError):
            return float(text.removesuffix(cases.names.unit))
    if levels:
        raise m.InputError(f"“{text}” is not among {quoted(cases.score.order, 30)}.")
    raise m.InputError(f"“{text}” is not a number. Write it in the units of “{column}”, with a decimal point.")
