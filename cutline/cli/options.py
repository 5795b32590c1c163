"""The options that the commands share."""

from collections.abc import Callable
from typing import Any

import click

from cutline.study.deriving import COMBINED

Command = Callable[..., None]
Options = dict[str, Any]


def _options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def _many(name: str, metavar: str, words: str, **more: Any) -> Callable[[Command], Command]:
    return click.option(name, multiple=True, metavar=metavar, help=f"{words} May be repeated.", **more)


def _scores(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    """Markers that are combined are one score, so they move to `combine`."""
    if not (context.params["combine"] and given):
        return given
    context.params["combine"] = given
    return (COMBINED,)


study_options = _options(
    click.option("--outcome", metavar="COL", help="The column that says who had the event."),
    _many("--score", "COL", "The column with the score.", callback=_scores),
    click.option("--combine", is_flag=True, is_eager=True, help="Make one probability of the scores."),
    click.option("--best", type=int, metavar="N", help="With --combine: only the best N; with no --score, of all."),
    _many("--log", "COL", "A marker that enters the combination as its logarithm."),
    _many("--formula", "NAME=TEXT", "A score computed from columns, such as 'ratio=free/total'."),
    _many("--event", "VALUE", "The outcome that is the event."),
    _many("--non-event", "VALUE", "An outcome that is not the event."),
    _many("--leave-out", "VALUE", "An outcome whose rows are left out."),
    _many("--lower-is-event", "COL", "A score whose low values mean the event."),
    click.option("--probability", is_flag=True, help="The score is a probability of the event, or a percentage."),
    click.option("--order", metavar="A,B,C", help="The order of a score's words, lowest first."),
    _many("--missing", "CODE", "A score that means no result, such as 999; for one column, days=999."),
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
    click.option("--id", "identifier", metavar="COL", help="Which patient a row is; '' for none.  [default: guessed]"),
    click.option(
        "--id-part",
        type=click.Choice(["stem", "whole"]),
        metavar="stem|whole",
        help="Which part of an identifier such as 309_1 is the patient.",
    ),
    click.option(
        "--per-patient",
        type=click.Choice(["first", "last", "highest"]),
        metavar="first|last|highest",
        help="Keep one row a patient; highest is the most like the event.",
    ),
    click.option("--weight", metavar="COL", help="Sampling weights."),
    click.option(
        "--unverified",
        type=click.Choice(["correct", "ignore"]),
        metavar="correct|ignore",
        help="What to do where the lack of an outcome depends on the score.",
    ),
    click.option("--verified-by", metavar="COL", help="The column that decided who has one.  [default: guessed]"),
    click.option("--time", metavar="COL", help="How long each row was followed."),
    click.option("--start", metavar="COL", help="In place of a time: the date on which follow-up began."),
    click.option("--end", metavar="COL", help="The date of the event, or on which follow-up ended."),
    click.option("--horizon", type=float, metavar="T", help="The event counts up to this time; with dates, in days."),
    _many("--competing", "VALUE", "An outcome that ends follow-up and rules the event out."),
    click.option(
        "--loss",
        type=click.Choice(["unrelated", "by-score"]),
        metavar="unrelated|by-score",
        help="Whether loss to follow-up depends on the score.  [default: as the data show]",
    ),
    click.option("--no-follow-up", is_flag=True, help="Every outcome is final, though the file looks like follow-up."),
    click.option("--at-baseline", is_flag=True, help="All of a patient's rows were measured when follow-up began."),
    click.option("--one-test", is_flag=True, help="The score is one test's, though another column names several."),
    _many("--where", "COL=VALUE", "Use only these rows; or a range, such as 'age>=50' or 'date<2024-01-01'."),
    click.option(
        "--date-order",
        type=click.Choice(["day-first", "month-first"]),
        metavar="day-first|month-first",
        help="How to read 03/04/2024, where a column leaves it in doubt.",
    ),
    _many("--no-value", "COL=CODE", "A code for no value in a column to filter or split by, such as age=999."),
    _many("--real-value", "COL=CODE", "A real value there that looks like such a code."),
    click.option("--event-name", metavar="NAME", help="What to call the cases with the event."),
    click.option("--non-event-name", metavar="NAME", help="What to call the others."),
    _many("--score-name", "NAME", "What to call the score; one for each."),
    _many("--unit", "UNIT", "The score's unit, such as ng/L; one for each."),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet."),
    click.option("--header-row", type=int, metavar="N", help="The row with the column names; 0 for none."),
    click.option("--catalog", metavar="FILE", help="The .sas7bcat file with a SAS file's value labels."),
    click.option("--group", metavar="COL", help="Also show each subgroup."),
    click.option("--group-by", metavar="HOW", help="For a number or a date: edges such as 50,65, quartiles, or month."),
    click.option("--tests-a-year", type=int, metavar="N", help="Turn each pinned rule into a year's workload."),
    click.option("--fold", metavar="COL", help="Also show the mean and SD over cross-validation folds."),
    click.option("--prevalence", type=float, metavar="P", help="Where the rule will be used, such as 0.03."),
    _many("--cutoff", "X", "Positive at or above X; one for each score."),
    click.option("--band", nargs=2, metavar="LOW HIGH", help="Equivocal strictly between LOW and HIGH."),
    _many("--tier", "X", "A cutoff between two tiers of risk; a score on it goes to the higher risk."),
    _many("--tier-name", "NAME", "A tier's name, from the lowest risk."),
    click.option("--cv", metavar="P%", help="With --cutoff: the assay's CV, which makes a band from C5 to C95."),
    click.option("--sd", metavar="S", help="The same for an SD, in the score's units."),
    _many("--cutoff-for", "VALUE=X", "With --group: that group's own cutoff, or its band as LOW..HIGH."),
    click.option("--each-group", is_flag=True, help="With --group: meet the goal of --choose in each group."),
    click.option("--then", metavar="COL", help="A second test, for a band's equivocals or a cutoff's positives."),
    click.option("--then-cutoff", metavar="X", help="The second test's cutoff."),
    click.option(
        "--combined-as",
        type=click.Choice(["both", "either"]),
        metavar="both|either",
        help="Everyone has both tests, and so many must be positive.",
    ),
    click.option("--costs", type=float, nargs=2, metavar="FIRST SECOND", help="What each of the two tests costs."),
    click.option("--choose", metavar="GOAL", help="Find the rule for a goal, such as youden or sensitivity=0.95."),
    click.option("--strict", type=click.Choice(["positive", "negative", "both"]), help="Leave the edge out of a call."),
    click.option("--prespecified", is_flag=True, help="The rule was fixed before these data were seen."),
    click.option("--validate", metavar="FILE", help="Judge the unchanged rule on a second file."),
    click.option("--validate-sheet", metavar="NAME", help="That file's sheet."),
    click.option("--validate-count", metavar="COL", help="That file's count column, where it has another."),
    click.option("--validate-weight", metavar="COL", help="That file's weights, where it has others."),
    click.option("--validate-time", metavar="COL", help="That file's follow-up time, where it has another."),
    _many("--validate-competing", "VALUE", "An outcome in that file that is a competing event."),
    _many("--validate-event", "VALUE", "That file's event, where it has other outcome values."),
    _many("--validate-non-event", "VALUE", "An outcome in that file that is not the event."),
    _many("--validate-leave-out", "VALUE", "An outcome in that file whose rows are left out."),
    _many("--validate-where", "COL=VALUE", "Keep these rows for validation, and use the rest to develop."),
    click.option("--validate-random", type=float, metavar="SHARE", help="Keep a random share of patients instead."),
    click.option("--split-seed", type=int, metavar="N", help="For that random split.  [default: 1]"),
    click.option("--target", metavar="GOAL", help="What the rule must reach in validation, such as sensitivity=0.9."),
    click.option("--resamples", type=int, metavar="N", help="For the bootstrap.  [default: 1000]"),
    click.option("--seed", type=int, metavar="N", help="For the bootstrap.  [default: 1]"),
    click.option("--analysis", metavar="FILE", help="Open a saved analysis, instead of naming the columns."),
    click.option(
        "--patients",
        type=click.Choice(["same", "other"]),
        metavar="same|other",
        help="Whether a file that differs from the saved analysis's holds the same patients.  [default: same]",
    ),
)
