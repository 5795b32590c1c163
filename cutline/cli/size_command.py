"""`cutline size`."""

from decimal import Decimal
from typing import Any

import click

from cutline import metrics as m
from cutline.analyses.validate.study_size import size_of_plan, size_section
from cutline.library.planned_size import study_size

from .terminal import json_text, sections_text, show

# The help for each of a plan's figures that is a fraction, by its flag.
_FRACTIONS = {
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


def _read_fraction(text: str) -> float:
    """A typed 0.9 or 90%, as a fraction. It is divided as a decimal, so that 7% is exactly 0.07."""
    try:
        if text.endswith("%"):
            return float(Decimal(text.removesuffix("%")) / 100)
        return float(Decimal(text))
    except ArithmeticError:
        raise ValueError("write a fraction or a percentage, such as 0.9 or 90%.") from None


def _fraction_option(name: str, help: str) -> click.Option:
    return click.Option([f"--{name}"], type=_read_fraction, metavar="X", required=name == "prevalence", help=help)


@click.command(params=[_fraction_option(name, help) for name, help in _FRACTIONS.items()])
@click.option("--groups", type=int, metavar="N", help="The plan must hold in each of N groups.  [default: 1]")
@click.option("--among-answers", is_flag=True, help="With --half-width: leave the equivocals out of the measures.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of words.")
def size(as_json: bool, **options: Any) -> None:
    """Say how many patients a study needs.

    It needs no data. Write each figure as 0.9 or 90%.
    """
    figures = {name: value for name, value in options.items() if value is not None}
    if as_json:
        show(json_text(study_size(**figures)))
    else:
        show(sections_text([size_section(size_of_plan(m.Plan(**figures)))]))
