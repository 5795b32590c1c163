"""What `cutline.report_html` holds, and how large it can be."""

import numpy as np
import pandas as pd

import cutline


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
    assert not any(word in plain for word in ("MRN0", "Dr Secret", "Subgroups by", "come from resampling"))
    assert all(
        word in plain
        for word in (study.table.fingerprint, cutline.__version__, "Equivocal results", "excluded (score is text)")
    )
    assert "Subgroups by “site”" in full and "20 resamples of participants (seed 7)" in full


def test_the_largest_report_is_under_8_mb():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"y": rng.integers(2, size=60_000), "n": 30_000, "site": rng.integers(100, size=60_000)})
    frame = frame.assign(**{name: rng.random(60_000) for name in "abcdef"})
    study = cutline.load(frame, "y", list("abcdef"), count="n", probability=True, group="site", prevalence=0.03)
    assert study.counts.total == 1_800_000_000 and len(cutline.report_html(study).encode()) < 8_000_000
