"""The sweep of departed visitors' sessions, with stand-ins for Streamlit's."""

import asyncio

import pytest
from streamlit.runtime.state import SessionState

from cutline.dashboard.server import session_sweep

PATIENT = "MRN00042"


class Visit:
    """As much of Streamlit's session as the sweep touches, holding a patient's identifier."""

    def __init__(self, fails_to_shut_down=False):
        self.fails_to_shut_down = fails_to_shut_down
        self.session_state = SessionState()
        self.session_state["rows"] = PATIENT
        self._fragment_storage = {"dialog": PATIENT}

    def shutdown(self):
        if self.fails_to_shut_down:
            raise KeyError(PATIENT)

    @property
    def is_empty(self):
        return "rows" not in self.session_state and not self._fragment_storage


@pytest.fixture
def sweep(monkeypatch):
    """Runs one sweep for each listing: the sessions that Streamlit lists then, or the exception that it raises."""

    def sweep(*listings):
        remaining = [*listings, asyncio.CancelledError()]

        def listed_sessions():
            listing = remaining.pop(0)
            if isinstance(listing, BaseException):
                raise listing
            return listing

        monkeypatch.setattr(session_sweep, "SWEEP_SECONDS", 0)
        monkeypatch.setattr(session_sweep, "_listed_sessions", listed_sessions)
        with pytest.raises(asyncio.CancelledError):
            asyncio.run(session_sweep.sweep_forever())

    return sweep


def test_only_a_visitor_who_has_left_is_forgotten(sweep):
    leaves, stays = Visit(), Visit()
    sweep({leaves, stays}, {stays})
    assert leaves.is_empty and not stays.is_empty


def test_a_session_that_fails_to_shut_down_is_emptied_and_so_are_all_others(sweep, caplog):
    faulty, beside_it, later = Visit(fails_to_shut_down=True), Visit(), Visit()
    sweep({faulty, beside_it, later}, {later}, set())
    assert faulty.is_empty and beside_it.is_empty and later.is_empty
    assert caplog.text.count("KeyError") == 1 and PATIENT not in caplog.text


def test_a_visitor_who_leaves_during_a_failed_sweep_is_forgotten_in_the_next(sweep, caplog):
    visit = Visit()
    sweep({visit}, RuntimeError(PATIENT), set())
    assert visit.is_empty
    assert "RuntimeError" in caplog.text and PATIENT not in caplog.text
