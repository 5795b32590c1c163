"""What reviewers ask next: subgroups, another prevalence, calibration and net benefit."""

from cutline import metrics as m
from cutline import words
from cutline.study import Study
from cutline.words import counted, percent, three

from .blocks import Block, Chart, Grid, Note, Row, Section
from .figures import checks as figures
from .figures import curves
from .performance import HEADER, estimate_row

FEW = 10
CALIBRATION_NAMES = {
    "observed_expected": "Observed / expected",
    "intercept": "Calibration intercept",
    "slope": "Calibration slope",
    "brier": "Brier score",
}
NOT_A_RISK = (
    "This applies only to a score that is a predicted probability. A marker in its own units, or a points score, "
    "claims no risk that could be checked, even where its values lie between 0 and 1."
)


def subgroups(study: Study, column: str) -> Section:
    rule = study.rule
    keys = ("sensitivity", "specificity", "ppv", "reportable" if rule.is_band else "npv", "auc")
    lines, rows = [], list[Row]()
    for name, counts in [("All cases", study.counts), *study.groups(column).items()]:
        measures = m.measure_all(counts.matrix(rule)) | {"auc": study.recall(m.auc, counts)}
        smaller = min(counts.events, counts.non_events)
        which = "events" if smaller == counts.events else "non-events"
        caveat = f"no {which}" if smaller == 0 else f"few {which}" if smaller < FEW else ""
        lines.append(
            (
                f"{words.shortened(name, 26)} (n = {counts.total:,}{', ' * bool(caveat)}{caveat})",
                {key: measures[key] for key in keys},
            )
        )
        cells = [name, caveat, f"{counts.total:,}", f"{counts.events:,} ({percent(counts.prevalence)})"]
        rows.append(
            Row(cells + [words.with_interval(measures[key], words.style(key)) for key in keys], marked=not rows)
        )
    among = " Sensitivity, specificity and PPV are among the cases with an answer; AUC is over all."
    among = among if rule.is_band else " With a cutoff, every case is reportable."
    blocks: list[Block] = [
        [Chart(f"By {column}, with 95% intervals", figures.forest(lines), 70 + 32 * len(lines))],
        Grid(f"By {column}", ["Group", "Caveat", "Cases", "Events", *map(words.label, keys)], rows, 2),
        Note(f"“Few” means under {FEW}. Small groups differ widely by chance alone, so compare the intervals.{among}"),
    ]
    return Section("Subgroups", "Does the rule work equally well in every group?", blocks)


def prevalence(study: Study, target: float) -> Section:
    counts, matrix = study.counts, study.matrix
    levels = (counts.prevalence, target)
    titles = [f"These data, {percent(levels[0])}", f"At {words.as_typed(target)}%"]
    here, there = (m.at_prevalence(matrix, level) for level in levels)
    rows = [
        Row([words.label(key), words.with_interval(m.MEASURES[key](matrix)), words.with_interval(getattr(there, key))])
        for key in ("ppv", "npv")
    ]
    rows.append(
        Row(["Average precision", *(three(study.recall(m.average_precision, counts, level)) for level in levels)])
    )
    per_thousand = {"Alarms": ("tp", "fp"), "False alarms": ("fp",), "Events found": ("tp",), "Events missed": ("fn",)}
    per_thousand |= {"No answer": ("equivocal_events", "equivocal_non_events")} if study.rule.is_band else {}
    for name, cells in per_thousand.items():
        sizes = (sum(side.per_thousand[cell] for cell in cells) for side in (here, there))
        rows.append(Row([f"{name} per 1,000", *(words.fixed(size, 1) for size in sizes)]))
    roc = curves.overlaid([(title, m.roc_curve(counts)) for title in titles], [0], pr=False)
    pr = curves.overlaid(
        list(zip(titles, (m.pr_curve(counts, level) for level in levels), strict=True)), levels, pr=True
    )
    tp, fp, fn, unsure = (words.fixed(there.per_thousand[cell], 1) for cell in ("tp", "fp", "fn", "equivocal_events"))
    blocks: list[Block] = [
        Note(
            f"At a prevalence of {words.as_typed(target)}%, 1,000 tests find {tp} events, miss {fn} and raise {fp} "
            "false alarms." + f" Another {unsure} events get no answer." * study.rule.is_band,
            "lead",
        ),
        [
            Chart("ROC: the same curve", roc, 360),
            Chart("Precision-recall: it moves", pr, 360),
            Grid("The same rule at two prevalences", ["Measure", *titles], rows),
        ],
        Note("This assumes that sensitivity and specificity carry over. In milder or earlier disease they may not."),
    ]
    return Section("Another prevalence", "What would the rule do where the event is rarer or more common?", blocks)


def calibration(study: Study) -> Section:
    title, question, scale = "Calibration", "Do the predicted risks come true?", study.cases.risk_scale
    if scale is None:
        return Section(title, question, [Note(NOT_A_RISK)])
    found, curve = (
        study.recall(m.calibration, study.counts, scale),
        study.recall(m.calibration_curve, study.counts, scale),
    )
    constant = three(study.counts.prevalence * (1 - study.counts.prevalence))
    ideals = {
        "observed_expected": "1. Below it the risks are too high; above, too low",
        "intercept": "0. Below it the risks are too high; above, too low",
        "slope": "1. Below it the risks are too extreme; above, too alike",
        "brier": f"0. Always saying the prevalence gives {constant}",
    }
    rows = [
        Row([name, ideals[key], *estimate_row(name, getattr(found, key)).cells[1:3]])
        for key, name in CALIBRATION_NAMES.items()
    ]
    blocks: list[Block] = [
        [
            Chart("Observed against predicted", figures.calibration(curve), 420),
            Grid("Calibration", ["Measure", "Ideal", *HEADER[1:3]], rows, 2),
        ],
    ]
    if ratio := found.observed_expected.value:
        events = study.counts.events
        blocks.insert(
            0,
            Note(
                f"The predictions{', read as percentages,' * (scale == 100)} add up to "
                f"{words.fixed(events / ratio, 1)} events; {events:,} happened.",
                "lead",
            ),
        )
    curve_note = "Too few events, non-events or different predictions for a smooth curve; read the bins."
    if curve.smooth:
        curve_note = "Where the shading is wide, too few cases lie there to judge the predictions."
    blocks.append(Note(f"The grey bars show where the cases lie. {curve_note}"))
    if found.certain:
        text = (
            f"{counted(found.certain, 'prediction is', 'predictions are')} exactly 0 or 1, and "
            f"{found.certain_and_wrong:,} of them wrong. They have no logit, so the intercept, slope and smooth curve "
            "leave them out; all else includes them."
        )
        blocks.append(Note(text, "caution" if found.certain_and_wrong else "plain"))
    return Section(title, question, blocks)


def decision_curve(study: Study) -> Section:
    title, question = "Decision curve", "Is acting on the score better than treating everyone or no one?"
    counts, scale, stated = study.counts, study.cases.risk_scale, study.analysis.prevalence
    if scale is None:
        return Section(title, question, [Note(NOT_A_RISK)])
    benefit, risk = m.net_benefit(counts, study.rule, scale, stated), m.cutoff_risk(counts, study.rule, scale)
    lead = f"Net benefit is not defined for the current rule: {benefit.note}."
    if benefit.value is not None:
        lead = (
            f"Acting at a risk of {percent(risk)}, the net benefit{words.at_stated(stated)} is "
            f"{words.fixed(benefit.value, 4)}, against "
            f"{words.fixed(m.treat_all_benefit(counts, risk, stated), 4)} for treating everyone and 0 "
            "for treating no one."
        )
    current = None if benefit.value is None else (risk, benefit.value)
    curve = study.recall(m.decision_curve, counts, scale, stated)
    chart = Chart(
        "Net benefit" + words.at_stated(stated), figures.decision(curve, stated or counts.prevalence, current), 360
    )
    meaning = "A net benefit of 0.01 is worth one more event found per 100 people, with no more false alarms."
    if stated:
        meaning += " The classes are reweighted to that prevalence; the predicted risks are taken as they are."
    return Section(title, question, [Note(lead, "lead"), [chart], Note(meaning)])
