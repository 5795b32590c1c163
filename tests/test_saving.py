"""`saved/` keeps a file of every format version, for good. Never edit one."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.study import analysis

SAVED = Path(__file__).with_name("saved")


def test_version_1_opens_whole():
    data = (SAVED / "version-1.json").read_bytes()
    assert json.loads(analysis.dump(analysis.load(data))) == json.loads(data)


def test_version_1_gives_its_decision_on_the_command_line(run):
    printed = run("evaluate", SAVED / "version-1.csv", "--analysis", SAVED / "version-1.json", "--json")
    assert printed["rule"]["text"] == "Negative if marker < 2, positive if ≥ 5, equivocal between"
    assert printed["counts"] == {"tp": 3, "fp": 1, "fn": 0, "tn": 4, "equivocal_events": 2, "equivocal_non_events": 3}
    assert printed["validation"]["cases"]["used"] == 4
    assert not any("other data" in caution for caution in printed["cautions"])


def test_different_data_are_pointed_out(run, tmp_path):
    (other := tmp_path / "other.csv").write_text((SAVED / "version-1.csv").read_text().replace(",7,", ",8,"))
    arguments = ("evaluate", other, "--analysis", SAVED / "version-1.json")
    assert "made on other data" in run(*arguments) and "Explored on these data" not in run(*arguments)
    assert "other patients" in run(*arguments, "--validate", SAVED / "version-1.csv", refused=True)


def test_an_analysis_holds_no_rows(cohort):
    saved = analysis.dump(cutline.load(cohort, "outcome", "marker", event="Poor").pinned("a").analysis)
    assert b"MRN" not in saved and len(saved) < 3000


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[1, 2]", "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
        (lambda text: text.replace('"low": 2', '"low": 9'), "damaged"),
        (lambda text: text.replace('"low": 2.0', '"low": "two"'), "damaged"),
        (lambda text: text.replace('"decision": "Band"', '"decision": "Gone"'), "damaged"),
        (lambda text: text.replace('"pins"', '"pi ns"').replace('"decision"', '"deci sion"'), "damaged"),
        (lambda text: text + " " * 2_000_000, "too large"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(edit, cause):
    with pytest.raises(cutline.InputError, match=cause):
        analysis.load(edit((SAVED / "version-1.json").read_text("utf-8")).encode())


def test_the_report_holds_no_identifiers_and_says_only_what_was_computed(cohort):
    frame = cohort.assign(marker=cohort.marker.astype(object).mask(cohort.index == 5, "ask Dr Secret"))
    study = cutline.load(frame, "outcome", "marker", event="Poor").with_rule(cutline.Rule(1, 2))
    plain, full = (
        cutline.report_html(each)
        for each in (
            study,
            study.changed(group="site", parts=("subgroups", "intervals"), bootstrap=cutline.Bootstrap(20, 7)),
        )
    )
    assert not any(word in plain for word in ("MRN0", "Dr Secret", "Subgroups by", "bootstrap percentiles"))
    assert all(
        word in plain for word in (study.table.fingerprint, cutline.__version__, "Indeterminate", "score is text, 1")
    )
    assert "Subgroups by “site”" in full and "20 resamples of all cases, with seed 7" in full


def test_the_largest_report_is_under_8_mb():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"y": rng.integers(2, size=60_000), "n": 30_000, "site": rng.integers(100, size=60_000)})
    frame = frame.assign(**{name: rng.random(60_000) for name in "abcdef"})
    study = cutline.load(frame, "y", list("abcdef"), count="n", probability=True, group="site", prevalence=0.03)
    assert study.counts.total == 1_800_000_000 and len(cutline.report_html(study).encode()) < 8_000_000
