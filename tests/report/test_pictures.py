"""Pictures for print."""

import io
import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import roc_auc_score

import cutline
from cutline import metrics as m
from cutline.analyses.catalogue import VIEWS
from cutline.analyses.charts import still_charts
from cutline.analyses.check import subgroup_views
from cutline.analyses.choose import rule_in_force
from cutline.analyses.compare import comparison_views
from cutline.cases.filters import Filter
from cutline.document.blocks import Chart
from cutline.report.pictures import paper_layout, picture
from tests.analyses.synthetic_studies import DATA
from tests.shapes.kept_tables import staged_study
from tests.study import site_patients

LONG = "High-sensitivity cardiac troponin T at presentation, by the central laboratory"
AWKWARD = [LONG, r"$\frac{ <b>&amp; $", "Прокальцитонин", "肌钙蛋白", "_hidden\x01", "تروبونين"]


def charts_of(*sections):
    return [part for section in sections for part in section.parts if isinstance(part, Chart)]


def said(chart):
    texts = ElementTree.fromstring(picture(chart, "svg")).iter("{http://www.w3.org/2000/svg}text")
    return " ".join(text.text for text in texts)


@pytest.fixture
def printouts(monkeypatch):
    """Each picture's printout, which is laid out and not written."""
    made, arrange = [], paper_layout.Printout.arrange
    monkeypatch.setattr(paper_layout.Printout, "arrange", lambda self, *how: made.append(self) or arrange(self, *how))
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda paper, *_, **__: check_whole(paper))
    return made


def check_whole(paper):
    drawn, (width, height) = paper.get_tightbbox(), paper.get_size_inches()
    assert 0 <= drawn.x0 < drawn.x1 <= width and 0 <= drawn.y0 < drawn.y1 <= height <= 9


def test_every_view_has_pictures_that_fit_their_paper(printouts):
    study = cutline.example("lvad").changed(bootstrap=m.Bootstrap(20), fold="sex", prevalence=0.03)
    study = study.with_selection(replace(study.analysis.selection, held_out=Filter("site", ("Site B",))))
    derived = study.with_formula("f", "2 * clinical_score").with_combination(["f", "sex"]).pinned("combined")
    study = derived.on_score(study.score.column).changed(plan=m.Plan(0.1, 0.9, 0.8))
    aimed = replace(study.with_goal("youden"), resampled=True)
    studies = [study.with_imprecision(0.2, cv=0.2).validated(), aimed, cutline.example("follow-up")]
    studies += [study.with_groups("sex"), study.with_rule(m.Thresholds(0.1, 0.3)).with_second_test("clinical_score")]
    studies.append(cutline.load(DATA, "outcome", "score", date="seen"))
    studies += [staged_study(), cutline.example("alert")]
    studies.append(site_patients.study_of(recalibrate=True).on_new_period(site_patients.patients(1)))
    views = {
        view: next((each for each in studies if not view.needs(each)), None)
        for view in VIEWS
        if "report" in view.outputs
    }
    assert not [view.title for view, each in views.items() if not each], "give this test a study that has the view"
    charts = charts_of(*(view(replace(each, resampled=True)) for view, each in views.items()))
    charts += [
        *charts_of(rule_in_force.candidates_section(aimed, ())),
        *charts_of(rule_in_force.rule_section(aimed)),
        still_charts.histogram(study, look="overlaid"),
    ]
    charts += still_charts.charts(studies[-1]).values()
    for chart in charts:
        picture(chart)
    assert len(printouts) == len(charts) > 20


@pytest.mark.parametrize("lower", [False, True])
def test_a_curve_is_square_and_its_marks_are_the_tiers(lower, cohort, printouts):
    study = cutline.load(cohort, "outcome", "marker", event="Poor", lower_is_event=lower)
    picture(still_charts.curve(study.with_rule(m.Thresholds.tiers([1, 2, 3])), pr=False))
    (axes,) = printouts[0].panels.values()
    marks = {line.get_marker(): tuple(line.get_xydata()[0]) for line in axes.lines if len(line.get_xdata()) == 1}
    names = [text.get_text().split(":")[0] for text in printouts[0].paper.legends[0].texts[1:4]]
    poor, sign = cohort.outcome == "Poor", "≤" if lower else "≥"
    for name, mark, edge in zip(names, marks.values(), [3, 2, 1] if lower else [1, 2, 3], strict=True):
        called = cohort.marker <= edge if lower else cohort.marker >= edge
        assert name == f"marker {sign} {edge}" and mark == pytest.approx((called[~poor].mean(), called[poor].mean()))
    assert axes.bbox.width == pytest.approx(axes.bbox.height)


def test_a_picture_has_its_print_size_and_says_what_it_shows(cohort):
    study = cutline.load(cohort, "outcome", "marker", event="Poor", score_name="S100B", unit="µg/L")
    charts = still_charts.charts(study.with_rule(m.Thresholds.cutoff(2)))
    with ThreadPoolExecutor(3) as threads:
        histogram, roc, again = threads.map(picture, [charts["histogram"], charts["roc"], charts["roc"]])
    for data, millimetres in ((histogram, 170), (roc, 85)):
        image = Image.open(io.BytesIO(data))
        assert (
            image.info["dpi"] == pytest.approx((300, 300), abs=0.01) and round(image.width / 300 * 25.4) == millimetres
        )
    text, area = said(charts["roc"]), roc_auc_score(cohort.outcome == "Poor", cohort.marker)
    assert roc == again and f"S100B: AUC {area:.3f} (95% CI" in text and "Positive if S100B ≥ 2 µg/L" in text


def test_six_scores_keep_their_key_and_their_names_stay_text(recwarn):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({name: rng.normal(np.arange(60) % 2) for name in AWKWARD} | {"y": np.arange(60) % 2})
    text = said(charts_of(comparison_views.compared_curves_view(cutline.load(frame, "y", AWKWARD)))[0])
    assert all(f"{name.replace(chr(1), ' ')}: AUC" in text for name in AWKWARD) and not recwarn.list


def test_sixty_subgroups_fit_one_page_with_their_whole_names(printouts):
    rng, rows = np.random.default_rng(1), np.arange(600)
    sites = [f"St Bartholomew's University Teaching Hospital, ward {row // 10}" for row in rows]
    frame = pd.DataFrame({"y": rows % 2, "score": rng.normal(rows % 2), "site": sites})
    picture(charts_of(subgroup_views.subgroups_view(cutline.load(frame, "y", "score", group="site")))[0])
    labels = printouts[0].panels["x", "y"].get_yticklabels()
    assert {" ".join(label.get_text().split()).partition(" (")[0] for label in labels[1:-2]} == set(sites)
    assert not any(a.get_window_extent().overlaps(b.get_window_extent()) for a, b in itertools.pairwise(labels))


def test_the_command_writes_each_figure_inside_its_folder(run, cohort_file, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "cutline.report.figure_files.picture", lambda chart, format, _: f"{chart.title} {format}".encode()
    )
    given = ("--outcome", "outcome", "--event", "Poor", "--score", "marker", "--score-name", "../S100B")
    run("figures", cohort_file, *given, "--svg", "--output", tmp_path / "out")
    names = sorted(path.name for path in tmp_path.rglob("*.svg") if path.parent.name == "out")
    assert names[:2] == ["01-s100b-by-outcome.svg", "02-roc-curve.svg"] and len(names) > 3
