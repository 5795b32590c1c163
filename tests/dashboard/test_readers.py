"""Files that are read in processes of their own, held against the same files read in this one."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pyreadstat
import pytest

from cutline import metrics as m
from cutline.dashboard.server.memory_budget import NoRoom
from cutline.dashboard.server.supervisor import ServerSupervisor
from cutline.files.file_formats import DataFile
from cutline.files.pick_sheet import SheetError
from cutline.files.supervision import ReadingStopped, apart
from cutline.study.opening import read
from cutline.tables.size_limits import MB
from cutline.tables.table import TableLayout
from tests.files.builders import FRAME, workbook

SAMPLES = Path(__file__).parents[1] / "files"
BOOK = DataFile("a.xlsx", workbook(notes=[["read me"]], data=[["outcome", "score"], *FRAME.to_numpy().tolist()]))


@pytest.fixture(scope="module")
def supervisor():
    supervisor = ServerSupervisor(limit=10**12, file_bytes=int)
    yield supervisor
    supervisor.readers.end_all()


@pytest.fixture
def supervised(supervisor, monkeypatch):
    monkeypatch.setattr("cutline.files.supervision.current", supervisor)


def contents(file):
    table = read(file)
    return next(table.download_parts(1000)).to_pydict(), table.cells.to_pydict(), table.labels, table.sheets


def test_each_format_gives_the_same_table_from_a_reader(request, tmp_path):
    coded = FRAME.assign(grade=[9.0, *[1.0] * (len(FRAME) - 1)])
    pyreadstat.write_sav(
        coded, tmp_path / "a.sav", missing_ranges={"grade": [9]}, variable_value_labels={"grade": {1: "low"}}
    )
    files = [BOOK, *map(DataFile.open, [tmp_path / "a.sav", SAMPLES / "synthetic.RData", SAMPLES / "synthetic.xls"])]
    expected = list(map(contents, files))
    request.getfixturevalue("supervised")
    assert list(map(contents, files)) == expected
    assert apart(os.getpid) != os.getpid()


def test_a_refusal_comes_back_whole_and_a_fault_without_its_text(supervised):
    with pytest.raises(SheetError, match="Sheet “notes”") as refusal:
        read(BOOK, TableLayout("notes", header_row=5))
    assert refusal.value.sheets == ("notes", "data") and "header_row" in refusal.value.settings
    with pytest.raises(RuntimeError) as fault:
        apart(int, "MRN00042")
    assert "MRN" not in str(fault.value)
    with pytest.raises(MemoryError):
        apart(bytes, 2**60)


def test_progress_comes_through_and_its_listener_can_end_the_reader(supervised):
    class Stop(BaseException):
        pass

    def stop_at_half(share, task):
        if (share, task) == (0.5, "Half"):
            raise Stop

    reader = psutil.Process(apart(os.getpid))
    with pytest.raises(Stop), m.listening(stop_at_half):
        apart(exec, "import metrics, time; metrics.report_progress(0.5, 'Half'); time.sleep(60)")
    assert not reader.is_running()


def test_a_crash_costs_only_its_own_step(supervised):
    with pytest.raises(ReadingStopped, match="stopped unexpectedly"):
        apart(os.abort)
    assert read(BOOK).rows == len(FRAME)


def test_a_reader_that_outgrows_the_budget_is_ended():
    supervisor = ServerSupervisor(limit=psutil.Process().memory_info().rss + 200 * MB, file_bytes=int)
    greedy = partial(apart, exec, "import time; held = b'x' * 400_000_000; time.sleep(60)")
    children = psutil.Process().children()
    with supervisor.in_charge(), pytest.raises(NoRoom):
        supervisor.admit(greedy)
    assert psutil.Process().children() == children


def test_a_busy_reader_does_not_outlive_a_server_that_is_killed():
    program = (
        "import functools, os, time; from cutline.dashboard.server.readers import Readers; readers = Readers(); "
        "print(readers.run(os.getpid), flush=True); readers.run(functools.partial(time.sleep, 60))"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as server:
        reader = psutil.Process(int(server.stdout.readline()))
        time.sleep(0.1)  # for the second step to begin
        server.kill()
    deadline = time.monotonic() + 20
    while is_at_work(reader) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not is_at_work(reader)


def is_at_work(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
