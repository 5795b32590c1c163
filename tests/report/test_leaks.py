"""Nothing reaches a reader that it should not, and nothing that was on the disk is lost."""

import csv
import errno
import io
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from streamlit.testing.v1 import AppTest

import cutline
from cutline.dashboard.server import bind_address
from cutline.report import called_rows
from cutline.report.row_listings import in_cell
from cutline.study import saved as saving
from scripts.harness import CUTLINE, free_port, serving

COLUMNS = ("--outcome", "outcome", "--event", "Poor", "--score", "marker")
posix = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and permissions")


def study_of(data, **options):
    return cutline.load(data, "outcome", "marker", event="Poor", **options)


def as_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("column", "people"), [("patient_id", 6), ("Surname", 6), ("Last name", 6), ("who", 80), ("code", 6)]
)
def test_a_report_names_no_patient(cohort, column, people):
    names = [f"Zq{number % people}'x" for number in range(80)]
    frame = cohort[:80].drop(columns="patient_id").assign(**{column: names})
    options = {"identifier": "code"} if column == "code" else {}
    half = names[: people // 2]
    studies = {
        "are left out, because": study_of(frame, group=column, fold=column, **options),
        f"restricted to {column} = (values withheld)": study_of(frame, where={column: half}, **options),
        f"same data set ({column} = (values withheld))": study_of(frame, validate_where={column: half}, **options)
        .validated()
        .pinned("a"),
    }
    for words, study in studies.items():
        for live in (True, False):
            page = cutline.report_html(study, live=live)
            assert words in page and not re.search(r"Zq\d+('|&#39;)x", page)
    with pytest.raises(cutline.InputError, match="could identify"):
        classes = {"event": names[:3], "non_event": names[3:6]}
        cutline.report_html(cutline.load(frame[:6], column, "marker", **classes, **options))


def test_a_report_still_names_sites_and_the_groups_of_a_count_table(cohort):
    for column in ("site_id", "hospital name", "study"):
        frame = cohort.drop(columns="patient_id").rename(columns={"site": column, "outcome": "case"})
        assert ">North<" in cutline.report_html(
            cutline.load(frame, "case", "marker", event="Poor", group=column), False
        )
    tally = pd.DataFrame({"outcome": ["Poor", "Good"] * 2, "marker": [4, 1, 3, 2], "site": list("NNSS"), "n": 30})
    assert ">N<" in cutline.report_html(study_of(tally, count="n", group="site"), False)


def test_without_live_data_only_stated_cutoffs_are_scores(run, cohort, tmp_path):
    frame = cohort[:60].assign(risk=(cohort.risk + cohort.index * 1e-7 + 1.1e-8).round(9))
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    command = ("report", path, *COLUMNS[:4], "--score", "risk", "--probability", "--cutoff", 0.3, "--group", "site")
    command += ("--prevalence", 0.05, "--intervals", "--resamples", 20, "--output", out := tmp_path / "r.html")
    run(*command)
    assert "can be read out of it" in (page := out.read_text("utf-8")) and all(str(x) in page for x in frame.risk)
    run(*command, "--no-live-data")
    page = out.read_text("utf-8")
    assert "Confusion matrix" in page and "Calibration slope" in page and not any(str(x) in page for x in frame.risk)
    assert not re.search("<script|<figure|data-entry", page[page.index("</style>") :])


def test_a_cells_download_is_whole_and_its_listing_has_the_identifier(tmp_path):
    wide = {f"c{place}": "0,019" for place in range(20)} | {"change": "-1 234,5"}
    frame = pd.DataFrame({"outcome": ["Poor", "Good"] * 300, "marker": range(600), **wide})
    frame.assign(patient_id=[f"{number:05}" for number in range(600)]).to_csv(path := tmp_path / "a.csv", index=False)
    study = study_of(path).with_rule(cutline.Rule.cutoff(500))
    missed = as_rows(called_rows.calls_csv(study, "fn"))
    assert [row["patient_id"] for row in missed] == [f"{number:05}" for number in range(0, 500, 2)]
    assert all(row.items() >= wide.items() for row in missed)
    assert "patient_id" in in_cell(study, "fn").blocks[1].header


def test_downloaded_rows_keep_missing_codes_and_long_durations(tmp_path):
    frame = pd.DataFrame({"outcome": ["Poor", "Good"], "marker": [2, 1], "age": [999, 61], "stay": [180_000, 60]})
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(frame, path, missing_ranges={"age": [999]}, variable_format={"stay": "TIME8"})
    first = as_rows(called_rows.calls_csv(study_of(path)))[0]
    assert (first["age"], first["stay"]) == ("999", "50:00:00")


def test_a_second_pass_replaces_the_calls(cohort_file, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(
        called_rows.calls_csv(study_of(cohort_file).with_rule(cutline.Rule.cutoff(1)))
    )
    again, direct = (
        called_rows.calls_csv(study_of(each).with_rule(cutline.Rule.cutoff(2))) for each in (path, cohort_file)
    )
    assert again == direct


def test_a_refused_run_writes_nothing(run, cohort_file, tmp_path):
    calls = tmp_path / "calls.csv"
    for cause, more in {
        "Cannot write": ("--save", tmp_path / "no" / "a.json"),
        "a directory|denied": ("--save", tmp_path),
        "Two outputs": ("--save", f"{tmp_path}/./calls.csv"),
        "at most 100": ("--group", "patient_id"),
    }.items():
        assert re.search(cause, run("evaluate", cohort_file, *COLUMNS, "--calls", calls, *more, refused=True))
        assert not list(tmp_path.iterdir())
    assert "Cannot write" in run("report", "absent.csv", *COLUMNS, "--output", tmp_path / "no" / "r", refused=True)


def test_a_disk_that_fills_at_the_second_file_leaves_both_as_they_were(run, cohort_file, tmp_path, monkeypatch):
    command = ("evaluate", cohort_file, *COLUMNS, "--calls", tmp_path / "c.csv", "--save", tmp_path / "a.json")
    run(*command, "--cutoff", 1)
    before, written = {path: path.read_bytes() for path in tmp_path.iterdir()}, []

    def fsync(descriptor):
        written.extend(filter(None, [os.fstat(descriptor).st_size]))
        if len(written) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    assert "a.json: No space left" in run(*command, "--cutoff", 2, refused=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_saving_keeps_pins_and_other_files(run, cohort_file, tmp_path):
    pinned = saving.dump(study_of(cohort_file).pinned("Agreed").analysis)
    path = tmp_path / "a.json"
    for content, cause in ((b"notes", "not an analysis"), (pinned, "Agreed")):
        path.write_bytes(content)
        assert cause in run("evaluate", cohort_file, *COLUMNS, "--save", path, refused=True)
        assert path.read_bytes() == content
    run("evaluate", cohort_file, "--analysis", path, "--cutoff", 3, "--save", path)
    assert path.read_bytes() != pinned and saving.load(path.read_bytes()).pins[0].name == "Agreed"


@posix
def test_a_link_and_permissions_survive(run, cohort_file, tmp_path):
    (real := tmp_path / "real.csv").touch(0o640)
    (link := tmp_path / "link.csv").symlink_to(real)
    mode = real.stat().st_mode
    run("evaluate", cohort_file, *COLUMNS, "--calls", link)
    assert link.is_symlink() and real.stat().st_mode == mode and len(as_rows(real.read_bytes())) == 400


@posix
def test_standard_output_may_be_a_file_or_a_closed_pipe(cohort_file, tmp_path):
    command = [*CUTLINE, "evaluate", cohort_file, *COLUMNS]
    with (path := tmp_path / "out").open("wb") as output:
        subprocess.run([*command, "--calls", "/dev/stdout"], stdout=output, check=True)
    assert "MRN00399" in path.read_text() and "Confusion matrix" in path.read_text()
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (2, "Cannot print the results: Broken pipe.\n")


def test_a_lack_of_memory_is_one_plain_message(run, cohort_file, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("cutline.files.file_formats.DataFile.open", exhausted)
    message = run("evaluate", cohort_file, *COLUMNS, refused=True)
    assert "not enough memory" in message and message.count("\n") == 1


def test_a_lack_of_memory_on_a_page_is_a_message_and_is_not_logged(caplog):
    def app():
        import streamlit as st

        from cutline.dashboard import shell
        from cutline.dashboard.session import visitor

        visitor.current().later(lambda: bytearray(2**62))
        shell.run(st.navigation([st.Page(lambda: st.text("The page goes on"), title="A")]))

    shown = AppTest.from_function(app, default_timeout=60).run()
    assert shown.text and not shown.exception and "MemoryError" not in caplog.text
    assert any("not enough memory" in each.proto.body for each in shown.get("html"))


def test_a_rule_that_python_refuses_gets_a_message():
    def page():
        import streamlit as st

        from cutline import Rule
        from cutline.dashboard.controls import components
        from cutline.dashboard.session import visitor

        state, before = visitor.current(), visitor.current().study
        for low, high in ((1e308, 1e308), (2, 1), (None, None), (10**400, 10**400)):
            assert components._decode_or_refuse({"low": low, "high": high}, Rule) is None
            state.settle()
            st.text(state.error if state.study is before else "")

    messages = [each.value for each in AppTest.from_function(page, default_timeout=60).run().text]
    assert len(messages) == 4 and all("rule is unchanged" in each for each in messages) and "Swap" in messages[1]


def test_a_link_has_the_host_and_the_port_that_is_listened_on(monkeypatch):
    monkeypatch.setattr(bind_address, "_first_free_port", lambda _, ports: ports[0])
    for text, link, listen in (
        ("stats.example.org", "http://stats.example.org:8501/a/b/", "0.0.0.0"),
        ("http://Stats.example.org:9000/", "http://stats.example.org:9000/a/b/", "0.0.0.0"),
        ("[fd00::7]:9000", "http://[fd00::7]:9000/a/b/", "::"),
        ("fd00::7", "http://[fd00::7]:8501/a/b/", "::"),
    ):
        found = bind_address.choose_address(None, [text], None, "/a/b/")
        assert (found.link, found.listen) == (link, listen)
    assert bind_address.choose_address(None, ["stats.example.org"], "127.0.0.1").link == "http://127.0.0.1:8501/"
    as_in_docker = bind_address.choose_address(None, ["localhost", "stats.example.org"])
    assert as_in_docker.link == "http://stats.example.org:8501/"
    for text in ("https://a.example", "a.example/path", "a.example:x", "*", "0.0.0.0", "", "me@a.example", "a:1"):
        with pytest.raises(cutline.InputError):
            bind_address.choose_address(2, [text])
    with pytest.raises(cutline.InputError, match="path"):
        bind_address.choose_address(path="a b")


def test_a_busy_port_is_passed_over_unless_it_was_named(monkeypatch):
    with socket.create_server(("127.0.0.1", port := free_port())):
        monkeypatch.setattr(bind_address, "FIRST_PORT", port)
        assert bind_address.choose_address().port > port
        with pytest.raises(cutline.InputError, match="in use"):
            bind_address.choose_address(port)


@posix
def test_the_browser_gets_the_token_through_a_private_page(cohort_file, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\ncd {tmp_path}; echo "$@" > new; mv new got')
    browser.chmod(0o700)
    env = {"BROWSER": str(browser), "TMPDIR": str(tmp_path)}
    with serving([*CUTLINE, cohort_file, *COLUMNS, "--port", "{port}"], env=env) as server:
        for _ in range(300):
            time.sleep(0 if (tmp_path / "got").exists() else 0.1)
        given = (tmp_path / "got").read_text().strip()
        page, link = Path(given.removeprefix("file://")), server.link()
        assert "token=" not in given and not page.stat().st_mode & 0o077
        assert "?token=" in link and link in page.read_text() and link in server.log.read_text()
