"""The budget of memory, on a make-believe machine whose memory in use the tests set."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from cutline import metrics as m
from cutline.dashboard.server import machine_memory
from cutline.dashboard.server.memory_budget import WORKING_BYTES_IN_A_ROW, MemoryBudget, NoRoom, default_limit
from cutline.tables.table import Table

LIMIT = 1_000_000


@pytest.fixture
def machine(monkeypatch):
    machine = SimpleNamespace(resident=0, files=0)
    monkeypatch.setattr(machine_memory, "resident_bytes", lambda: machine.resident)
    monkeypatch.setattr(machine_memory, "give_back", lambda: None)
    return machine


@pytest.fixture
def budget(machine):
    return MemoryBudget(LIMIT, file_bytes=lambda: machine.files, reader_bytes=int)


def table_needing(share):
    rows = int(share * LIMIT / (WORKING_BYTES_IN_A_ROW + 8))
    return Table(pa.table({"score": np.zeros(rows)}))


def test_uploads_on_their_way_count_before_their_bytes_have_come(budget, machine):
    with budget.room_for_upload(600_000), pytest.raises(NoRoom), budget.room_for_upload(600_000):
        pass
    with budget.room_for_upload(600_000):
        machine.files = 600_000
    with pytest.raises(NoRoom), budget.room_for_upload(600_000):
        pass


def test_room_is_kept_for_the_work_on_a_table_until_it_has_gone(budget):
    first = budget.admit(lambda: table_needing(0.6))
    with pytest.raises(NoRoom):
        budget.admit(lambda: table_needing(0.6))
    assert budget.admit(lambda: table_needing(0.3)).rows
    del first
    assert budget.admit(lambda: table_needing(0.6)).rows


def test_memory_that_was_never_promised_counts_too(budget, machine):
    machine.resident = 900_000
    with pytest.raises(NoRoom):
        budget.admit(lambda: table_needing(0.2))


def test_of_two_readings_that_fill_the_memory_only_the_later_gives_way(budget, machine):
    has_begun = threading.Event()
    is_full = threading.Event()
    has_looked = threading.Event()

    def earlier():
        has_begun.set()
        is_full.wait(10)
        m.report_progress()
        machine.resident = 0
        has_looked.set()
        return table_needing(0.1)

    def later():
        machine.resident = LIMIT + 1
        is_full.set()
        has_looked.wait(10)
        first.result()
        machine.resident = LIMIT + 1
        m.report_progress()
        pytest.fail("The later reading went on.")

    with ThreadPoolExecutor(1) as other_visitor:
        first = other_visitor.submit(budget.admit, earlier)
        has_begun.wait(10)
        with pytest.raises(NoRoom):
            budget.admit(later)
    assert first.result().rows


def test_the_page_still_hears_the_progress_of_a_reading(budget):
    def read():
        m.report_progress(0.5, "Reading")
        return table_needing(0.1)

    heard = []
    with m.listening(lambda *report: heard.append(report)):
        budget.admit(read)
    assert heard == [(0.5, "Reading")]


@pytest.mark.parametrize(("stated", "total"), [("2000\n", 2000), ("max\n", 8000), ("9223372036854771712\n", 8000)])
def test_the_default_follows_a_containers_limit(stated, total, monkeypatch, tmp_path):
    (tmp_path / "limit").write_text(stated)
    monkeypatch.setattr(machine_memory, "_CONTAINER_LIMITS", [tmp_path / "absent", tmp_path / "limit"])
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=8000))
    assert (default_limit(is_shared=False), default_limit(is_shared=True)) == (total, total * 3 // 4)
