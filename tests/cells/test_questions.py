"""What only the user can know is asked, and each answer settles it."""

import shlex

import pytest

import cutline
from cutline.cells.questions import Question
from cutline.cli import main
from cutline.study.answers import with_answer
from cutline.study.saved import dump
from tests.cases.asking import TALLY, asked, table_of
from tests.files.common import load, with_scores

SURVEY = "outcome,score,finalwgt\n0,0.1,8995\n1,0.2,25964\n0,0.3,8752\n1,0.4,4310\n"


STACKED = "Imputation_,outcome,score\n0,0,1\n0,1,\n0,1,4\n1,0,1\n1,1,3\n1,1,4\n2,0,1\n2,1,2\n2,1,4\n"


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
    path = tmp_path / "data.csv"
    path.write_text(content)
    command = ["evaluate", str(path), "--outcome", "outcome", "--score", "score", "--json"]
    flags = [word for name, value in options.items() for word in (f"--{name}", value) if word is not True]
    with pytest.raises(SystemExit):
        main(command + flags)
    for line, total in zip(capsys.readouterr().err.splitlines()[1:], totals, strict=True):
        typed = line.rpartition(": ")[2]
        main(command + (shlex.split(typed.partition(")")[2]) if "(without" in typed else flags + shlex.split(typed)))
        assert f'"used": {total},' in capsys.readouterr().out


def test_a_validation_files_answers_keep_the_rule_and_its_goal():
    study = load(with_scores(1, 2, 3, 4)).with_goal("sensitivity=0.9").pinned("first")
    stated = study.standing
    study = study.with_cohort(table_of(TALLY + "1,999,2\n"))
    for _ in range(2):
        with pytest.raises(Question) as raised:
            study.validated()
        study = with_answer(study, raised.value.answers[0].settings, "score", raised.value.table is study.second)
    assert (study.counts.total, study.validation_cases().counts.total) == (4, 190)
    assert study.standing == stated and study.pins_here


def test_a_saved_analysis_on_new_data_takes_answers_for_every_score(tmp_path, capsys):
    old = tmp_path / "old.csv"
    old.write_text("outcome,a,b\n0,1,1\n1,2,5\n0,3,2\n1,4,4\n")
    new = tmp_path / "new.csv"
    new.write_text(old.read_text() + "1,5,999\n")
    saved = tmp_path / "a.json"
    saved.write_bytes(dump(cutline.load(old, "outcome", ["a", "b"]).analysis))
    command = ["compare", str(new), "--analysis", str(saved), "--json"]
    with pytest.raises(SystemExit):
        main(command)
    assert "--real 999" in capsys.readouterr().err
    main([*command, "--real", "999"])
    assert '"used": 5,' in capsys.readouterr().out
