"""What only the user can know is asked, each answer settles it, and an ordinary file raises no question."""

import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import InputError
from cutline.cases.case_selection import select_cases
from cutline.cases.cases import Selection
from cutline.cases.roster import Roster
from cutline.cells.column_guesses import suggest
from cutline.cells.outcome_cells import Outcome
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score
from cutline.cli import main
from cutline.files.file_formats import File
from cutline.sections.cautions import data_cautions, direction_caution, limit_notes
from cutline.study.answers import answered
from cutline.study.cohorts import validation_cases
from cutline.study.saved import dump

from .common import cases, left_out, load, with_scores

TALLY = "outcome,score,n\n1,1,5\n1,2,15\n1,3,40\n0,1,90\n0,2,30\n0,3,10\n"
SURVEY = "outcome,score,finalwgt\n0,0.1,8995\n1,0.2,25964\n0,0.3,8752\n1,0.4,4310\n"
STACKED = "Imputation_,outcome,score\n0,0,1\n0,1,\n0,1,4\n1,0,1\n1,1,3\n1,1,4\n2,0,1\n2,1,2\n2,1,4\n"


def asked(content, **options):
    with pytest.raises(Question) as question:
        load(content, **options)
    return question.value


def table_of(content, **marks):
    return replace(cutline.read(File("data.csv", content.encode())), **marks)


def select(table, score=None, **settings):
    selection, score = Selection(Outcome("outcome"), **settings), score or Score("score")
    return select_cases(Roster(table, selection, score.decimal), selection, score)


def cautions(study):
    return " ".join(note.text for note in data_cautions(study))


QUESTIONS = [
    (with_scores(1, 5, 8, 999), {}, [3, 4]),
    (with_scores(1, 5, "ND", 8), {}, [4, 4, 3]),
    (with_scores("1,500", 120), {}, [2, 2]),
    (with_scores(0.1, 0.2, 0.3, 1.6), {"probability": True}, [3, 4, 4]),
    (TALLY, {}, [190, 6]),
    (SURVEY, {"count": "finalwgt"}, [48021, 4, 4]),
    (STACKED, {}, [2, 3, 8]),
]


@pytest.mark.parametrize(("content", "options", "totals"), QUESTIONS)
def test_each_answer_settles_its_question_in_the_library_and_on_the_command_line(
    content, options, totals, tmp_path, capsys
):
    question = asked(content, **options)
    assert [load(content, **options | answer.settings).counts.rows for answer in question.answers] == totals
    assert all(f"{name}=" in str(question) for answer in question.answers for name in answer.settings)
    (path := tmp_path / "data.csv").write_text(content)
    command = ["evaluate", str(path), "--outcome", "outcome", "--score", "score", "--json"]
    given = [word for name, value in options.items() for word in (f"--{name}", value) if word is not True]
    with pytest.raises(SystemExit):
        main(command + given)
    for line, total in zip(capsys.readouterr().err.splitlines()[1:], totals, strict=True):
        typed = line.rpartition(": ")[2]
        main(command + (shlex.split(typed.partition(")")[2]) if "(without" in typed else given + shlex.split(typed)))
        assert f'"used": {total},' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([1, 5, 8, 999, -99], "-99 999"),
        ([0.2, 0.5, -1], "-1"),
        ([*range(28), -1, 99], "-1 99"),
        ([1, 5, 997, 998, 999, 999.9], "997 998 999 999.9"),
        ([1, 5, -999, -888, -777, -666, -98], "-999 -888 -777 -666 -98"),
        ([2, 9, 20, 35, 140, 480, 999, 999, 999], "999"),
        ([2.1, 9.5, 20.2, 35.7, 140.1, 480.3, 999], "999"),
    ],
)
def test_codes_apart_from_the_scores_are_asked_about(cells, codes):
    assert asked(with_scores(*cells)).answers[0].settings == {"missing": tuple(codes.split())}


@pytest.mark.parametrize(
    "cells",
    [
        [*range(18, 66), 99],
        [*range(60, 76), 99],
        [-3, -1, 2],
        [-1, 0, 1, 2],
        range(-9, 10),
        range(100),
        [70, 85, 90, 101, 110, 140, 260, 410, 999],
        [1, 5, 8, "≥999"],
    ],
)
def test_ordinary_scores_raise_no_question(cells):
    assert load(with_scores(*cells)).counts.total == len(cells)


def test_labels_mark_codes_and_the_alphabet():
    def labelled(cells, words, start=1):
        return table_of(with_scores(*cells), labels={"score": {str(n): word for n, word in enumerate(words, start)}})

    with pytest.raises(Question, match="entfällt"):
        select(labelled([5, 6, 7, 19], ["entfällt"], 19))
    with pytest.raises(Question, match="Not assessed"):
        select(labelled([1, 2, 3, 4], ["low", "mid", "high", "Not assessed"]))
    encoded = labelled([1, 2, 3, 1], ["high", "low", "mid"])
    with pytest.raises(Question, match="alphabet") as question:
        select(encoded)
    assert select(encoded, Score("score", **question.value.answers[0].settings)).scores.values.tolist() == [1, 2, 3, 1]
    assert select(encoded, Score("score", order=("low", "mid", "high"))).scores.values.tolist() == [3, 1, 2, 3]
    for words in (["low", "mid", "high"], ["Grade 1", "Grade 2", "Grade 3"], ["No", "Yes"]):
        assert select(labelled([1, 2, 2, 1], words)).counts.total == 4
    assert select(labelled(range(11), ["Worst pain"], 10)).counts.total == 11


@pytest.mark.parametrize("word", ["not detected", "Undetectable", "<LOD", "< LLOQ", "BLQ", "below detection limit"])
def test_an_undetectable_result_is_the_lowest_under_any_cutoff(word):
    study = load(with_scores(word, 0.5, word, 3, word, ">ULOQ", word)).with_rule(cutline.Rule.cutoff(0.001))
    assert cases(study)[1] == [0, 0.5, 0, 3, 0, np.nextafter(3, 4), 0]
    assert (study.matrix.tn, study.matrix.tp) == (4, 3)
    assert f"4 results of “{word}”" in limit_notes(study.cases, study.rule)[0].text
    assert suggest(study.table).scores[0] == "score"


def test_the_lowest_lies_below_negative_scores_and_is_asked_about_in_a_cycle_threshold():
    assert cases(load(with_scores("BLQ", -2, 1)))[1][0] < -2
    content = with_scores("not detected", 20, 35).replace("score", "Ct value")
    assert cases(load(content, score="Ct value", **asked(content, score="Ct value").answers[1].settings))[1][0] > 35


def test_rounding_error_is_a_probability_and_a_slip_is_named():
    study = load(with_scores("-1e-17", 0.5, "1.0000000000000002"), probability=True)
    assert cases(study)[1] == [0, 0.5, 1] and study.cases.risk_scale == 1
    slip = with_scores(0.1, 0.2, 1.6, 0.3)
    assert "1.6 in row 4" in asked(slip, probability=True).message
    assert load(slip, probability=True, percentages=True).cases.risk_scale == 100


@pytest.mark.parametrize(
    "content",
    [
        TALLY.replace(",n\n", ",women\n"),
        "outcome,score,site,Freq\n"
        + "".join(f"{o},{s},{g},{3 + s * o}\n" for o in (0, 1) for s in (1, 2) for g in "AB"),
        "outcome,score,count\n0,0.11,1\n0,0.23,2\n1,0.35,1\n1,0.41,1\n",
    ],
)
def test_other_tallies_are_asked_about(content):
    assert asked(content).answers[0].settings == {"count": content.partition("\n")[0].split(",")[-1]}


def test_a_stage_a_row_number_and_a_body_weight_are_no_counts():
    random = np.random.default_rng(1)
    for size in (12, 40, 300):
        for score in (random.normal(size=size).round(2), random.integers(1, 6, size)):
            others = {
                "N": random.integers(0, 4, size),
                "n": range(1, size + 1),
                "weight": random.integers(50, 99, size),
            }
            for name, values in others.items():
                frame = pd.DataFrame({"id": range(size), "outcome": np.arange(size) % 2, "score": score, name: values})
                assert cutline.load(frame, "outcome", "score").counts.total == size


def test_weight_by_and_hidden_rows_are_asked_about():
    weighted = table_of("outcome,score,k\n0,1,2\n0,1,3\n1,2,4\n", weight="k")
    hidden = table_of(with_scores(1, 2, 3, 4), hidden=[2])
    for table, totals in ((weighted, [9, 3, 3]), (hidden, [3, 4])):
        with pytest.raises(Question) as question:
            select(table)
        assert [select(table, **answer.settings).counts.rows for answer in question.value.answers] == totals
    assert select(hidden, hidden_rows="leave-out").left_out["hidden in the sheet"].tolist() == [2]


def test_a_validation_files_answers_keep_the_rule_and_its_goal():
    study = load(with_scores(1, 2, 3, 4)).with_goal("sensitivity=0.9").pinned("first")
    stated, study = study.standing, study.with_cohort(table_of(TALLY + "1,999,2\n"))
    for _ in range(2):
        with pytest.raises(Question) as question:
            study.validated()
        study = answered(study, question.value.answers[0].settings, "score", question.value.table is study.second)
    assert (study.counts.total, validation_cases(study).counts.total) == (4, 190)
    assert study.standing == stated and study.pins_here


def test_a_saved_analysis_on_new_data_takes_answers_for_every_score(tmp_path, capsys):
    (old := tmp_path / "old.csv").write_text("outcome,a,b\n0,1,1\n1,2,5\n0,3,2\n1,4,4\n")
    (new := tmp_path / "new.csv").write_text(old.read_text() + "1,5,999\n")
    (saved := tmp_path / "a.json").write_bytes(dump(cutline.load(old, "outcome", ["a", "b"]).analysis))
    command = ["compare", str(new), "--analysis", str(saved), "--json"]
    with pytest.raises(SystemExit):
        main(command)
    assert "--real 999" in capsys.readouterr().err
    main([*command, "--real", "999"])
    assert '"used": 5,' in capsys.readouterr().out


def test_a_failed_formula_has_its_own_reason():
    study = load("outcome,score\n0,1\n1,#DIV/0!\n0,#VALUE!\n#REF!,3\n1,4\n1,#N/A\n")
    assert left_out(study) == {
        "score is a failed formula": [3, 4],
        "score is missing": [7],
        "outcome is a failed formula": [5],
    }
    assert cautions(study).count("A formula failed") == 2


@pytest.mark.parametrize(
    ("sites", "groups"),
    [
        ("1.1 1.10 1.1 1.10", ["1.1", "1.10"]),
        ("1 1.0 2 2.00", ["1", "2"]),
        ("NA EU NA APAC", ["APAC", "EU", "NA"]),
        ("NA RM MI NA", ["MI", "NA", "RM"]),
        ("NA M F NA", ["F", "M", "(missing)"]),
        ("NA North South NA", ["North", "South", "(missing)"]),
    ],
)
def test_groups_as_they_are_written(sites, groups):
    content = "outcome,score,site\n" + "".join(f"{at // 2},{at},{site}\n" for at, site in enumerate(sites.split()))
    assert list(load(content).changed(group="site").groups()) == groups


def test_a_filter_tells_sites_apart_under_a_name_with_an_equals_sign():
    content = "outcome,score,site (a=b)\n0,1,1.1\n1,2,1.1\n0,3,1.10\n1,4,1.10\n"
    assert cases(load(content, where=["site (a=b)=1.10"]))[1] == [3, 4]
    assert cases(load(content, where={"site (a=b)": "1.1"}))[1] == [1, 2]


def test_redcaps_repeating_rows_are_named_as_the_cause():
    with pytest.raises(InputError, match="REDCap"):
        load("record_id,redcap_repeat_instrument,outcome,score\n1,,0,\n1,lab,,2.5\n2,,1,\n2,lab,,7\n")


@pytest.mark.parametrize(("gaps", "warned"), [((20, 2), True), ((10, 12), False), ((3, 0), False)])
def test_scores_missing_mostly_in_one_class_are_pointed_out(gaps, warned):
    study = load("outcome,score,n\n1,2,50\n0,1,50\n1,,{}\n0,,{}\n".format(*gaps), count="n")
    assert ("20 of 70" in cautions(study)) == bool(cautions(study)) == warned


def test_below_chance_the_event_is_questioned_before_the_direction():
    text = direction_caution(load(with_scores(4, 1, 3, 2))).text
    assert text.index("outcome = 0") < text.index("lower score")
