"""Arrays in, against scikit-learn; calls, tables and frames out."""

import io
import json
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

import cutline
from cutline import metrics as m
from cutline.report.called_rows import calls_csv
from cutline.study import saved

RNG = np.random.default_rng(0)
Y = RNG.integers(0, 2, 200)
S = np.clip(RNG.normal(0.4 + 0.2 * Y, 0.2), 0, 1).round(2)
WORDS = np.where(Y, "yes", "no")
BACKWARD = np.arange(200)[::-1]


def auc(result):
    return result["curve"]["auc"]["value"]


def cells(result):
    return [result["counts"][cell] for cell in ("tn", "fp", "fn", "tp")]


@pytest.mark.parametrize(
    ("y", "s"),
    [
        (Y.tolist(), S.tolist()),
        (tuple(Y == 1), list(np.float32(S))),
        (Y == 1, np.float32(S)),
        (2.0 * Y - 1, np.float16(S)),
        (Y[:, None], S[:, None].astype(">f8")),
        (WORDS, np.c_[S, S][:, 0]),
        (WORDS.tolist(), S.astype(object)),
        (pd.Series(Y), pd.Series(S, index=BACKWARD)),
        (pd.Series(Y, dtype="boolean", name="x"), pd.Series(S, dtype="Float32", name="x")),
        (pd.Categorical(WORDS, ["yes", "maybe", "no"]), pd.array(S)),
        (pd.Series(WORDS, dtype="category"), pd.DataFrame({"risk": S})),
        (pd.Index(Y), pd.Series(S, dtype="Sparse[float]")),
        (pl.Series(Y == 1), pl.Series(S, dtype=pl.Float32)),
        (pl.Series(WORDS), pl.Series(S)),
        (pl.Series(WORDS, dtype=pl.Categorical), pl.DataFrame({"risk": S})),
        (pl.Series(WORDS, dtype=pl.Enum(["yes", "no"])), pa.array(S)),
    ],
)
def test_any_kind_of_column_gives_scikit_learns_numbers(y, s):
    found = cutline.evaluate(y, s, rule=0.57)
    assert auc(found) == pytest.approx(roc_auc_score(Y, S))
    assert found["curve"]["average_precision"]["value"] == pytest.approx(average_precision_score(Y, S))
    assert cells(found) == confusion_matrix(Y, S >= 0.57).ravel().tolist()


@pytest.mark.parametrize(
    ("y", "s"),
    [
        ([None, *Y[1:].tolist()], [0.5, None, *S[2:].tolist()]),
        ([np.nan, *WORDS[1:].tolist()], [0.5, pd.NA, *S[2:].tolist()]),
        (np.r_[np.nan, Y[1:]], np.float32(np.r_[0.5, np.nan, S[2:]])),
        (np.ma.array(Y, mask=BACKWARD == 199), np.ma.array(S, mask=BACKWARD == 198)),
        (pd.Series([None, *Y[1:]], dtype="Int64"), pd.Series([0.5, None, *S[2:]], dtype="Float64")),
        (pl.Series([None, *(Y[1:] == 1).tolist()]), pl.Series([0.5, None, *S[2:]], dtype=pl.Float32)),
    ],
)
def test_missing_values_are_left_out_and_counted(y, s):
    found = cutline.evaluate(y, s)
    assert (found["cases"]["excluded"], auc(found)) == (2, pytest.approx(roc_auc_score(Y[2:], S[2:])))


def test_single_precision_becomes_its_shortest_decimal():
    bits = RNG.integers(0, 2**32, 20_000, np.uint32).view(np.float32)
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    for narrow in (bits, RNG.random(20_000, np.float32), np.float32(np.arange(5000) / 1000), halves):
        narrow = narrow[np.isfinite(narrow)]
        wide = m.widened(narrow)
        assert (wide.astype(narrow.dtype) == narrow).all()
        assert (wide != narrow.astype(str).astype(float)).mean() < 1e-4  # at a power of two, one may have a digit more


def test_weights_and_patients_are_those_of_a_file():
    weights, patients = RNG.integers(0, 40, 200) / 10, RNG.integers(0, 70, 200)
    found = cutline.evaluate(y_true=Y, y_score=S, sample_weight=weights, groups=patients, rule=0.5)
    assert auc(found) == pytest.approx(roc_auc_score(Y, S, sample_weight=weights))
    assert cells(found) == pytest.approx(confusion_matrix(Y, S >= 0.5, sample_weight=weights).ravel())
    assert found["cases"]["patients"] == len(set(patients[weights > 0]))
    frame = pd.DataFrame({"y": Y, "s": S, "w": weights, "who": [f"P{each}" for each in patients]})
    for other in (
        cutline.evaluate(frame, "y", "s", weight="w", identifier="who", rule=0.5),
        cutline.evaluate(frame, "y", "s", sample_weight=frame.w, groups="who", rule=0.5),
        cutline.evaluate(pl.from_pandas(frame), "y", "s", sample_weight="w", groups=patients, rule=0.5),
    ):
        assert (other["curve"], other["measures"]) == (found["curve"], found["measures"])


def test_a_study_keeps_its_own_copy():
    y, first, second = Y.copy(), S.copy(), pd.Series(S**2)
    study = cutline.load(y, {"first": first, "second": second}, group=(sex := Y * 0 + BACKWARD % 2))
    y[:], first[:], second.iloc[:], sex[:] = 0, 0, 0, 0
    assert [each["curve"]["auc"]["value"] for each in cutline.compare(study)["scores"].values()] == pytest.approx(
        [roc_auc_score(Y, S)] * 2
    )
    assert len(study.groups()) == 2


@pytest.mark.parametrize("classes", [(0, 1), (False, True), (2, 10), (1.0, 2.0), ("Died", "Survived"), ("B", "a")])
def test_two_columns_of_probabilities_are_in_sorted_order(classes):
    y = np.array(classes)[Y]
    proba = LogisticRegression().fit(S[:, None], y).predict_proba(S[:, None])
    for matrix in (proba, proba.tolist(), np.float32(proba), pd.DataFrame(proba), pl.DataFrame(proba)):
        study = cutline.load(y, matrix, rule=0.5)
        assert study.score.probability and study.counts.events == Y.sum()
        assert study.matrix.tp == Y[proba[:, 1] >= 0.5].sum()
    by_name = pd.DataFrame({classes[1]: proba[:, 1], classes[0]: proba[:, 0]})
    assert cutline.load(y, by_name, rule=0.5).matrix == study.matrix
    assert cutline.load(y, {"p": proba[:, 0], "q": proba[:, 1]}, classes=classes, rule=0.5).matrix == study.matrix
    assert cutline.load(y, proba, pos_label=classes[0], rule=0.5).matrix.tp == study.matrix.tn


@pytest.mark.parametrize("names", [np.array(["cat", "dog", "emu"]), np.arange(40), np.arange(3.0)])
def test_more_columns_ask_for_the_class_and_set_it_against_the_rest(names):
    y, proba = names[np.arange(200) % len(names)], RNG.dirichlet(np.ones(len(names)), 200)
    with pytest.raises(cutline.InputError, match=r"(?s)Which class is the event.*event="):
        cutline.load(y, proba)
    assert auc(cutline.evaluate(y, proba, event=names[2])) == pytest.approx(roc_auc_score(y == names[2], proba[:, 2]))
    both = roc_auc_score(np.isin(y, names[1:3]), proba[:, 1:3].sum(axis=1))
    assert auc(cutline.evaluate(y, proba, event=names[1:3])) == pytest.approx(both)
    y, proba = y[y != names[0]], proba[y != names[0]]
    with pytest.raises(cutline.InputError, match=r"classes=model\.classes_"):
        cutline.load(y, proba, event=names[2])
    found = cutline.evaluate(y, proba, event=names[2], classes=names)
    assert auc(found) == pytest.approx(roc_auc_score(y == names[2], proba[:, 2]))


FRAME = pd.DataFrame({"y": Y, "s": S})


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ((Y, S[1:]), {}, "“y_true” has 200, “y_score” has 199"),
        ((Y, np.c_[1 - S, S][1:]), {}, "has 199"),
        ((Y, S), {"sample_weight": [1, 2]}, "“sample_weight” has 2"),
        ((Y, S), {"sample_weight": -S}, "A weight must be"),
        ((Y, S), {"sample_weight": S, "weight": "w"}, "Give only one"),
        ((S, Y), {}, "cannot be the outcome"),
        ((Y + 1, S), {}, "(?s)Which value.*event="),
        ((Y * 0, S), {}, "is always"),
        (([], []), {}, "no cases"),
        ((Y, 0.3), {}, "must be a list"),
        ((np.c_[Y, Y], S), {}, "must be a list"),
        (([0, 1], [[0.1], [0.2, 0.3]]), {}, "must be a list"),
        ((Y, np.c_[S, S]), {}, "do not add up to 1"),
        ((Y, {"p_yes": S, "p_no": 1 - S}), {}, "add up to 1, as the classes"),
        ((Y, {"a": S, "b": S[:9]}), {}, "“b” has 9"),
        ((Y,), {}, "Give y_true and y_score"),
        ((FRAME, "y"), {}, "Give y_true and y_score"),
        ((Y, "y", "s"), {}, "a data frame"),
        ((FRAME, "y", ["s", "typo"]), {}, "no column “typo”"),
        *[((FRAME, "y", "s"), {name: "typo"}, "no column “typo”") for name in ("group", "fold", "groups", "weight")],
        ((Y, S), {"rule": "youden"}, "with_goal"),
    ],
)
def test_bad_input_fails_at_load_and_says_why(data, options, message):
    with pytest.raises(cutline.InputError, match=message):
        cutline.load(*data, **options)


def test_a_wrong_keyword_is_named_and_none_is_no_keyword():
    with pytest.raises(TypeError, match=r"no keyword sample_weights\. Is it sample_weight"):
        cutline.evaluate(Y, S, sample_weights=S)
    assert cutline.evaluate(Y, S, sample_weight=None, groups=None, event=None) == cutline.evaluate(Y, S)
    assert list(cutline.compare(Y, {"a": S, "b": S**2})["scores"]) == ["a", "b"]


def test_a_rule_may_be_given_as_its_numbers():
    study = cutline.load(Y, S)
    assert study.with_rule(np.float32(0.3)).rule == cutline.Rule.cutoff(0.3)
    assert study.with_rule((0.2, 0.4)).rule == cutline.Rule(0.2, 0.4)
    assert study.with_rule([0.1, 0.2, 0.4]).rule == cutline.Rule.tiers([0.1, 0.2, 0.4])
    for wrong in ((0.2, 0.4), (None,), ([],), (np.nan,), ((0.4, 0.2),), (0.3, "typo")):
        with pytest.raises(cutline.InputError):
            study.with_rule(*wrong)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("rule", [0.57, (0.35, 0.57), (0.35, 0.5, 0.57), cutline.Rule(0.35, 0.57, True, True)])
def test_a_rule_gives_the_calls_of_the_download(rule, lower):
    scores = np.float32(np.r_[np.nan, np.inf, S[2:]])
    study = cutline.load(Y, scores, lower_is_event=lower, rule=rule)
    saved_calls = pd.read_csv(io.BytesIO(calls_csv(study))).cutline_call
    wanted = [None, None, *saved_calls[2:]]
    assert saved_calls[:2].isna().all() and wanted.count(study.rule.zones[-1].name) == study.matrix.tp + study.matrix.fp
    for given in (scores, pd.Series(scores, dtype="Float32"), pl.Series(scores), [None, *scores[1:]]):
        assert study.rule.apply(given).tolist() == study.apply(given).tolist() == wanted
    assert pickle.loads(pickle.dumps(study.rule)).apply(scores).tolist() == wanted
    assert replace(study.rule).apply(scores, lower).tolist() == wanted


def test_a_downward_rule_is_the_same_rule_to_pins_and_saved_analyses():
    study = cutline.load(Y, -S, lower_is_event=True).with_goal("youden").pinned("A")
    assert study.standing.goal == "youden" and study.pins_here
    assert saved.load(saved.dump(study.analysis)) == study.analysis
    assert cutline.load(Y, -S, rule=study.rule).rule.apply([1]).tolist() == ["positive"]


def test_a_study_reads_new_cells_as_it_read_its_own():
    grades = np.array(["low", "mid", "high"])[(S * 2.9).astype(int)]
    study = cutline.load(Y, grades, order=["low", "mid", "high"], rule=3)
    assert study.apply(["High", "low", None]).tolist() == ["positive", "negative", None]
    assert cutline.load(Y, S, missing=999, rule=0.5).apply([999, 0.6]).tolist() == [None, "positive"]
    for wrong in (["high"], np.c_[1 - S, S]):
        with pytest.raises(cutline.InputError):
            study.rule.apply(wrong)


def test_results_are_plain_data_that_display_and_convert():
    study = cutline.example("lvad").with_rule(0.2)
    found = cutline.evaluate(study)
    assert json.loads(json.dumps(found)) == found == pickle.loads(pickle.dumps(found)) == cutline.evaluate(study, False)
    frame = study.to_frame().set_index(["part", "name"])
    assert frame.index.is_unique and frame.value["counts", "tp"] == study.matrix.tp
    assert frame.loc[("measures", "ppv"), ["value", "low", "high"]].to_dict() == found["measures"]["ppv"]
    assert f"{found['measures']['ppv']['value']:.1%}" in study._repr_html_()
    assert list(cutline.screen(study).to_frame("ranking").score[:1]) == ["forest_risk"]
    quick = study.changed(bootstrap=cutline.Bootstrap(100))
    others = [cutline.compare(study), cutline.sweep(study), cutline.further(study), cutline.screen(study)]
    for each in (found, *others, cutline.choice(study, "youden"), cutline.stability(quick, "youden")):
        assert len(repr(each)) < 160 and "<summary" in each._repr_html_() and len(each.to_frame())


def test_what_is_displayed_names_no_patient_and_keeps_text_as_text():
    names = [f"Secret{number % 90}" for number in range(200)]
    frame = pd.DataFrame({"y": Y, "<b>s": S + 0.000123, "name": names})
    study = cutline.load(frame, "y", "<b>s", group="name", where={"name": names[:60]}, rule=0.5)
    for each in (study, cutline.evaluate(study), cutline.sweep(study), cutline.further(study)):
        shown = each._repr_html_()
        assert "Secret" not in shown + repr(each) and "0123" not in shown and "<b>" not in shown


def test_the_widget_takes_a_drag_and_tells_of_a_set_rule_and_has_no_state_to_save():
    view, sent, heard = cutline.explore(Y, (S + 0.000123).round(6), lower_is_event=True, rule=0.5), [], []
    view.send = lambda message, buffers=(): sent.append(message | {"buffers": buffers})
    view.observe(lambda change: heard.append(change.new), "rule")
    view._handle_custom_msg({"view": "a", "wants": "page"}, [])
    assert b"0.570123" in sent[-1]["buffers"][0]
    view._handle_custom_msg({"view": "a", "move": 1, "rule": {"low": 0.2, "high": 0.4}}, [])
    assert heard == [view.rule] == [view.study.rule] == [cutline.Rule(0.2, 0.4)] and sent[-1]["move"] == 1
    view._handle_custom_msg({"view": "a", "move": 2, "rule": {"low": 0.9, "high": 0.4}}, [])
    assert "Swap them" in sent[-1]["refusal"] and view.rule.low == 0.2
    view.rule = 0.3
    assert json.loads(sent[-1]["setting"])["rule"]["low"] == 0.3 and view.rule.apply([0.1]).tolist() == ["positive"]
    assert "below chance" in sent[-1]["setting"]
    with pytest.raises(cutline.InputError):
        view.rule = "high"
    kept = json.dumps([view.get_state(), view._repr_mimebundle_()])
    assert "0123" not in kept and len(kept) < 10_000


def test_without_the_extra_only_the_live_view_is_missing():
    code = "import sys; sys.modules['anywidget'] = None; import cutline; cutline.explore(cutline.example('lvad'))"
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8").stderr
    assert "ImportError: The live view" in error and "pip install anywidget" in error
