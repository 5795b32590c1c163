"""Reading the trials of combinations that were saved before a trial had a field for its fit."""

import re

from msgspec.structs import replace

from .version_2 import SavedAnalysis, SavedTrial

_COLUMN_WITH_FIT = re.compile(r"(?P<column>.*), fit (?P<fit>[0-9a-f]{12})", re.DOTALL)


def with_fits_unpacked(analysis: SavedAnalysis) -> SavedAnalysis:
    """The analysis, with each trial's column of the form "NAME, fit 0123456789ab" split into its column and its fit."""
    trials = tuple(_unpacked(trial) for trial in analysis.record.trials)
    return replace(analysis, record=replace(analysis.record, trials=trials))


def _unpacked(trial: SavedTrial) -> SavedTrial:
    """One trial in its present form. A table's column that is really so named is its rule's column too, and stays."""
    packed = _COLUMN_WITH_FIT.fullmatch(trial.column)
    if packed and trial.rule and packed["column"] == trial.rule.column:
        return replace(trial, column=packed["column"], fit=packed["fit"])
    return trial
