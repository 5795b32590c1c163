"""An outcome from a threshold, and ordered stages. All data are synthetic."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

import cutline
from cutline import InputError
from cutline import metrics as m
from cutline.analyses.choose import stage_numbers
from cutline.analyses.choose.stage_views import boundaries_view
from tests.shapes.kept_tables import STAGES, area, staged_study

RANKS = STAGES.stage.str[1].astype(int)
MEASURED = STAGES.assign(ffr=(1 - RANKS / 12 - np.random.default_rng(0).random(200) / 10).round(3))


@pytest.mark.parametrize(
    ("written", "event", "name"),
    [
        ("ffr<=0.8", MEASURED.ffr <= 0.8, "ffr ≤ 0.8"),
        ("FFR < 0,8", MEASURED.ffr < 0.8, "ffr < 0,8"),
        ("stage≥F3", RANKS >= 3, "stage ≥ F3"),
        ("stage>2", RANKS > 2, "stage > 2"),
    ],
)
def test_a_threshold_gives_the_event_and_names_it(written, event, name):
    study = cutline.load(MEASURED, written, "kPa")
    assert area(study) == approx(roc_auc_score(event, MEASURED.kPa)) and study.names.event == name


@pytest.mark.parametrize(
    ("names", "order"),
    [
        (["Stage I", "Stage II", "Stage IIIa", "Stage IIIb", "Stage IV"], ""),
        (["None", "Minimal", "Mild", "Moderate", "Severe"], ""),
        (["clear", "portal", "septal", "bridging", "cirrhosis"], "clear,portal,septal,bridging,cirrhosis"),
    ],
)
def test_stages_in_words_take_their_own_order_or_the_given_one(names, order):
    frame = STAGES.assign(stage=np.array(names)[RANKS])
    study = cutline.load(frame, f"stage>={names[3]}", "kPa", stage_order=order)
    assert area(study) == approx(roc_auc_score(RANKS >= 3, STAGES.kPa))


def test_a_word_with_no_place_among_the_stages_is_asked_about():
    with pytest.raises(InputError, match="order of"):
        cutline.load(STAGES.replace({"F4": "cirrhosis"}), "stage>=F2", "kPa")


def test_a_code_for_no_value_does_not_pass_the_threshold():
    with pytest.raises(InputError, match="999"):
        cutline.load(STAGES.assign(stage=RANKS.mask(RANKS.index % 20 == 0, 999)), "stage>=2", "kPa")


def test_the_measured_reference_is_no_marker_and_does_not_stop_a_report():
    study = cutline.load(MEASURED.drop(columns="stage"), "ffr<=0.8", "kPa")
    assert [marker["score"] for marker in cutline.screen(study)["ranking"]] == ["kPa"]
    assert "ffr ≤ 0.8" in cutline.report_html(study)


def test_obuchowskis_index_is_the_share_of_pairs_in_order():
    pairs = [(a, b) for a, b in combinations(zip(RANKS, STAGES.kPa, strict=True), 2) if a[0] != b[0]]
    slow = np.mean([(1 + np.sign((a[0] - b[0]) * (a[1] - b[1]))) / 2 for a, b in pairs])
    assert cutline.evaluate(staged_study())["stage_concordance"]["value"] == approx(slow)

    falling = cutline.load(STAGES.assign(kPa=-STAGES.kPa), "stage<=F1", "kPa", stages=True)
    assert cutline.evaluate(falling)["stage_concordance"]["value"] == approx(slow)


def test_a_count_table_gives_the_index_and_interval_of_its_rows():
    counted = cutline.load(STAGES.value_counts().reset_index(), "stage>=F2", "kPa", stages=True, count="count")
    assert cutline.evaluate(counted)["stage_concordance"] == approx(
        cutline.evaluate(staged_study())["stage_concordance"]
    )


@pytest.mark.parametrize("sign", [">=", "<="])
def test_each_boundary_is_the_study_that_its_row_leads_to(sign):
    study = cutline.load(STAGES, f"stage{sign}F2", "kPa", stages=True, lower_is_event=sign == "<=")
    study = study.with_goal("sensitivity=0.9")
    boundaries = cutline.evaluate(study)["stages"]
    rows = boundaries_view(study).blocks[0].rows
    assert len(boundaries) == 4
    for boundary, row in zip(boundaries, rows, strict=True):
        taken = study.with_candidate(row.candidate)
        alone = cutline.evaluate(
            cutline.load(STAGES, str(taken.analysis.selection.outcome), "kPa", lower_is_event=sign == "<=").with_goal(
                "sensitivity=0.9"
            )
        )
        assert (boundary["counts"], boundary["curve"]) == (alone["counts"], alone["curve"])
        assert taken.matrix.tp == boundary["counts"]["tp"] and taken.names.event == boundary["outcome"]


def test_the_cutoffs_become_tiers_with_a_table_of_stage_against_tier():
    study = staged_study()
    tiers = stage_numbers.stage_tiers(study)
    assert [zone.name for zone in tiers.zones] == ["F0", "F1", "F2", "F3", "F4"]
    slow = pd.crosstab(RANKS, np.searchsorted(tiers.edges, STAGES.kPa, "right"))
    assert stage_numbers.stage_against_tier(study, tiers).tolist() == slow.to_numpy().tolist()


def test_cutoffs_that_cross_are_said_to_and_make_no_tiers():
    swapped = cutline.load(STAGES.replace({"F2": "F3", "F3": "F2"}), "stage>=F2", "kPa", stages=True)
    assert stage_numbers.stage_tiers(swapped) is None
    assert any("cutoffs cross" in caution for caution in cutline.evaluate(swapped)["cautions"])


def test_a_verdict_belongs_to_its_threshold_and_the_split_does_not_move():
    study = staged_study(validate_random=0.5).with_rule(m.Thresholds.cutoff(7.0)).validated("sensitivity=0.5")
    other = study.with_split(">=F4")
    assert study.standing.trial and not other.standing.trial
    assert (other.cases.used == study.cases.used).all()


def test_a_validation_file_follows_a_new_threshold():
    study = cutline.load(STAGES[:100], "stage>=F2", "kPa").with_cohort(STAGES[100:]).with_split(">=F4").validated()
    assert cutline.evaluate(study)["validation"]["cases"]["events"] == (RANKS[100:] == 4).sum()
