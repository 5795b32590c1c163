import itertools
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure
from pytest import approx

import cutline
from cutline import metrics as m
from cutline.analyses.catalogue import VIEWS
from cutline.analyses.check import calibration
from cutline.analyses.check.follow_up import over_time_view
from cutline.analyses.choose import goal_views, rule_in_force
from cutline.analyses.choose.stability import stability_view
from cutline.analyses.compare import comparison_views
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.decide.pin_views import pins_view
from cutline.analyses.performance import second_tests
from cutline.analyses.performance.group_cutoffs import by_group_view
from cutline.analyses.performance.performance_views import performance_view
from cutline.cases.filters import Filter
from cutline.document.blocks import Chart, Grid, Note
from cutline.document.live_cells import at_present_rule
from cutline.document.table_cells import Number
from cutline.examples import EXAMPLES
from cutline.live import live_data as live
from cutline.live.live_data import to_json
from cutline.report.json_results import as_json
from cutline.report.row_listings import in_cell
from cutline.report.section_html import as_html
from cutline.report.section_text import as_text
from cutline.words import Names
from tests import slow

AWKWARD = {
    "two cases": ([0, 1], [0.2, 0.6]),
    "constant": ([0, 1, 1], [0.5] * 3),
    "all zero": ([0, 1, 1], [0.0] * 3),
    "certain": ([0, 1, 1, 0], [0, 1, 0, 1]),
    "reversed": ([1, 1, 0, 0], [0.1, 0.2, 0.8, 0.9]),
    "adjacent floats": ([0, 1, 0, 1], 0.5 + np.arange(4) * 2.0**-53),
    "tiny": (np.arange(30) % 2, np.geomspace(1e-200, 1e-5, 30)),
    "huge": (np.arange(30) % 2, np.linspace(-1e100, 1e100, 30)),
    "mostly zero": (np.arange(300) % 2, np.r_[np.zeros(290), np.linspace(0.1, 0.9, 10)]),
}


def every_view(study):
    """Each view, with the study that it is of."""
    study = replace(study.changed(group="site", prevalence=0.03).pinned("a"), resampled=True)
    views = (rows_view, performance_view, pins_view, comparison_views.rows_by_score_view, *VIEWS)
    found = [(view, study) for view in views if not view.needs(study)]
    for goal in ("npv=0.99", "assured-sensitivity=0.5", "sensitivity=0.9,ppv=0.9,equivocal=0.1", "reportable=0.5"):
        found += [(view, study.with_goal(goal)) for view in (goal_views.goal_view, stability_view)]
    return found


def every_section(study):
    return [
        *(view(at) for view, at in every_view(study)),
        rule_in_force.candidates_section(study, ("ppv=1",)),
        in_cell(study, "fn"),
    ]


def numbers_in(data):
    """With the margins of each matrix."""
    if isinstance(data, dict):
        cells = list(data.values()) if "tp" in data else []
        sums = {sum(some) for size in (2, 3, 4, 6) for some in itertools.combinations(cells, size)}
        return sums | numbers_in(list(data.values()))
    return set().union(*map(numbers_in, data)) if isinstance(data, list) else {data}


@pytest.mark.parametrize("rule", [m.Thresholds.cutoff(0.2), m.Thresholds(0.12, 0.3)])
def test_every_table_shows_only_what_its_json_holds(rule):
    study = cutline.example("lvad").changed(bootstrap=m.Bootstrap(20), fold="sex", describe=("sex",)).with_rule(rule)
    study = study.with_selection(replace(study.analysis.selection, held_out=Filter("site", ("Site B",))))
    derived = study.with_formula("f", "2 * clinical_score").with_combination(["f", "sex"]).pinned("combined")
    study = derived.on_score(study.score.column).changed(plan=m.Plan(0.1, 0.9, 0.8))
    study = study.with_imprecision(rule.middle, sd=0.055) if rule.has_middle else study
    views = every_view(study.validated("sensitivity=0.5"))
    assert {view for view, _ in views} >= {
        view
        for view in VIEWS
        if rule.has_middle
        and view.name
        not in ("rows_by_score", "goal", "drift", "stages", "stage_concordance", "review", "recalibration")
        and "alerts" not in view.name
        and view not in (stability_view, over_time_view, by_group_view, second_tests.second_test_view)
    }
    for view, at in views:
        beside = [performance_view] * (view.title in ("Subgroups", "Imprecision", "Validation"))
        beside += [calibration.calibration_view] * (view.title == "Validation")
        held = numbers_in([as_json(each.of(at)) for each in (view, *beside)] + [as_json(view.more_results(at))])
        grids = [part for part in view(at).parts if isinstance(part, Grid)]
        cells = [cell for grid in grids for row in grid.rows for cell in row.cells[grid.text_columns :]]
        cells = [cell for cell in cells if not isinstance(cell, str)]
        for cell in cells + [cell.aside for cell in cells if cell.aside]:
            shown = {"value": [cell.estimate.value], "interval": [cell.estimate.low, cell.estimate.high]}
            assert set(shown.get(cell.part, cell.estimate.fraction or [])) <= held | {None}, (view.title, cell)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_data_break_no_view(kind, lower):
    outcome, score = AWKWARD[kind]
    frame = pd.DataFrame({"y": outcome, "a": score, "b": score, "site": np.arange(len(score)) % 2})
    study = cutline.load(
        frame, "y", ["a", "b"], lower_is_event=lower, probability=kind != "huge", bootstrap=m.Bootstrap(20), fold="site"
    )
    for ruled in (study, study.with_rule(m.Thresholds(-1, 2))):
        text = " ".join(map(as_text, every_section(ruled))) + str(cutline.evaluate(ruled)) + str(cutline.compare(ruled))
        assert "nan" not in text.replace("malignant", "").lower().split() and "nan," not in text and "inf," not in text
    assert f'"totals":[{study.counts.events},{study.counts.non_events},' in live.one_score_view(
        study
    ) + live.several_scores_view(study)


@pytest.mark.parametrize("rule", [m.Thresholds.cutoff(0.2), m.Thresholds(0.12, 0.3)])
def test_what_follows_a_drag_starts_from_the_number_shown_and_can_be_sent(rule):
    study, followed = cutline.example("lvad").changed(bootstrap=m.Bootstrap(20)).with_rule(rule), 0
    for section in every_section(study):
        rows = [row.cells for part in section.parts if isinstance(part, Grid) for row in part.rows]
        for cell in itertools.chain(*rows, *(part.parts for part in section.parts if isinstance(part, Note))):
            if isinstance(cell, Number) and cell.follow:
                followed += 1
                assert at_present_rule(cell.follow).value == approx(cell.estimate.value), (section.title, cell)
        assert ("<script" in as_html(section)) == bool(section.study)
    assert followed > 50


def test_plotly_accepts_every_figure():
    study = cutline.example("lvad").changed(bootstrap=m.Bootstrap(20), prevalence=0.03, fold="site")
    figures = [
        Figure(json.loads(to_json(part.figure())))
        for section in every_section(study)
        for part in section.parts
        if isinstance(part, Chart)
    ]
    figures += cutline.plots(study.with_rule(m.Thresholds(0.1, 0.2))).values()
    assert len(figures) > 15 and all(isinstance(figure, Figure) and figure.data for figure in figures)


def test_a_notebooks_histogram_outlines_exactly_the_errors():
    study = cutline.example("lvad").with_rule(m.Thresholds.cutoff(0.207))
    missed, alarms = (sum(trace.y[1::5]) for trace in cutline.plots(study)["histogram"].data[2:])
    assert (missed, alarms) == (study.matrix.fn, study.matrix.fp)


@pytest.mark.parametrize(
    ("gap", "said"),
    [
        ((-1, 1, 1, -1), "1 fewer found, 1 more false alarm"),
        ((0, -1200, -3, 0, 3, 1200), "3 fewer missed, 1,200 fewer false alarms, 1,203 more unanswered"),
        ((0.2, 0, -0.2, 0), "the same counts"),
    ],
)
def test_a_pins_difference_in_words(gap, said):
    assert live.difference_words(m.Matrix(*gap)) == said


def test_the_live_view_keeps_fractional_counts_and_only_this_scores_pins():
    halves = m.Counts(np.array([1.0, 2.0]), np.array([0, 0.5, 2.25]), np.array([0, 1.5, 2.0]))
    assert [row[0] for row in live.stops_for(halves, [m.Thresholds.cutoff(2)])["before"][:2]] == [0.5, 1.5]
    study = cutline.example("lvad").pinned("Mine").on_score("clinical_score").pinned("Other")
    assert [pin["name"] for pin in live.rule_setting(study)["pins"]] == ["Other"]


def test_moving_the_rule_never_sorts_or_reads_rows_again(monkeypatch):
    study = cutline.example("lvad")
    view = live.one_score_view(study)
    cutline.evaluate(study)
    study.cases.scores.values[:] = np.nan
    for name in ("select_cases", "m.Counts.of", "m.Counts.of_cells"):
        monkeypatch.setattr(f"cutline.study.study_cases.{name}", None)
    moved = study.with_rule(m.Thresholds(0.1, 0.3))
    assert live.one_score_view(moved) is view
    assert cutline.evaluate(moved)["counts"] == vars(moved.counts.matrix(m.Thresholds(0.1, 0.3))) != vars(study.matrix)


def test_the_cases_in_a_cell_come_most_confidently_wrong_first(cohort):
    for lower in (False, True):
        study = cutline.load(cohort, "outcome", "marker", event="Poor", lower_is_event=lower).with_rule(
            m.Thresholds(1, 2)
        )
        for cell, call, outcome in (("fn", "negative", "Poor"), ("fp", "positive", "Good")):
            wrong = [x for x in cohort.marker[cohort.outcome == outcome] if slow.call(x, study.rule, lower) == call]
            listed = [float(row.cells[1]) for row in in_cell(study, cell).blocks[1].rows]
            assert listed == sorted(wrong, reverse=(cell == "fp") != lower)


def test_the_examples_are_what_they_say():
    scores = cutline.compare(lvad := cutline.example("lvad"))["scores"].values()
    assert (lvad.counts.total, lvad.counts.events, lvad.counts.score_at(0), lvad.counts.score_at(-1)) == (
        800,
        64,
        0.01,
        0.52,
    )
    areas = [score["curve"][key]["value"] for score in scores for key in ("auc", "average_precision")]
    assert areas == approx([0.77, 0.43, 0.63, 0.16], abs=0.01)
    kuhn = cutline.evaluate(cutline.example("kuhn").validated())
    assert kuhn["folds"]["reportable"]["mean"] == approx(0.767, abs=0.05)
    assert kuhn["validation"]["measures"]["accuracy"]["value"] == approx(0.931, abs=0.04)
    assert cutline.example("breast-cancer").counts.events == 212
    assert all(about.kind in cutline.example(name).table.name for name, about in EXAMPLES.items())


def test_importing_cutline_stays_light():
    code = (
        "import cutline, sys; print(sorted({'streamlit', 'pandas', 'sklearn', 'scipy', 'plotly'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_sentence_adds_up():
    sentence = Names(event="Died").frequencies(m.Matrix(26, 38, 30, 600, 8, 98))
    assert sentence == (
        "Of 1,000 people like these, about 80 have the event (Died): the rule finds 32 and misses 38. "
        "It wrongly flags 48 of the others. No answer for 133, 10 of them with the event."
    )
    assert "No answer for 62, 18 of" in Names().frequencies(m.Matrix(16, 7, 4, 16, 21, 49))
