"""A study's numbers as plain data: what `--json` prints and the library returns."""

from collections.abc import Sequence
from dataclasses import asdict, fields, is_dataclass
from typing import Any

import numpy as np

from cutline import metrics as m
from cutline.reading.cases import Cases
from cutline.sections import comparison
from cutline.sections.blocks import Note
from cutline.sections.cautions import data_cautions, direction_caution, limit_notes
from cutline.sections.validation import targets_held, validation_cautions
from cutline.study import Study

Json = dict[str, Any]


def plain(value: object) -> Any:
    """The one conversion to what JSON can hold. An estimate becomes its value, its bounds and any note."""
    if isinstance(value, m.Estimate):
        return plain({"value": value.value, "low": value.low, "high": value.high}) | (
            {"note": value.note} if value.note else {}
        )
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _at_rule(study: Study, counts: m.Counts, rule: m.Rule, cases: Cases) -> Json:
    matrix, areas = counts.matrix(rule), study.recall(m.areas, counts)
    measures = m.measure_all(matrix)
    return {
        "cases": {"used": counts.total, "events": counts.events, "excluded": cases.excluded},
        "curve": dict(vars(areas)),
        "counts": matrix,
        "measures": measures
        | {
            "auc": m.reportable_auc(counts, rule) if rule.is_band else areas.auc,
            "net_benefit": m.net_benefit(counts, rule, cases.risk_scale, study.analysis.prevalence),
        },
        "equivocal_as": {
            treatment: {"sensitivity": measures[sensitivity], "specificity": measures[specificity]}
            for treatment, (sensitivity, specificity) in m.EQUIVOCAL_AS.items()
        },
    }


def _rows(cases: Cases) -> Json:
    """Up to 1,000 row numbers are listed for each reason."""
    table = cases.table
    return {
        "read": table.rows,
        "used": cases.used.sum(),
        "left_out": {
            reason: {"count": len(places), "rows": places[:1000] + table.first_row}
            for reason, places in cases.left_out.items()
        },
        "beyond_limits": [
            {"sign": limit.sign, "limit": limit.value, "cases": cases.size(limit.rows)} for limit in cases.scores.limits
        ],
    }


def _cautions(study: Study, more: Sequence[Note]) -> list[str]:
    notes = [*data_cautions(study), *limit_notes(study.cases, study.rule), direction_caution(study), *more]
    return [note.text for note in dict.fromkeys(notes) if note and note.tone == "caution"]


def cautions(study: Study) -> list[str]:
    """What the pages would warn of, for the current score and rule."""
    return _cautions(study, validation_cautions(study) + targets_held(study) if study.has_validation else [])


def evaluate(study: Study, intervals: bool = False) -> Json:
    """Every number for the current score and rule. `intervals` adds the bootstrap's bounds."""
    analysis, cases, counts, stated = study.analysis, study.cases, study.counts, study.stated
    result = _at_rule(study, counts, stated.rule, cases)
    result["rule"] = asdict(stated.rule) | {"text": study.names.rule(stated.rule), "origin": stated.provenance}
    result["rows"] = _rows(cases)
    if intervals:
        found = study.recall(
            m.bootstrap_intervals, counts, stated.rule, analysis.bootstrap, cases.risk_scale, study.analysis.prevalence
        )
        for key, estimate in found.estimates.items():
            result["measures" if key in result["measures"] else "curve"][key] = estimate
        result["bootstrap"] = analysis.bootstrap
    if analysis.fold:
        result["folds"] = m.over_folds(study.folds(), stated.rule)
    if analysis.group:
        groups = study.groups(analysis.group).items()
        result["groups"] = {name: _at_rule(study, group, stated.rule, cases) for name, group in groups}
        for group in result["groups"].values():
            del group["cases"]["excluded"]
    if analysis.prevalence is not None:
        precision = m.Estimate(m.average_precision(counts, analysis.prevalence))
        moved = m.at_prevalence(study.matrix, analysis.prevalence)
        result["at_prevalence"] = {"prevalence": analysis.prevalence, **vars(moved), "average_precision": precision}
    if cases.risk_scale:
        result["calibration"] = study.recall(m.calibration, counts, cases.risk_scale)
    if study.has_validation:
        name, other = study.validation_cases()
        result["validation"] = {"data": name, **_at_rule(study, other.counts, stated.rule, other), "rows": _rows(other)}
        if other.risk_scale:
            result["validation"]["calibration"] = study.recall(m.calibration, other.counts, other.risk_scale)
    result["cautions"] = cautions(study)
    return dict(plain(result))


def choice(study: Study, goal: str) -> Json:
    """What a goal comes to: its status, any tied rules or trade-offs, and the cutoffs that split the cases alike."""
    found = study.choice(goal)
    alike = [m.alike_range(study.counts, cut) for cut in dict.fromkeys(study.counts.cuts(found.rule))]
    return dict(plain(vars(found) | {"goal": found.goal.words, "needed": dict(found.needed), "alike": alike}))


def stability(study: Study, goal: str) -> Json:
    found = study.recall(
        m.stability,
        study.counts,
        m.Goal.parse(goal),
        study.analysis.bootstrap,
        study.cases.risk_scale,
        study.analysis.prevalence,
    )
    return dict(
        plain({key: value for key, value in vars(found).items() if key != "edges"} | vars(study.analysis.bootstrap))
    )


def sweep(study: Study) -> list[Json]:
    """Kuhn's experiment, around the middle of the current rule."""
    steps = study.recall(m.sweep, study.counts, study.rule.plain, study.folds())
    return [plain(step) | {"given_up": step.given_up} for step in steps]


def further(study: Study) -> Json:
    xs, costs = study.recall(m.cost_curve, study.counts)
    return dict(plain({"cost_curve": {"x": xs, "cost": costs}, "concentrated_auc": m.concentrated_auc(study.counts)}))


def compare(study: Study, intervals: bool = False) -> Json:
    """The compared scores on the cases that have them all. `intervals` adds the paired bootstrap."""
    analysis, (each, paired) = study.analysis, study.paired()
    columns, first, level = analysis.compared, paired.counts[0], analysis.same_sensitivity
    scores = {}
    for column, cases, counts in zip(columns, each, paired.counts, strict=True):
        stated, matched = study.stated_for(column), m.at_sensitivity(counts, level)
        rule = stated.rule
        scores[column] = {key: value for key, value in _at_rule(study, counts, rule, cases).items() if key != "cases"}
        scores[column]["curve"]["partial_auc"] = m.Estimate(m.partial_auc(counts, analysis.max_fpr))
        scores[column]["rule"] = asdict(rule) | {"text": cases.names.rule(rule), "origin": stated.provenance}
        scores[column]["at_same_sensitivity"] = {"target": level, "rule": matched, "counts": counts.matrix(matched)}
    comparisons = [
        vars(pair) | {"first": columns[pair.first], "second": columns[pair.second]}
        for pair in study.recall(m.delong, paired)
    ]
    if intervals:
        for key, found in study.recall(m.paired_bootstrap, paired, analysis.max_fpr, analysis.bootstrap).items():
            for column, estimate in zip(columns, found.scores, strict=True):
                scores[column]["curve"][key] = estimate
            for pair, estimate in zip(comparisons, found.differences, strict=True):
                pair[f"{key}_difference"] = estimate
    lost = study.lost_to_pairing()
    excluded = study.cases_of(each[0].score).excluded + study.cases_of(each[0].score).counts.total - first.total
    sizes = {"used": first.total, "events": first.events, "excluded": excluded, "lost_to_pairing": lost}
    result = {"cases": sizes, "max_fpr": analysis.max_fpr, "scores": scores, "comparisons": comparisons}
    return dict(plain(result | {"cautions": _cautions(study, comparison.cautions(study))}))
