"""The `cutline size` command."""

import json
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import click

from cutline import metrics as m
from cutline.analyses.validate import study_size as results
from cutline.analyses.validate.study_size import section
from cutline.library.planned_size import study_size
from cutline.report.section_text import as_text

from . import output_files

_FIGURES = {
    "prevalence": "The share of those enrolled who have the event.",
    "sensitivity": "The one that you expect; for a band, the rule-out sensitivity.",
    "min-sensitivity": "The target that it must clear.",
    "specificity": "The one that you expect; for a band, the rule-in specificity.",
    "min-specificity": "The target that it must clear.",
    "auc": "The ROC area that you expect.",
    "min-auc": "The area that it must clear.",
    "other-auc": "The area of another test in the same patients.",
    "correlation": "Between the two areas.  [default: 0.5]",
    "other-sensitivity": "The sensitivity of another test in the same patients.",
    "only-other": "The share of events that only the other test finds.  [default: as if independent]",
    "equivocal": "The share of patients that you expect to be equivocal.",
    "equivocal-events": "The same among events, if it differs.",
    "max-equivocal": "The cap that the equivocal share must clear.",
    "power": "The chance of clearing every target.  [default: 0.8]",
    "half-width": "Plan for this half-width of the 95% interval, and not for power.",
}


def _fraction(text: str) -> float:
    try:
        return float(Decimal(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
    except ArithmeticError:
        raise ValueError("write a fraction or a percentage, such as 0.9 or 90%.") from None


def _figures(command: Callable[..., None]) -> Callable[..., None]:
    for name, words in reversed(_FIGURES.items()):
        option = click.option(f"--{name}", type=_fraction, metavar="X", required=name == "prevalence", help=words)
        command = option(command)
    return command


@click.command()
@_figures
@click.option("--groups", type=int, metavar="N", help="The plan must hold in each of N groups.  [default: 1]")
@click.option("--among-answers", is_flag=True, help="With --half-width: leave the equivocals out of the measures.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of words.")
def size(as_json: bool, **options: Any) -> None:
    """Say how many patients a study needs.

    It needs no data. Write each figure as 0.9 or 90%.
    """
    figures = {name: value for name, value in options.items() if value is not None}
    if as_json:
        output_files.show(json.dumps(study_size(**figures), indent=2, allow_nan=False))
    else:
        output_files.show(as_text(section(results.size(m.Plan(**figures)))))
