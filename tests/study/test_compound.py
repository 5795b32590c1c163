"""A cutoff for each group and a second test, against calling the rows one by one."""

import io
import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import cutline
from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.dashboard.controls import components
from cutline.dashboard.session import visitor
from cutline.report import called_rows
from cutline.study import saved
from cutline.study.renaming import absent_columns, with_columns_renamed
from scripts.harness import ROOT

CELLS = {"positive": ("fp", "tp"), "equivocal": ("equivocal_non_events", "equivocal_events"), "negative": ("tn", "fn")}


def patients(seed, size=60):
    """Synthetic, with ties, gaps in the second score and gaps in the group."""
    rng = np.random.default_rng(seed)
    ill = np.r_[True, False, rng.random(size - 2) < 0.4]
    frame = pd.DataFrame(
        {
            "ill": ill.astype(int),
            "first": rng.integers(0, 9, size) + 3 * ill,
            "second": np.where(rng.random(size) < 0.15, np.nan, rng.integers(0, 5, size) + 2 * ill),
            "sex": rng.choice(["F", "M", None], size, p=[0.45, 0.45, 0.1]),
            "age": rng.integers(20, 90, size),
            "w": rng.integers(1, 5, size),
        }
    )
    return frame, rng


def studied(frame, **options):
    return cutline.load(frame, "ill", "first", event=1, not_count=["w", "age", "second"], **options)


def reaches(value, cutoff, lower):
    return value <= cutoff if lower else value >= cutoff


def in_turn(row, low, high, cutoff, joined="in turn", lower=False, second_lower=False):
    """The call, and whether the row has the second test."""
    again = None if np.isnan(row.second) else reaches(row.second, cutoff, second_lower)
    after = "equivocal" if again is None else "positive" if again else "negative"
    if low < high:
        if low < row.first < high:
            return after, True
        return "positive" if (row.first <= low) == lower else "negative", False
    if reaches(row.first, low, lower):
        return "positive" if joined == "either" else after, True
    return after if joined == "either" else "negative", joined != "in turn"


def counted(frame, calls, weights=None):
    cells = Counter()
    for place, (ill, call) in enumerate(zip(frame.ill, calls, strict=True)):
        cells[CELLS[call][ill]] += 1 if weights is None else weights.iloc[place]
    return m.Matrix(**{cell: cells[cell] for cell in m.EVENTS + m.NON_EVENTS})


def stood_in(frame, calls, weights=None, **rule):
    """The matrix in which a class's cases with no call are shared out as those that the second test does decide."""
    decided = [in_turn(row._replace(second=np.nan), **rule)[0] == "equivocal" for row in frame.itertuples()]
    weights = pd.Series(1.0 if weights is None else weights, frame.index).astype(float)
    for ill in (0, 1):
        needing = np.array(decided) & (frame.ill == ill)
        known = needing & frame.second.notna()
        if known.any():
            factor = weights[needing].sum() / weights[known].sum()
            weights[needing] *= factor * known[needing]
    return pytest.approx(vars(counted(frame, calls, weights)))


def by_band(frame):
    """For the band from 2 to 9, and then a cutoff of 4."""
    return stood_in(frame, [in_turn(row, 2, 9, 4)[0] for row in frame.itertuples()], low=2, high=9, cutoff=4)


def downloaded(study):
    return pd.read_csv(io.BytesIO(called_rows.calls_csv(study)))


DESIGNS = [{}, {"weight": "w"}, {"count": "w", "real_counts": True}]


@pytest.mark.parametrize("seed", range(24))
def test_two_tests_call_each_row_as_the_slow_rule_does(seed):
    frame, rng = patients(seed)
    lower, second_lower, design = bool(seed % 2), bool(seed // 2 % 2), DESIGNS[seed % 3]
    joined = ["in turn", "in turn", "both", "either"][seed // 6]
    low, cutoff = int(rng.integers(2, 7)), int(rng.integers(1, 6))
    high = low + int(rng.integers(2, 5)) * (seed < 6)
    study = studied(frame, lower_is_event=lower, **design).with_rule(m.Thresholds(low, high))
    study = study.with_second_test("second", cutoff, joined, second_lower)
    slow = [in_turn(row, low, high, cutoff, joined, lower, second_lower) for row in frame.itertuples()]
    calls, tested = map(list, zip(*slow, strict=True))
    expected, found = counted(frame, calls, frame.w if design else None), cutline.evaluate(study)
    rule = {"low": low, "high": high, "cutoff": cutoff, "joined": joined, "lower": lower}
    assert found["counts"] == stood_in(frame, calls, frame.w if design else None, **rule)
    assert found["rows"]["used"] == len(frame)
    assert found["sequence"]["second_tests"] == (frame.w[tested].sum() if design else sum(tested))
    assert found["sequence"]["lacking"] == expected.equivocal
    written = downloaded(study)
    assert written.cutline_call.tolist() == calls == study.apply(frame["first"], frame.second).tolist()
    sums = (
        written.get("cutline_weight", written.w if design else 1 + 0 * written.w).groupby(written.cutline_result).sum()
    )
    assert {cell: sums.get(cell, 0) for cell in found["counts"]} == pytest.approx(found["counts"])


@pytest.mark.parametrize("seed", range(12))
def test_groups_call_each_row_by_its_own_cutoff(seed):
    frame, rng = patients(seed)
    lower, design = bool(seed % 2), DESIGNS[seed % 3]
    cutoffs, weights = {name: int(rng.integers(2, 9)) for name in "FM"}, frame.w if design else None
    study = studied(frame, lower_is_event=lower, **design).with_groups("sex", cutoffs)
    calls = [
        ("negative", "positive")[reaches(row.first, cutoffs[row.sex], lower)] if row.sex in cutoffs else "equivocal"
        for row in frame.itertuples()
    ]
    expected, found = counted(frame, calls, weights), cutline.evaluate(study)
    assert m.Matrix(**found["counts"]) == expected
    assert sum(found["per_group"]["no_group"].values()) == expected.equivocal
    assert all(found["groups"][name]["counts"] == found["per_group"]["groups"][name]["counts"] for name in "FM")
    assert downloaded(study).cutline_call.fillna("equivocal").tolist() == calls
    assert [call or "equivocal" for call in study.rule.apply(frame["first"], beside=frame.sex)] == calls
    known = frame[frame.sex.notna()]
    singles = (
        counted(
            known,
            np.where(reaches(known["first"], at, lower), "positive", "negative"),
            None if weights is None else known.w,
        )
        for at in range(-1, 14)
    )
    assert found["per_group"]["single"]["counts"]["fp"] == min(each.fp for each in singles if each.tp >= expected.tp)


def two_results(size=4000):
    rng = np.random.default_rng(0)
    ill = (rng.random(size) < 0.3).astype(int)
    first, second = rng.normal(1.5 * ill, 1, (2, size))
    return pd.DataFrame({"ill": ill, "first": first, "second": second}), rng


def test_a_second_test_that_half_lack_at_random_gives_the_figures_of_all():
    frame, rng = two_results()

    def sensitivity(frame):
        study = cutline.load(frame, "ill", "first").with_rule(m.Thresholds.cutoff(1.5))
        return m.MEASURES["sensitivity"](study.with_second_test("second", 1.5, "either").matrix)

    whole, half = sensitivity(frame), sensitivity(frame.assign(second=frame.second.where(rng.random(4000) < 0.5)))
    assert half.value == pytest.approx(whole.value, abs=0.02)
    assert 1.1 < (half.high - half.low) / (whole.high - whole.low) < 1.4


def test_a_test_that_was_done_only_in_a_grey_zone_says_nothing_of_the_rest():
    frame, rng = two_results()
    in_zone = frame["first"].between(0.5, 1.5)
    frame["second"] = frame.second.where(in_zone & (rng.random(4000) < 0.9))
    study = cutline.load(frame, "ill", "first").with_rule(m.Thresholds(0.52, 1.48)).with_second_test("second", 0.7)
    assert study.matrix.equivocal == 0
    wider = study.with_rule(m.Thresholds(0, 1.48)).with_second_test("second", 0.7)
    assert wider.matrix.equivocal == pytest.approx(frame["first"].between(0, 0.5).sum(), abs=2)
    assert wider.counts.judged(wider.rule).errors == pytest.approx(wider.matrix.errors + wider.matrix.equivocal)


@pytest.mark.parametrize("seed", range(12))
def test_the_search_finds_the_fewest_second_tests_of_all_bands(seed):
    frame, rng = patients(seed)
    levels, lower = rng.choice([0.5, 0.6, 0.7, 0.8], 2), bool(seed % 2)
    study = studied(frame.assign(first=-frame["first"]) if lower else frame, lower_is_event=lower)
    study = study.with_second_test("second", 4)

    def meets(matrix):
        return min(matrix.tp / frame.ill.sum() - levels[0], matrix.tn / (1 - frame.ill).sum() - levels[1]) > -1e-9

    sizes = []
    for low, high in itertools.combinations(np.arange(-1, 13), 2):
        calls, tested = zip(*(in_turn(row, low, high, 4) for row in frame.itertuples()), strict=True)
        if meets(m.Matrix(**stood_in(frame, calls, low=low, high=high, cutoff=4).expected)):
            sizes.append(sum(tested))
    goal = "sensitivity={},specificity={}".format(*levels)
    if not sizes:
        with pytest.raises(m.InputError, match="No band meets"):
            study.with_compound_goal(goal)
        return
    found = study.with_compound_goal(goal)
    assert meets(found.matrix) and found.standing.meets_goal
    assert cutline.evaluate(found).get("sequence", {"second_tests": 0})["second_tests"] == min(sizes)


def test_a_goal_is_met_in_each_group_as_in_that_group_alone():
    frame, _ = patients(1, 200)
    study = studied(frame).with_groups("sex").with_compound_goal("sensitivity=0.9")
    own = [studied(frame[frame.sex == name]).with_goal("sensitivity=0.9").rule for name in "FM"]
    assert list(study.rule.by_group.rules) == own and study.standing.meets_goal


def test_equal_cutoffs_have_the_intervals_of_one_under_follow_up():
    plain = cutline.example("follow-up").with_rule(m.Thresholds.cutoff(0.3))
    grouped = plain.with_groups("sex")
    for key in ("sensitivity", "ppv", "lr_positive"):
        one, other = (m.MEASURES[key](each.matrix) for each in (plain, grouped))
        assert (other.value, other.low, other.high) == pytest.approx((one.value, one.low, one.high))
    assert cutline.evaluate(grouped)["over_time"] == cutline.evaluate(plain)["over_time"]


def test_validation_reads_the_other_files_columns_and_counts_a_lack_as_wrong():
    frame, other = patients(1, 300)[0], patients(2, 300)[0]
    study = studied(frame).with_rule(m.Thresholds(2, 9)).with_second_test("second", 4)
    found = cutline.evaluate(study.with_cohort(cutline.read(other)).validated())["validation"]
    assert found["counts"] == by_band(other)
    untested = study.with_cohort(cutline.read(other.assign(second=np.nan))).validated("sensitivity=0.8")
    assert untested.standing.trial.verdict == "missed"
    with pytest.raises(m.InputError, match="second"):
        study.with_cohort(cutline.read(other.drop(columns="second"))).validated()
    by_age = studied(frame).with_groups("age", {"under 50": 4, "50 and over": 7}, "50")
    calls = np.where(other["first"] >= np.where(other.age < 50, 4, 7), "positive", "negative")
    found = cutline.evaluate(by_age.with_cohort(cutline.read(other)).validated())["validation"]
    assert m.Matrix(**found["counts"]) == counted(other, calls)


def test_a_formula_can_be_the_second_test_of_held_out_rows():
    frame = patients(3, 200)[0].assign(part=["a", "b"] * 100)
    study = studied(frame, validate_where="part=b").with_formula("twice", "2 * second").on_score("first")
    found = cutline.evaluate(study.with_rule(m.Thresholds(2, 9)).with_second_test("twice", 8).validated())
    for counts, part in ((found["counts"], frame[::2]), (found["validation"]["counts"], frame[1::2])):
        assert counts == by_band(part)


def test_pins_carry_their_columns_through_saving_and_renaming():
    frame, _ = patients(4, 200)
    grouped = studied(frame).with_groups("sex", {"F": 4, "M": 6}).pinned("by sex")
    reflex = grouped.with_rule(m.Thresholds(2, 9)).with_second_test("second", 4).pinned("reflex")
    analysis = saved.load(saved.dump(reflex.with_rule(m.Thresholds.cutoff(5)).changed(group=None).analysis))
    names = {"sex": "gender", "second": "later"}
    table = cutline.read(frame.rename(columns=names))
    assert absent_columns(analysis, table) == list(names)
    pins = cutline.evaluate(cutline.Study(table, with_columns_renamed(analysis, names)))["pins"]
    assert [m.Matrix(**pin["figures"]["counts"]) for pin in pins] == [grouped.matrix, reflex.matrix.bare]
    assert pins[1]["figures"]["against"]["missed"] == reflex.matrix.fn - grouped.matrix.fn
    assert all(pin["problem"] for pin in cutline.evaluate(cutline.Study(table, analysis))["pins"])


def compound_studies():
    lvad = cutline.example("lvad").changed(prevalence=0.02, group="site", fold="site")
    reflex = lvad.with_rule(m.Thresholds(0.15, 0.3)).with_second_test("clinical_score", 2)
    return {"reflex": reflex, "groups": lvad.with_groups("sex").with_compound_goal("sensitivity=0.8")}


@pytest.mark.parametrize("kind", ["reflex", "groups"])
def test_every_view_goes_by_the_rule_or_says_that_it_does_not(kind):
    study = compound_studies()[kind].pinned("it").changed(bootstrap=m.Bootstrap(20))
    for view in catalogue.applying(
        study := replace(study, resampled=True), "report", set(catalogue.PARTS) - {"ranking"}
    ):
        assert not view.refusal(study), view.title
        assert any("alone, not about the rule in force" in text for text in view(study).cautions) == view.alone
    assert study.names.rule(study.rule) in cutline.report_html(study)
    assert "whole rule" in str(cutline.plots(cutline.Study.of(study))["roc"])


@pytest.mark.parametrize("kind", ["reflex", "groups"])
def test_every_page_opens(kind, monkeypatch):
    monkeypatch.setattr(components, "mount", lambda *_, **__: None)
    study = compound_studies()[kind].pinned("it")
    monkeypatch.setattr(visitor, "example", lambda *_: study)
    views = ("Cutoff", "Grey zone")
    for page, view in [
        ("explore", None),
        ("compare", "Side by side"),
        ("decide", None),
        *(("choose", at) for at in views),
    ]:
        app = AppTest.from_file(ROOT / "pages" / f"{page}.py", default_timeout=60)
        if view:
            app.session_state[f"views-{page}"] = view
        assert not app.run().exception, (page, view)
        said = any("alone, not about" in each.proto.body for each in app.get("html"))
        assert said == (page == "compare")


def test_the_second_score_is_asked_about_and_read_by_the_same_options(run, tmp_path):
    frame, _ = patients(5, 200)
    frame.drop(columns="w").assign(second=(-frame.second).fillna(999)).to_csv(path := tmp_path / "a.csv", index=False)
    given = ["evaluate", path, "--outcome", "ill", "--score", "first", "--band", 2, 9, "--then", "second"]
    given += ["--then-cutoff", -4, "--lower-is-event", "second", "--json"]
    assert "--missing 999" in run(*given, refused=True)
    found = run(*given, "--missing", 999, "--costs", 2, 10, "--save", tmp_path / "a.json")
    tested = [in_turn(row, 2, 9, 4)[1] for row in frame.itertuples()]
    assert found["counts"] == by_band(frame)
    assert found["sequence"]["cost"]["total"] == pytest.approx(2 * 200 + 10 * sum(tested))
    assert run("evaluate", path, "--analysis", tmp_path / "a.json", "--json")["sequence"] == found["sequence"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--cutoff-for North=1", "--group COL"),
        ("--group site --cutoff-for East=1", "no value “East”"),
        ("--group site --cutoff-for North=1 --cutoff-for north=2", "one each"),
        ("--cutoff 1 --then risk", "--then-cutoff"),
        ("--cutoff 1 --then marker --then-cutoff 1", "both the score and the second test"),
        ("--band 1 2 --then risk --then-cutoff 1 --combined-as both", "two cutoffs"),
        ("--choose youden --then risk --then-cutoff 0.5", "a sensitivity and a specificity"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(run, cohort_file, options, words):
    given = ("evaluate", cohort_file, "--outcome", "outcome", "--event", "Poor", "--score", "marker")
    assert words in run(*given, *options.split(), refused=True)


def test_taking_the_groups_from_bands_leaves_one_band_with_its_second_test():
    study = studied(patients(1)[0])
    by_sex = study.with_groups("sex", {"F": (2, 6), "M": (3, 8)}).with_second_test("second", 3)
    assert by_sex.without_groups().rule == study.with_rule((2, 8)).with_second_test("second", 3).rule
