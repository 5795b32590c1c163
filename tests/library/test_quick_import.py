"""Importing Cutline leaves a program's garbage collector as it was."""

import gc

import pytest

from cutline.quick_import import collector_paused


@pytest.mark.parametrize("was_enabled", [True, False])
def test_the_collector_is_left_as_it_was(was_enabled):
    frozen = gc.get_freeze_count()
    if not was_enabled:
        gc.disable()
    try:
        with collector_paused():
            assert not gc.isenabled()
        assert (gc.isenabled(), gc.get_freeze_count()) == (was_enabled, frozen)
    finally:
        gc.enable()
