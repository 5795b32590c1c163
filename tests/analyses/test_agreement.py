"""Against a comparator, every output gives percent agreement and nothing that needs the truth."""

import json
import re
from dataclasses import replace
from string import Formatter

import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.charts import still_charts
from cutline.analyses.choose import rule_in_force
from cutline.analyses.decide.decision import decision_section
from cutline.analyses.performance.every_cutoff import every_cutoff
from cutline.document.blocks import Chart, Grid
from cutline.live.live_data import several_scores_view, to_json
from cutline.live.rule_view import view_and_setting
from cutline.report import json_results
from cutline.report.row_listings import in_cell
from cutline.report.section_text import as_text
from cutline.study import from_paper
from cutline.words import AccuracyPhrases
from cutline.words.agreement_phrases import AgreementPhrases

from .agreement_studies import KINDS, forbidden_in, load

# As R's mcradds gives them, with Wilson's intervals.
PUBLISHED = {"sensitivity": (0.884, 0.820, 0.927), "specificity": (0.871, 0.766, 0.933)}
COUNTS = pd.DataFrame({"new": [1, 1, 0, 0], "old": [1, 0, 1, 0], "count": [122, 8, 16, 54]})
PUBLISHED_STUDIES = {
    "rows": lambda: cutline.load(COUNTS.loc[COUNTS.index.repeat(COUNTS["count"]), ["new", "old"]], "old", "new"),
    "counts": lambda: cutline.load(COUNTS, "old", "new", count="count"),
    "typed": lambda: from_paper.study_of_lines([("Positive", 122, 8), ("Negative", 16, 54)], "Old")[0],
}


@pytest.mark.parametrize("source", PUBLISHED_STUDIES)
def test_the_published_table(source):
    study = PUBLISHED_STUDIES[source]().with_comparator("Old")
    measures = json_results.evaluate(study)["measures"]
    for key, published in PUBLISHED.items():
        assert [measures[key][part] for part in ("value", "low", "high")] == pytest.approx(published, abs=5e-4)
    text = " ".join(as_text(catalogue.named("performance")(study)).split())
    assert "Positive percent agreement 88.4% 82.0% to 92.7%" in text
    assert "Negative percent agreement 87.1% 76.6% to 93.3%" in text
    assert "Overall percent agreement 88.0%" in text


def test_the_terminal(run, tmp_path):
    COUNTS.to_csv(tmp_path / "counts.csv", index=False)
    named = ["--outcome", "old", "--score", "new", "--count", "count", "--comparator", "Old kit"]
    text = run("evaluate", tmp_path / "counts.csv", *named)
    assert "88.4% positive percent agreement and 87.1% negative percent agreement with Old kit" in " ".join(
        text.split()
    )
    assert not forbidden_in(text)


def prose_in(data):
    """The texts in some JSON that a person reads, and not the keys that a program does."""
    if isinstance(data, dict):
        return [text for key, value in data.items() if key != "customdata" for text in prose_in(value)]
    if isinstance(data, list):
        return [text for value in data for text in prose_in(value)]
    return [data] if isinstance(data, str) and not re.fullmatch(r"[a-z_\d]+", data) else []


def texts_of(section):
    texts = [section.title, section.question, as_text(section)]
    for part in section.parts:
        if isinstance(part, Chart):
            texts += [part.title, *prose_in(json.loads(to_json(part.figure())))]
        elif isinstance(part, Grid):
            headings = [*part.header, *(row.cells[0] for row in part.rows)]
            texts += [getattr(heading, "hint", "") for heading in headings]
    return texts


@pytest.fixture(scope="module", params=KINDS)
def study(request):
    return KINDS[request.param]()


def test_no_view_or_chart_speaks_of_the_truth(study):
    study = replace(study, resampled=True)
    sections = [decision_section(study), every_cutoff(study), in_cell(study, "fn"), rule_in_force.rule_section(study)]
    for output in ("evaluate", "compare", "report") if study.analysis.compared else ("evaluate", "report"):
        sections += catalogue.sections(study, output, catalogue.PARTS)
    texts = [text for section in sections for text in texts_of(section)]
    for chart in still_charts.charts(study).values():
        texts += [chart.title, *prose_in(json.loads(to_json(chart.figure())))]
    assert forbidden_in("\n".join(texts)) == []
    assert any("ercent agreement" in text for text in texts)


def test_the_live_view_is_sent_no_word_for_the_truth(study):
    sent = []
    for strip in (False, True):
        view, setting = view_and_setting(study, strip=strip)
        sent += [json.loads(view), json.loads(to_json(setting))]
    if study.analysis.compared:
        sent.append(json.loads(several_scores_view(study)))
    cell_words = json.dumps(setting["cell_words"])
    assert not forbidden_in("\n".join([*prose_in(sent), cell_words]))


def keys_in(data):
    if isinstance(data, dict):
        return set(data).union(*map(keys_in, data.values()))
    return set().union(*map(keys_in, data)) if isinstance(data, list) else set()


def test_the_json_names_the_comparator_and_lacks_what_is_left_out(study):
    results = [json_results.evaluate(study, parts=catalogue.PARTS), json_results.screen(study)]
    if study.analysis.compared:
        results.append(json_results.compare(study))
    assert {result["comparator"] for result in results} == {study.analysis.comparator}
    assert not keys_in(results) & {*study.vocabulary.terms.left_out, "calibration", "decision_curve", "further"}


def test_a_score_that_is_named_like_a_measure_keeps_its_results():
    frame = COUNTS.assign(npv=COUNTS.new, lr=[3, 1, 2, 0])
    study = cutline.load(frame, "old", ["npv", "lr"], count="count", comparator="Old")
    assert list(json_results.compare(study)["scores"]) == ["npv", "lr"]


def test_without_its_comparator_a_study_is_as_it_was():
    plain = load(comparator="")
    before = view_and_setting(plain)[0], json_results.evaluate(plain)
    named = plain.with_comparator("PCR")
    assert view_and_setting(named)[0] != before[0]
    again = named.with_comparator(" ")
    assert (view_and_setting(again)[0], json_results.evaluate(again)) == before
    assert "comparator" not in before[1]


@pytest.mark.parametrize(
    "ask",
    [
        lambda: load(prevalence=0.1),
        lambda: load().with_goal("ppv=0.9"),
        lambda: load().with_goal("ppa=0.9,ppv=0.9"),
        lambda: load(validate_where="set=test").validated("npv=0.9"),
        lambda: load().changed(marker_goal="f1"),
        lambda: load("model", probability=True).with_recalibration(),
        lambda: json_results.further(load()),
    ],
)
def test_what_needs_the_truth_is_refused(ask):
    with pytest.raises(m.InputError, match=r"comparator|another method"):
        ask()


def test_each_phrase_has_another_for_agreement_with_no_new_blank():
    def blanks(phrase):
        return {blank for _, blank, _, _ in Formatter().parse(phrase) if blank}

    for name, phrase in vars(AccuracyPhrases).items():
        if not name.startswith("_"):
            other = vars(AgreementPhrases)[name]
            assert blanks(other) <= blanks(phrase) | {"comparator", "non_event"}
            assert not forbidden_in(other.replace("{", "").replace("}", ""))
