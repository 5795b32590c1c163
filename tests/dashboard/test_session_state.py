"""A visitor's session, with no page and no browser."""

from dataclasses import replace

import msgspec
import pytest

import cutline
from cutline import metrics as m
from cutline.cases.filters import Filter
from cutline.dashboard.server.memory_budget import NoRoom
from cutline.dashboard.session import session_restore
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.study_files import StudyWithFiles
from cutline.dashboard.session.tab_link import Upload
from cutline.dashboard.session.upload_handlers import read_inbox
from cutline.files.file_formats import DataFile
from cutline.study import from_paper, saved
from cutline.study.opening import reopened_study
from cutline.study.renaming import absent_columns, with_columns_renamed

NORTH, RULE = (Filter("site", ("North",)),), m.Thresholds(0.3, 0.3)


def new():
    return Session(StudyWithFiles(cutline.example("lvad")))


def as_file(rows, name="first.csv"):
    return DataFile(name, rows.to_csv(index=False).encode())


def upload(state, file, role="data"):
    state.tab.inbox.append(Upload(role, file))
    state.settle(first=lambda: read_inbox(state))


def do(state, job, *arguments):
    state.later(lambda: job(*arguments))
    state.settle()


def restarted(state, with_files=True):
    """The session that the tab makes anew."""
    was = msgspec.json.decode(msgspec.json.encode(session_restore.store(state)), type=session_restore.StoredSession)
    fresh = new()
    if with_files:
        fresh.tab.held = dict(state.tab.held)
    session_restore.continue_from(fresh, session_restore.rebuild(was, fresh), session_restore.LinkTarget())
    fresh.settle()
    return fresh


@pytest.fixture
def rows(cohort):
    return cohort.assign(outcome=(cohort.outcome == "Poor").astype(int))


@pytest.fixture
def filtered(rows):
    """With a filter and a rule on `risk`, and no pin."""
    upload(state := new(), as_file(rows[:250]))
    study = state.study.on_score("risk").with_selection(replace(state.study.analysis.selection, where=NORTH))
    do(state, state.propose, study.with_rule(RULE))
    return state


@pytest.fixture
def validated(filtered, rows):
    upload(filtered, as_file(rows[250:], "second.csv"), "second")
    filtered.keep(filtered.study.changed(group="set").locked("sensitivity=0.5"))
    return filtered


def test_a_restart_brings_back_both_files_and_an_open_question(validated, cohort):
    upload(validated, as_file(cohort, "asks.csv"))
    back = restarted(validated)
    assert back.study.analysis == validated.study.analysis and back.study.matrix == validated.study.matrix
    assert back.study.second.rows == 150 and back.question.message == validated.question.message
    assert restarted(back).study.standing == validated.study.standing


def test_without_its_files_the_work_is_awaited_and_a_wrong_one_is_refused(validated, rows):
    back = restarted(validated, with_files=False)
    assert back.awaited == restarted(back).awaited == validated.study.analysis
    upload(back, validated.loaded.file)
    upload(back, as_file(rows), "second-again")
    assert "is not the file that the rule was validated on" in back.error and not back.tab.inbox
    upload(back, validated.loaded.second, "second-again")
    assert back.study.standing == validated.study.standing and not back.awaited


@pytest.mark.parametrize("with_files", [True, False])
def test_pins_survive_while_another_analysis_awaits_its_file(validated, with_files):
    other = saved.load(saved.dump(validated.study.analysis).replace(b'"fingerprint": "', b'"fingerprint": "0'))
    do(validated, validated.open_analysis, other)
    back = restarted(validated, with_files)
    assert back.awaited == other and validated.study.analysis in (back.study.analysis, *back.shelf.analyses)


@pytest.mark.parametrize("awaiting", [False, True])
def test_a_filter_and_a_rule_survive_wrong_files(filtered, awaiting):
    before, file = filtered.study.reviewed().analysis, filtered.loaded.file
    state = restarted(filtered, with_files=not awaiting)
    for wrong in (b"", b"y,p\n0,1\n1,2\n1,3\n", b"y,p\n0,2\n1,4\n1,3\n", b"y,p\na,1\nb,2\na,3\n"):
        upload(state, DataFile("wrong.csv", wrong))
    upload(state, file)
    assert state.study.reviewed().analysis == before and not (state.awaited or state.draft)


def test_a_question_can_be_cancelled_and_an_analysis_with_it_is_kept(validated, cohort):
    before = validated.study
    upload(validated, as_file(cohort, "asks.csv"))
    do(validated, validated.carry_over, before.analysis, validated.working)
    do(validated, validated.propose, validated.working.study.on_score("patient_id"))
    assert validated.question
    do(validated, validated.cancel)
    assert validated.working.study is before and not validated.question and validated.shelf.analyses[0].pins


def test_renamed_columns_carry_the_pins_the_filter_and_the_verdict(validated, rows):
    before, names = validated.study, {"outcome": "died", "risk": "model", "site": "centre", "set": "part"}
    upload(state := new(), DataFile("saved.json", saved.dump(before.analysis)))
    upload(state, as_file(rows[:250].rename(columns=names), "renamed.csv"))
    state = restarted(state)
    assert set(absent_columns(state.awaited, state.unmatched.study.table)) == set(names)
    do(state, state.carry_over, state.awaited, state.unmatched, {"outcome": "died", "risk": "marker", "set": "marker"})
    assert "would be the same one" in state.error and state.awaited
    do(state, state.carry_over, state.awaited, state.unmatched, names)
    study = state.study
    judged = (replace(each, second=before.second).validation_cases().counts.matrix(RULE) for each in (study, before))
    assert len(set(judged)) == 1  # the second file's subset is still found under “site”
    assert study.at_pin(study.analysis.pins[0]).matrix == study.matrix == before.matrix
    assert study.analysis.group == "part" and study.analysis.record.trials[0].rule.column == "model"
    undone = with_columns_renamed(study.analysis, {new: old for old, new in names.items()})
    assert (undone.pins, undone.record.trials) == (before.analysis.pins, before.analysis.record.trials)


def test_giving_up_on_other_names_leaves_the_old_file_at_hand(validated, rows):
    before = validated.loaded
    upload(validated, as_file(rows.rename(columns={"risk": "model"}), "renamed.csv"))
    do(validated, validated.carry_over, before.study.analysis, validated.working)
    do(validated, validated.stop_awaiting)
    do(validated, validated.go_back, before.study.analysis)
    assert (validated.loaded.file, validated.loaded.second) == (before.file, before.second)


def test_a_validation_file_keeps_its_own_names(validated, rows):
    before, file = validated.study, as_file(rows[:250].rename(columns={"risk": "model"}))
    study = replace(
        reopened_study(file, with_columns_renamed(before.analysis, {"risk": "model"})), second=before.second
    )
    assert study.validation_cases().counts.matrix(RULE) == before.validation_cases().counts.matrix(RULE)


def test_a_duplicated_tab_has_work_of_its_own_and_a_link_shelves_the_old(validated):
    session_restore.continue_from(copy := new(), validated, session_restore.LinkTarget())
    copy.keep(copy.study.pinned("Only here"))
    assert len(validated.study.analysis.pins) == 1 and copy.tab.key != validated.tab.key
    session_restore.continue_from(linked := new(), validated, session_restore.LinkTarget("lvad"))
    assert linked.study.analysis.source.example and linked.shelf.items[0].file is validated.loaded.file


def test_a_session_holds_only_the_files_that_it_can_go_back_to(rows):
    state = new()
    for size in range(100, 110):
        upload(state, as_file(rows[:size]))
        state.keep(state.study.with_rule(RULE))
        session_restore.store(state)
    assert len(state.tab.held) == 2 and len(state.shelf.items) == 4


def test_a_move_goes_before_the_pin_that_came_with_it():
    state = new()
    state.later(lambda: state.keep(state.study.pinned("here")))
    state.settle(first=lambda: state.later(lambda: state.keep(state.study.with_rule(RULE))))
    assert state.study.analysis.pins[0].rule.rule == RULE


def test_a_fault_in_one_job_does_not_block_the_session():
    state = new()
    with pytest.raises(ZeroDivisionError):
        do(state, lambda: 1 / 0)
    do(state, lambda: state.keep(state.study.pinned("after")))
    assert state.study.analysis.pins[0].name == "after"


@pytest.mark.parametrize(
    "text",
    [
        "5 30 1,005\n4 12 20\n3 0 130",
        "Grade\tIll\tWell\n5\t30 (71%)\t1 005 (87.0)\n4\t12\t20\n3\t0\t130\nTotal\t42\t1155\n",
        "5,30,1005\n4,12,20\n3,0,130",
        "BI-RADS 5 30 1005 1035\nBI-RADS 4 12 20 32\nBI-RADS 3 0 130 130",
        "| >10 | 30 | 1005 |\n| 5–10 | 12 | 20 |\n| <5 | 0 | 130 |",
    ],
)
def test_a_papers_table_is_a_count_table_that_survives_a_restart(text):
    study = restarted(Session(StudyWithFiles(*from_paper.study_of_lines(from_paper.parse_lines(text))))).study
    assert study.counts.matrix(m.Thresholds(3, 3)) == m.Matrix(tp=30, fp=1005, fn=12, tn=150)
    assert study.counts.matrix(m.Thresholds(2, 2)) == m.Matrix(tp=42, fp=1025, fn=0, tn=130)


@pytest.mark.parametrize("counts", [(9, 1, 1, 9), (1, 9, 9, 1), (5, 0, 0, 5), (3, 900, 1, 2), (5, 0, 3, 9)])
def test_a_two_by_two_table_opens_as_it_was_typed(counts):
    study, _ = from_paper.study_of_lines([("Positive", *counts[:2]), ("Negative", *counts[2:])])
    assert study.matrix == m.Matrix(*counts)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "two or more lines"),
        ("30 5\n10 95", "a result and its two counts"),
        ("High 30 5\nHigh 10 95", "of its own"),
        ("High 30.5 5\nLow 10 95", "not a count"),
        ("High 30 5 35\nLow 10 95 106", "a result and its two counts"),
        ("High 30 5\nLow 10 95\nTotal 40 101", "do not add up"),
        ("High 0 5\nLow 0 95", "cases with the event"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(text, cause):
    with pytest.raises(m.InputError, match=cause):
        from_paper.study_of_lines(from_paper.parse_lines(text))


def test_stop_gives_up_an_upload_but_not_a_question(cohort_file):
    def overtake(*_):
        raise KeyboardInterrupt

    state, file = new(), DataFile.open(cohort_file)
    before = state.loaded
    with m.listening(overtake), pytest.raises(KeyboardInterrupt):
        upload(state, file)
    state.stop()
    state.settle(first=lambda: read_inbox(state))
    assert state.loaded is before and not (state.draft or state.tab.inbox or state.error)
    upload(state, file)
    state.stop()
    assert state.question and state.draft.file is file


def test_a_new_pin_on_a_corrected_file_strands_no_old_one(validated, rows):
    old = validated.study.reviewed().analysis
    upload(validated, as_file(rows[1:250], "corrected.csv"))
    study = validated.study.with_formula("double", "2 * marker").with_random_split(0.3).locked("sensitivity=0.99")
    do(validated, validated.propose, study.changed(decision="Option 1"))
    new = validated.study.analysis
    assert validated.analysis_to_offer() == old

    do(validated, validated.carry_over, old, validated.working)
    joined = restarted(validated).study
    pins = joined.analysis.pins
    assert [(pin.name, pin.rule.column) for pin in pins] == [("Option 1", "risk"), ("Option 1 (2)", "double")]
    assert [joined.at_pin(pin).matrix.total() for pin in pins] == [(rows.site[1:250] == "North").sum(), 249]
    assert joined.analysis.decided == pins[1]
    assert joined.analysis.record.trials == old.record.trials + new.record.trials
    assert validated.analysis_to_offer() is None


def test_pins_on_two_scores_of_one_name_are_not_joined(filtered, rows):
    do(filtered, filtered.propose, filtered.study.with_formula("mine", "2 * marker").pinned("Old"))
    old = filtered.study.reviewed().analysis
    upload(filtered, as_file(rows[1:250], "corrected.csv"))
    do(filtered, filtered.propose, filtered.study.with_formula("mine", "3 * marker").pinned("New"))
    before = filtered.study
    do(filtered, filtered.carry_over, old, filtered.working)
    assert "in different ways" in filtered.error and filtered.study is before and old in filtered.shelf.analyses


def test_a_saved_two_by_two_table_reopens_without_typing(rows):
    study, file = from_paper.study_of_lines([("Positive", 30, 5), ("Negative", 10, 95)])
    study = study.pinned("From the paper")
    upload(state := new(), DataFile("saved.json", saved.dump(study.analysis)))
    assert state.study.analysis == study.analysis and state.study.matrix == m.Matrix(30, 5, 10, 95)
    assert restarted(state, with_files=False).study.matrix == state.study.matrix

    corrected = DataFile("corrected.csv", file.data.replace(b"95", b"96"))
    assert reopened_study(corrected, study.analysis).analysis.source.typed_table is None


def refuse_every_file(monkeypatch):
    def refuse(_read):
        raise NoRoom

    monkeypatch.setattr("cutline.files.supervision.current.admit", refuse)


def test_an_upload_with_no_room_leaves_the_work_and_an_open_question(filtered, cohort, rows, monkeypatch):
    upload(filtered, as_file(cohort, "words.csv"))
    loaded, draft = filtered.loaded, filtered.draft
    refuse_every_file(monkeypatch)
    upload(filtered, as_file(rows, "large.csv"))
    assert "too little memory" in filtered.error and not filtered.tab.inbox
    assert filtered.loaded is loaded and filtered.draft is draft and filtered.question


def test_a_tab_is_not_restored_without_the_files_that_had_no_room(filtered, monkeypatch):
    refuse_every_file(monkeypatch)
    with pytest.raises(NoRoom):
        restarted(filtered)
