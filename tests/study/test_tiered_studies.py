"""Tiers, held to calling rows one by one, and followed through the record, the downloads and the words."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.cli import main
from cutline.report import called_rows
from cutline.report.section_text import as_text
from cutline.study import saved
from tests import slow


def frame(size=400):
    rng = np.random.default_rng(1)
    x = rng.normal(size=size).round(1)
    columns = {"y": rng.random(size) < 1 / (1 + np.exp(-2 * x)), "x": x, "w": rng.uniform(1, 5, size)}
    return pd.DataFrame(columns | {"half": rng.choice(["a", "b"], size), "site": rng.choice(["p", "q"], size)})


@pytest.mark.parametrize("seed", range(15))
def test_tiers_are_the_rows_called_one_by_one(seed):
    event, score, lower = slow.sample(seed)[:3]
    rng = np.random.default_rng(seed)
    values = np.unique([*score, *rng.uniform(score.min() - 1, score.max() + 1, 7)])
    rule = m.Thresholds.tiers(rng.choice(values, rng.integers(2, 8), replace=False))
    study = cutline.load(pd.DataFrame({"y": event, "x": score}), "y", "x", lower_is_event=lower).with_rule(rule)
    called = np.array([slow.tier(value, rule, lower) for value in score])
    for place, tier in enumerate(m.tiers(study.counts, rule)):
        inside = called == place
        assert (tier.events, tier.non_events) == (event[inside].sum(), (~event[inside]).sum())
        assert tier.share.value == pytest.approx(inside.mean())
        assert tier.risk.value == (pytest.approx(event[inside].mean()) if inside.any() else None)
        if tier.non_events:
            assert tier.lr.value == pytest.approx(inside[event].mean() / inside[~event].mean())
    assert (study.matrix.fn, study.matrix.tp) == (event[called == 0].sum(), event[called == place].sum())
    downloaded = pd.read_csv(io.BytesIO(called_rows.calls_csv(study)))
    assert downloaded.cutline_call.tolist() == [rule.zones[each].name for each in called]


def test_neighbours_differ_only_where_newcombes_interval_leaves_out_zero():
    # Newcombe 1998, table II: 56/70 - 48/80 has 0.052 to 0.334, and 5/56 - 0/29 has -0.038 to 0.193.
    pairs = [m.Matrix(56, 14, 48, 32), m.Matrix(48, 32, 56, 14), m.Matrix(5, 51, 0, 29), m.Matrix(0, 0, 3, 9)]
    assert list(map(m.tier_doubt, pairs)) == ["", "run the wrong way", *["cannot be told apart"] * 2]
    for cells in np.random.default_rng(0).integers(1, 15, (300, 4)).tolist():
        pair = m.Matrix(*cells)
        rise = m.difference(m.MEASURES["risk_positive"](pair), m.MEASURES["risk_negative"](pair), 0)
        assert (m.tier_doubt(pair) == "") == (rise.low > 0)


def test_weights_move_the_risks_and_their_scale_moves_no_interval():
    data, rule = frame(), m.Thresholds.tiers([-0.5, 0, 0.1, 1])
    small, large = (
        m.tiers(cutline.load(data.assign(w=data.w * scale), "y", "x", weight="w").counts, rule) for scale in (1, 1000)
    )
    top = data[data.x >= 1]
    assert small[-1].risk.value == pytest.approx(np.average(top.y, weights=top.w))
    assert [each.risk.low for each in small] == pytest.approx([each.risk.low for each in large])
    assert [each.doubt for each in small] == [each.doubt for each in large] and any(each.doubt for each in large)


def test_tiers_are_validated_saved_and_renamed_without_a_second_try():
    data, rule = frame(), m.Thresholds.tiers([-1, 0, 1])
    study = cutline.load(data, "y", "x", validate_where="half=b").with_rule(rule).locked()
    renamed = study.with_rule(m.Thresholds.tiers(rule.edges, ["=home", "", "", "admit"]))
    found = cutline.evaluate(renamed)["validation"]
    assert found["tries"] == 1 and [each["name"] for each in found["tiers"]] == [
        "=home",
        "intermediate",
        "high",
        "admit",
    ]
    assert found["tiers"][3]["risk"]["value"] == pytest.approx(data.query("half == 'b' and x >= 1").y.mean())
    assert saved.load(saved.dump(renamed.analysis)) == renamed.analysis
    assert b'"\'=home"' in called_rows.calls_csv(renamed)


def test_no_section_speaks_of_equivocals():
    study = cutline.load(frame(), "y", "x", validate_where="half=b", group="site", prevalence=0.1, tests_a_year=500)
    study = study.pinned("one").with_rule(m.Thresholds.tiers([-1, 0, 1])).locked()
    parts = [part for part in catalogue.PARTS if part not in ("sweep", "stability")]
    sections = catalogue.sections(study, "evaluate", parts)
    assert not re.findall(r"(?i).{0,30}(?:equivocal|answer|reportable).{0,30}", "\n".join(map(as_text, sections)))
    assert "Tiers of x: low &lt; -1; intermediate -1 to &lt; 0" in cutline.report_html(study)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--tier 1", "two or more"),
        ("--tier 1 --tier 1.0", "different number"),
        ("--tier 1 --tier 2 --tier nan", "number"),
        (" ".join(f"--tier {edge}" for edge in range(8)), "2 to 7"),
        ("--tier 1 --tier 2 --tier-name a", "3 tiers"),
        ("--tier 1 --tier 2" + " --tier-name a" * 3, "its own"),
        ("--tier 1 --tier 2 --cutoff 1", "only one"),
        ("--tier 1 --tier 2 --sd 1", "one cutoff"),
        ("--cutoff 1 --cv 0.1", "percent sign"),
        ("--cutoff 1 --cv 70%", "60%"),
        ("--cutoff -1 --cv 10%", "above 0"),
        ("--cutoff 1 --sd 0", "above 0"),
        ("--cutoff 1 --cv 10% --sd 1", "not as both"),
    ],
)
def test_the_command_line_says_what_is_wrong(options, said, tmp_path, capsys):
    frame().to_csv(path := tmp_path / "data.csv", index=False)
    with pytest.raises(SystemExit):
        main(["evaluate", str(path), "--outcome", "y", "--score", "x", *options.split()])
    assert said in capsys.readouterr().err


def test_the_command_line_gives_named_tiers_from_the_lowest_risk(tmp_path, capsys):
    (data := frame()).to_csv(path := tmp_path / "data.csv", index=False)
    options = "--lower-is-event x --tier 1 --tier 0 --tier-name a --tier-name b --tier-name c --prespecified --json"
    main(["evaluate", str(path), "--outcome", "y", "--score", "x", *options.split()])
    found = json.loads(capsys.readouterr().out)
    assert (
        found["rule"]["text"] == "Tiers of x: a > 1; b > 0 to 1; c ≤ 0" and found["rule"]["origin"] == "Pre-specified"
    )
    assert found["tiers"][2]["events"] == data.y[data.x <= 0].sum()
