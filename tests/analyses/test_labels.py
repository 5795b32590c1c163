"""A label means one formula: every labelled number, in every table and sentence, is the JSON's value of that name.

The formulas are written out again here. A table or sentence that uses a measure's label must be known to this test,
which says whose cases it is about. All patients are synthetic.
"""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.choose.stage_views import boundaries_view
from cutline.document.blocks import Grid, Note
from cutline.report.report_contents import as_reported, meeting_sections
from tests.shapes.kept_tables import staged_study


def formulas(tp, fp, fn, tn, equivocal_events, equivocal_non_events):
    """Each label, with its key in the JSON and its value."""
    events = tp + fn + equivocal_events
    others = fp + tn + equivocal_non_events
    answers = tp + fp + fn + tn
    with np.errstate(all="ignore"):
        by_chance = ((tp + fp) * (tp + fn) + (tn + fn) * (tn + fp)) / answers**2
        return {
            "sensitivity": ("sensitivity", tp / (tp + fn)),
            "specificity": ("specificity", tn / (tn + fp)),
            "ppv": ("ppv", tp / (tp + fp)),
            "positive predictive value": ("ppv", tp / (tp + fp)),
            "npv": ("npv", tn / (tn + fn)),
            "negative predictive value": ("npv", tn / (tn + fn)),
            "accuracy": ("accuracy", (tp + tn) / answers),
            "kappa": ("kappa", ((tp + tn) / answers - by_chance) / (1 - by_chance)),
            "f1": ("f1", 2 * tp / (2 * tp + fp + fn)),
            "mcc": ("mcc", (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
            "g-mean": ("g_mean", np.sqrt(tp / (tp + fn) * tn / (tn + fp))),
            "rule-out sensitivity": ("rule_out_sensitivity", 1 - fn / events),
            "rule-in specificity": ("rule_in_specificity", 1 - fp / others),
            "reportable": ("reportable", answers / (events + others)),
            "reportable events": ("reportable_events", (tp + fn) / events),
            "reportable non-events": ("reportable_non_events", (tn + fp) / others),
            "lr+": ("lr_positive", (tp / events) / (fp / others)),
            "lr−": ("lr_negative", (fn / events) / (tn / others)),
        }


LABELS = sorted(formulas(*np.ones(6)), key=len, reverse=True)
LABEL = "|".join(map(re.escape, LABELS))
NUMBER = r"−?\d+\.\d+%?"
HEADING = re.compile(rf"({LABEL})(, among answers|, without equivocal results| at 10%|, so counted)?$", re.IGNORECASE)
CLAIM = re.compile(rf"(?<![\w-])({LABEL})(?: is| was| of)? ({NUMBER})(?: \(([^()]*)\))?", re.IGNORECASE)
PREVALENCE = 0.1


def value_in(cases, label, prevalence=None):
    """A label's value in the part of the JSON that has `counts`, which must be that part's own measure too."""
    counts = {cell: np.float64(size) for cell, size in cases["counts"].items()}
    if prevalence:
        for cells, share in ((m.EVENTS, prevalence), (m.NON_EVENTS, 1 - prevalence)):
            total = sum(counts[cell] for cell in cells)
            counts |= {cell: counts[cell] * share / total for cell in cells}
    key, value = formulas(**counts)[label.lower()]
    stated = None if prevalence else cases.get("measures", {}).get(key)
    if stated and np.isfinite(value):
        assert stated["value"] == approx(value), key
    return stated or {"value": value}


def assert_shown(text, estimate, where):
    """The text's first number is the value, and any "X to Y" in it is the interval."""

    def assert_near(written, value):
        scale = 100 if written.endswith("%") else 1
        digits = written.rstrip("%").replace("−", "-")
        assert float(digits) == approx(value * scale, abs=0.51 * 10 ** -len(digits.partition(".")[2])), (where, text)

    first = re.match(NUMBER, text)
    if first and not text.startswith(f"{first[0]} to"):
        assert_near(first[0], estimate["value"])
    interval = re.search(rf"({NUMBER}) to ({NUMBER})", text)
    if interval and estimate.get("low") is not None:
        assert_near(interval[1], estimate["low"])
        assert_near(interval[2], estimate["high"])


def table_value(result, section, grid, row, column, label):
    """What a table's cell must show. None is for a cell that is no value of the measure, such as its SD."""
    name = str(grid.rows[row].cells[0])
    heading = str(grid.header[column])
    stated = PREVALENCE if heading.lower().endswith("at 10%") else None
    key = formulas(*np.ones(6))[label.lower()][0]
    if section.title == "Main tables":
        side, _, score = heading.partition(": ")
        cases = result["validation"] if side == "Validation" else result
        is_own = not score or score.endswith(("whole rule", "all with a result"))
        return value_in(cases if is_own else cases["scores"][score], label)
    match section.name, heading:
        case "performance", _ if heading.endswith("so counted"):
            return result["equivocal_as"][name.lower()][key]
        case ("performance" | "other_measures", "Value" | "95% interval") | ("validation", "Development"):
            return value_in(result, label)
        case "validation", "Validation":
            return value_in(result["validation"], label)
        case "pins", _:
            return value_in(result["pins"][row]["figures"], label, stated)
        case "goal", _:
            return value_in(result["choice"]["options"][row], label, stated)
        case "stages", _:
            return value_in(result["stages"][row], label)
        case "by_group", _:
            return value_in(result["per_group"]["groups"][name], label)
        case "subgroups", "Pooled, with 95% interval":
            return result["pooled"][key]
        case "subgroups", "To expect at a new site (95%)":
            return result["pooled"][f"{key}_in_a_new_group"]
        case "subgroups", _:
            return value_in(result["groups"].get(name, result), label)
        case "other_prevalence", _:
            return value_in(result, label, stated)
        case "without_band", _:
            return value_in(result, label) if column == 1 else {"value": result["without_band"][key]}
        case "folds", "Mean":
            return {"value": result["folds"][key]["mean"]}
        case "stability", "In these cases":
            return value_in(result, label, PREVALENCE)
        case "stability", "Expected in new patients":
            return {"value": result["stability"]["shares"][key]["expected"]}
        case "stability", "Mean out of bag":
            return {"value": result["stability"]["shares"][key]["out_of_bag"]}
        case "stability", "Mean in the resamples":
            return {"value": result["stability"]["shares"][key]["in_bag"]}
        case "band_experiment", _:
            return {"value": result["sweep"][row]["folds"][key]["mean"]}
        case "false_alarms", _:
            return value_in(list(result["scores"].values())[row]["at_same_sensitivity"], label)
        case "at_their_rules", _:
            return value_in(list(result["scores"].values())[row], label)
        case ("performance", "Cases" | "Cases (weighted)") | ("folds" | "stability", _):
            return None
    pytest.fail(f"Whose {label} is in the column “{heading}” of “{grid.title}”?")


def check_table(result, section, grid):
    checked = 0
    for row, cells in enumerate(list(map(str, line.cells)) for line in grid.rows):
        for column, text in enumerate(cells[1:], 1):
            labelled = HEADING.match(str(grid.header[column])) or HEADING.match(cells[0])
            if not (labelled and re.match(NUMBER, text)):
                continue
            estimate = table_value(result, section, grid, row, column, labelled[1])
            if estimate:
                assert_shown(text, estimate, (grid.title, cells[0], grid.header[column]))
                checked += 1
    return checked


def sentence_value(result, section, sentence, claim):
    """What a number that follows a label in a sentence must be."""
    label = claim[1]
    before = sentence[: claim.start()]
    if sentence.startswith("Target “"):
        return next(target["found"] for target in result["validation"]["targets"] if f"“{target['target']}”" in before)
    if "validation cases:" in before or sentence.startswith("In the validation set, the AUC"):
        return value_in(result["validation"], label)
    if sentence.startswith("Expect in new patients"):
        return {"value": result["choice"]["in_new_patients"][formulas(*np.ones(6))[label.lower()][0]]}
    if section.name == "goal":
        is_stated = "at a prevalence" in sentence[claim.end() :].split(";")[0]
        return value_in(result["choice"]["options"][0], label, PREVALENCE if is_stated else None)
    if section.name == "subgroups":
        return value_in(result["groups"][re.findall("“([^”]*)”", before)[-1]], label)
    if section.name == "along_cutoff" and result["rule"].keys() & {"per_group", "second_test"}:
        return None  # it says that it is about the score alone
    if section.name in ("along_cutoff", "other_measures") or section.title == "Results":
        return value_in(result, label)
    return pytest.fail(f"Whose {label} is in “{sentence}”?")


def check_sentence(result, section, sentence):
    checked = 0
    for claim in CLAIM.finditer(sentence):
        estimate = sentence_value(result, section, sentence, claim)
        aside = claim[3] or ""
        if estimate:
            assert_shown(f"{claim[2]} {aside}", estimate, sentence)
            checked += 1
        if aside.startswith("was "):
            assert_shown(aside.removeprefix("was "), value_in(result, claim[1]), sentence)
    return checked


@cache
def patients():
    rng = np.random.default_rng(8)
    infarct = rng.random(900) < 0.3
    return pd.DataFrame(
        {
            "outcome": np.where(infarct, "MI", "No"),
            "troponin": rng.lognormal(2 + 1.4 * infarct, 0.8).round(1),
            "delta": rng.normal(2 + 3 * infarct, 1.6).round(1),
            "scan": np.where(rng.random(900) < 0.8, rng.normal(5 + 2 * infarct).round(1), np.nan),
            "sex": rng.choice(["Female", "Male", None], 900, p=[0.46, 0.46, 0.08]),
            "site": rng.choice(["North", "South", "West"], 900),
            "fold": rng.integers(1, 4, 900),
            "weight": rng.uniform(0.5, 2, 900).round(1),
            "set": np.where(np.arange(900) % 3, "train", "test"),
        }
    )


RULES = {
    "cutoff": lambda study: study.with_goal("youden"),
    "band": lambda study: study.with_goal("sensitivity=0.9,specificity=0.9"),
    "band by predictive values": lambda study: study.with_goal("npv=0.98,ppv=0.5"),
    "tiers": lambda study: study.with_rule([8, 16, 30]),
    "groups": lambda study: study.with_groups("sex", {"Female": 14, "Male": 20}),
    "bands by group": lambda study: study.with_groups("sex", {"Female": (8, 20), "Male": (10, 30)}),
    "second test": lambda study: study.with_rule((8, 30)).with_second_test("scan", 6),
    "either test": lambda study: study.with_rule(30).with_second_test("delta", 4.5, "either"),
    "pathway": lambda study: study.with_groups("sex", {"Female": (8, 20), "Male": (10, 30)}).with_second_test(
        "scan", 6
    ),
}


def study_at(kind, **design):
    settings = {"group": "site", "fold": "fold", "prevalence": PREVALENCE, "bootstrap": m.Bootstrap(20)}
    study = cutline.load(
        patients(), "outcome", ["troponin", "delta"], event="MI", validate_where="set=test", **settings, **design
    )
    study = study.with_rule(12).pinned("A cutoff").with_rule((9, 25)).pinned("A band")
    study = RULES[kind](study).pinned("This one").validated("sensitivity=0.6,specificity=0.6")
    parts = tuple(part for part in catalogue.PARTS if part != "ranking")
    return replace(study.changed(parts=parts), resampled=True)


@pytest.mark.parametrize(("kind", "design"), [*((kind, {}) for kind in RULES), ("band", {"weight": "weight"})])
def test_each_labelled_number_is_the_value_of_that_name(kind, design):
    study = study_at(kind, **design)
    parts = study.analysis.parts
    whole = cutline.evaluate(study, intervals=True, parts=parts)
    compared = cutline.compare(study)
    whole["scores"] = compared["scores"]
    whole["validation"]["scores"] = compared["validation"]["scores"]
    sections = [*catalogue.sections(study, "evaluate", parts), *meeting_sections(as_reported(study))]
    in_tables = 0
    in_sentences = 0
    assert {section.side for section in sections} == {"", "development", "validation"}
    for section in sections:
        result = whole["validation"] | {"rule": whole["rule"]} if section.side == "validation" else whole
        for part in section.parts:
            if isinstance(part, Grid):
                in_tables += check_table(result, section, part)
            elif isinstance(part, Note):
                in_sentences += check_sentence(result, section, part.text)
    assert in_tables > 150 and in_sentences > 3


@pytest.mark.parametrize("goal", ["youden", "sensitivity=0.99,specificity=0.99"])
def test_each_boundarys_labelled_numbers_are_its_own(goal):
    study = staged_study().with_goal(goal)
    section = boundaries_view(study)
    assert check_table(cutline.evaluate(study), section, section.blocks[0]) > 16


@pytest.mark.parametrize("kind", RULES)
def test_a_target_that_counts_no_call_as_wrong_does_not_take_a_measures_label(kind):
    validation = cutline.evaluate(study_at(kind))["validation"]
    targets = [target for target in validation["targets"] if "group" not in target]
    assert len(targets) == 2
    for target in targets:
        if target["measure"].lower() in LABELS:
            assert target["found"] == value_in(validation, target["measure"])
        else:
            assert kind in ("groups", "bands by group", "pathway") and "no call" in target["measure"]
