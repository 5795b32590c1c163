"""Table 2, with each score's area, cutoff and measures; and the cross-tabulation behind it."""

from collections.abc import Sequence

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts.alert_numbers import AlertFigures
from cutline.analyses.catalogue import included
from cutline.analyses.check.calibration import CALIBRATION_NAMES, calibration_view
from cutline.analyses.data.patient_table import NOT_GIVEN
from cutline.document.blocks import Grid, Row
from cutline.document.column_headings import Under
from cutline.document.table_cells import Cell, count, number, with_interval
from cutline.report.row_listings import is_weighted
from cutline.study import Study

from .displays import Display
from .flow_diagram import shown_zones, zone_outcomes
from .subjects import ScoreResult, case_noun, has_no_curve, is_model, score_results

_MOST_RESULTS_ACROSS = 6


def accuracy_table(study: Study) -> Display:
    """A column for each score in each set of cases. Where those are many, each has a row."""
    results = score_results(study)
    is_calibrated = calibration_view in included(study)
    has_middle = any(one.study.has_equivocal for one in results)
    has_others = len({one.study.score for one in results}) > 1
    columns = [_figures(one, has_middle, is_calibrated, has_others) for one in results]
    labels = _merged([list(column) for column in columns])
    headings = _headings(results)

    scores = words.all_of(dict.fromkeys(one.study.names.score for one in results))
    if study.rule.then and not has_others:
        scores += f" with {study.name_of(study.rule.then.test.column)}"
    title = f"{'Performance' if is_model(study) else 'Diagnostic accuracy'} of {scores}"
    if study.analysis.comparator:
        title = f"Agreement of {scores} with {study.analysis.comparator}"
    if len(results) <= _MOST_RESULTS_ACROSS:
        rows = [Row([label, *(column.get(label, NOT_GIVEN) for column in columns)]) for label in labels]
        grid = Grid(title, ["Measure", *headings], rows)
    else:
        rows = [
            Row([heading, *(column.get(label, NOT_GIVEN) for label in labels)])
            for heading, column in zip(headings, columns, strict=True)
        ]
        grid = Grid(title, ["Test", *labels], rows)
    return Display(grid, title, " ".join(_legend(study, results, has_middle)), key="accuracy")


def _merged(lists: Sequence[list[str]]) -> list[str]:
    """Every label once. One that the earlier lists lack comes after its neighbour.

    >>> _merged([["a", "c"], ["a", "b", "c"]])
    ['a', 'b', 'c']
    """
    merged: list[str] = []
    for labels in lists:
        place = 0
        for label in labels:
            if label not in merged:
                merged.insert(place, label)
            place = merged.index(label) + 1
    return merged


def _headings(results: Sequence[ScoreResult]) -> list[str]:
    """What tells each result from the others: its set of cases, its score, or both."""
    has_two_sides = len({one.study.side for one in results}) > 1
    if len(results) == 1:
        return ["Estimate"]
    if has_two_sides and len(results) == 2:
        return [one.study.side.capitalize() for one in results]
    names = [_name(one, results) for one in results]
    if has_two_sides:
        return [Under(one.study.side.capitalize(), name) for one, name in zip(results, names, strict=True)]
    return names


def _name(one: ScoreResult, results: Sequence[ScoreResult]) -> str:
    """A result's score. The study's own rule comes first, and says how it differs from the same score's comparison."""
    name = one.study.names.score
    namesakes = [
        other for other in results if (other.study.side, other.study.score) == (one.study.side, one.study.score)
    ]
    if len(namesakes) == 1 or one is not namesakes[0]:
        return name
    return f"{name}, whole rule" if one.study.rule.columns else f"{name}, all with a result"


def _figures(one: ScoreResult, has_middle: bool, is_calibrated: bool, has_others: bool) -> dict[str, Cell]:
    """One result's cells, by their labels."""
    study = one.study
    result = one.result
    cells: dict[str, Cell] = {f"{case_noun(study).capitalize()}s": count(result.cases.used)}
    cells["Positive by the comparator" if study.analysis.comparator else f"Events ({study.names.event})"] = count(
        result.cases.events
    )
    if not has_no_curve(study) or has_others:
        cells["AUC"] = with_interval(result.curve["auc"], words.three)
    if one.against_first:
        first = study.name_of(one.against_first.first)
        cells[f"Difference in AUC ({first} minus each)"] = with_interval(one.against_first.auc_difference, words.three)
        cells["p for that difference"] = number(one.against_first.p, words.p_value)
        if len(study.analysis.compared) > 2:
            cells["p with Holm's adjustment, over all pairs"] = number(one.against_first.p_holm, words.p_value)
    cells |= _cutoffs(study)
    if is_calibrated and one.cases.risk_scale:
        calibration = study.cached(m.calibration, one.counts, one.cases.risk_scale)
        cells |= {
            name: with_interval(getattr(calibration, key), words.three) for key, name in CALIBRATION_NAMES.items()
        }
    if result.alerts:
        cells |= _of_alerts(result.alerts, one.counts)
    for key, label in _measures(study, has_middle).items():
        cells[label] = with_interval(result.measures[key], words.style(key))
    return cells | _at_stated_prevalence(one)


def _at_stated_prevalence(one: ScoreResult) -> dict[str, Cell]:
    study = one.study
    prevalence = study.analysis.prevalence
    if not prevalence or study.alerts or isinstance(study.rule, m.Tiers):
        return {}
    there = m.at_prevalence(one.result.counts, prevalence)
    return {
        study.vocabulary.label(key) + words.at_stated(prevalence): with_interval(estimate)
        for key, estimate in (("ppv", there.ppv), ("npv", there.npv))
    }


def _cutoffs(study: Study) -> dict[str, Cell]:
    """The cells that state a rule. One that is too long for them is in the legend."""
    rule = study.rule
    if rule.columns:
        return {}
    negative, positive = study.names.calls(rule.thresholds)
    if isinstance(rule, m.Tiers):
        return {"Lowest tier": negative, "Highest tier": positive}
    return {"Negative if": negative, "Positive if": positive} if rule.has_middle else {"Positive if": positive}


def _measures(study: Study, has_middle: bool) -> dict[str, str]:
    """The labels of the measures that a rule is reported by, by key. `has_middle` is true of any in the table."""
    label = study.vocabulary.label
    of_all_cases = m.headline_measures(has_middle)
    if study.alerts:
        return {key: label(key, ", by stay") for key in of_all_cases}
    labels = {key: label(key) for key in of_all_cases}
    if isinstance(study.rule, m.Tiers):
        return labels
    qualifier = ""
    if study.has_equivocal:
        qualifier = ", without equivocal results"
        labels["reportable"] = "Results that were not equivocal"
        labels |= {key: label(key, qualifier) for key in ("sensitivity", "specificity")}
    if study.analysis.comparator:
        return labels | {"accuracy": label("accuracy", qualifier)}
    return labels | {key: label(key) for key in ("ppv", "npv", "lr_positive", "lr_negative")}


def _of_alerts(alerts: AlertFigures, counts: m.Counts) -> dict[str, Cell]:
    assert counts.alerts
    cells: dict[str, Cell] = {
        "Patient-days at risk": count(alerts.patient_days),
        "Alerts": count(alerts.total),
        "Alerts per 100 patient-days": with_interval(alerts.per_100_patient_days, words.tenths),
        f"Alerts a day, for {words.counted(counts.alerts.timed.beds, 'bed')}": with_interval(
            alerts.per_day, words.tenths
        ),
        "Alerts that were true": with_interval(alerts.share_true),
        "Events with a true alert": with_interval(alerts.share_caught),
        "Median lead time, hours": with_interval(alerts.lead_time.estimate, words.tenths),
    }
    if alerts.caught_before_action:
        cells["Events with a true alert before clinicians acted"] = with_interval(alerts.caught_before_action)
    return cells


def _legend(study: Study, results: Sequence[ScoreResult], has_middle: bool) -> list[str]:
    sentences = []
    if study.rule.columns:
        sentences.append(f"{study.names.rule(study.rule)}. The AUC is that of {study.names.score} alone.")
    if isinstance(study.rule, m.Tiers):
        first, second = map(study.vocabulary.for_rules(study.rule).label, m.headline_measures(has_middle=True))
        sentences.append(
            f"{first} takes all but the lowest tier as positive, and {words.in_sentence(second)} only the highest."
        )
    elif has_middle and not study.analysis.comparator:
        sentences.append(
            "Rule-out sensitivity counts equivocal results as positive, and rule-in specificity counts them as "
            "negative."
        )
    if any(one.against_first for one in results):
        sentences.append("Tests are compared in those who had every result.")
    if study.score.column in study.analysis.derived and study.fit_of(study.score.column).digest:
        sentences.append("Estimates in the cases that the model was fitted to are cross-validated.")
    if is_weighted(study.cases, study.rule):
        sentences.append("The measures are weighted, and the counts are not.")
    return sentences


def cross_table(study: Study) -> Display:
    """The cases with each result, by outcome, as they were seen. Tiers and bands have each result's risk too."""
    results = score_results(study)
    has_several = len(results) > 1
    records = []
    for heading, one in zip(_headings(results), results, strict=True):
        for place, record in enumerate(_zone_records(one)):
            records.append({"Set or test": str(heading) if place == 0 else ""} | record if has_several else record)
    header = _merged([list(record) for record in records])
    rows = [Row([record.get(name, "") for name in header]) for record in records]

    standard = study.analysis.comparator or ("the outcome" if is_model(study) else "the reference standard")
    title = f"Results against {standard}"
    legend = (
        "The counts are as observed, and any estimates are weighted." if is_weighted(study.cases, study.rule) else ""
    )
    if has_several:
        header[0] = "Set" if len({one.study.score for one in results}) == 1 and study.overlaid else "Test"
    return Display(Grid(title, header, rows, text_columns=2 if has_several else 1), title, legend, key="counts")


def _zone_records(one: ScoreResult) -> list[dict[str, Cell]]:
    """A record for each result, from the most like the event, and one of their totals."""
    study = one.study
    records: list[dict[str, Cell]] = []
    totals: dict[str, int] = {}
    for zone, title, fates in reversed(shown_zones(study, one.cases)):
        sizes = zone_outcomes(one.cases, fates) | {"Total": fates.cases}
        totals = {name: totals.get(name, 0) + size for name, size in sizes.items()}
        records.append(
            {"Result": title, **{name: count(size) for name, size in sizes.items()}, **_zone_risks(one, zone)}
        )
    return [*records, {"Result": "Total", **{name: count(size) for name, size in totals.items()}}]


def _zone_risks(one: ScoreResult, zone: m.Zone) -> dict[str, Cell]:
    if not (one.study.has_equivocal and one.study.vocabulary.offers("lr")):
        return {}
    if one.result.tiers and zone.tier is not None:
        tier = one.result.tiers[zone.tier]
        risk, ratio = tier.risk, tier.lr
    else:
        risk, ratio = (one.result.measures[f"{measure}_{zone.name}"] for measure in ("risk", "lr"))
    return {"Risk": with_interval(risk), "LR": with_interval(ratio, words.ratio)}
