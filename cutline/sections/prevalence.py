"""The rule where the event is rarer or more common."""

from cutline import metrics as m
from cutline import words
from cutline.results import checks as results
from cutline.study import Study

from .blocks import Block, Chart, Grid, Note, Row
from .cells import Number, number, with_interval
from .figures.curves import overlaid
from .figures.style import Figure
from .view import view

_PER_THOUSAND = {"alarms": "Alarms", "fp": "False alarms", "tp": "Events found", "fn": "Events missed"}


@view(
    "Another prevalence",
    "What would the rule do where the event is rarer or more common?",
    results.at_prevalence,
    key="at_prevalence",
    part="prevalence",
    page="check",
    settings=("prevalence",),
    needs=lambda study: "" if study.analysis.prevalence else "Type the prevalence where the rule will be used.",
    methods=lambda study: [
        f"Figures{words.at_stated(study.analysis.prevalence)} reweight the two classes and assume that sensitivity and "
        "specificity carry over."
    ],
)
def prevalence(study: Study, found: results.AtPrevalence) -> list[Block]:
    counts, band, sides = study.counts, study.rule.is_band, (found.sample or found, found)
    titles = [f"These data, {words.percent(counts.prevalence)}", f"At {words.as_typed(found.prevalence)}%"]
    rows = [Row([words.label(key), *(with_interval(getattr(side, key)) for side in sides)]) for key in ("ppv", "npv")]
    rows.append(Row(["Average precision", *(Number(side.average_precision, words.three) for side in sides)]))
    for key, name in (_PER_THOUSAND | ({"equivocal": "No answer"} if band else {})).items():
        rows.append(Row([f"{name} per 1,000", *(number(side.per_thousand[key], words.tenths) for side in sides)]))

    def curves(pr: bool) -> Figure:
        levels = [side.prevalence for side in sides]
        drawn = [m.pr_curve(counts, level) if pr else m.roc_curve(counts) for level in levels]
        return overlaid(list(zip(titles, drawn, strict=True)), levels if pr else [0], pr)

    tp, fp, fn, unsure = (words.tenths(found.per_thousand[cell]) for cell in ("tp", "fp", "fn", "equivocal_events"))
    lead = f"At a prevalence of {words.as_typed(found.prevalence)}%, 1,000 tests find {tp} events, miss {fn} and raise "
    return [
        Note(f"{lead}{fp} false alarms." + f" Another {unsure} events get no answer." * band, "lead"),
        [
            Chart("ROC: the same curve", lambda: curves(False), 360),
            Chart("Precision-recall: it moves", lambda: curves(True), 360),
            Grid("The same rule at two prevalences", ["Measure", *titles], rows),
        ],
        Note("This assumes that sensitivity and specificity carry over. In milder or earlier disease they may not."),
    ]
