"""Saving an analysis, and opening one that any release saved.

Each format has a module of its own types, which never changes once it is released, except to gain a field with a
default. An older file is converted one format at a time; `tests/study/saved/` keeps one of each.
"""

import msgspec

from cutline import metrics as m
from cutline.study.analysis import Analysis
from cutline.study.flat_rule import from_plain, with_flat_rules

from .packed_fits import with_fits_unpacked
from .version_1 import Format1Analysis, in_format_2
from .version_2 import SavedAnalysis

FORMAT = "cutline-analysis"
VERSION = 2
MOST_BYTES = 2_000_000


class _Envelope(msgspec.Struct):
    """What every format has: its name and its number, around the analysis."""

    format: str
    version: int
    analysis: object


def dump(analysis: Analysis) -> bytes:
    """An analysis as a JSON file of the newest format."""
    saved = msgspec.convert(with_flat_rules(analysis), SavedAnalysis)
    return msgspec.json.format(msgspec.json.encode(_Envelope(FORMAT, VERSION, saved)))


def load(data: bytes) -> Analysis:
    """Open what any release's `dump` saved."""
    if len(data) > MOST_BYTES:
        raise _damage_error("it is far too large")
    try:
        envelope = msgspec.json.decode(data.decode("utf-8-sig"), type=_Envelope)
        return from_plain(msgspec.to_builtins(_in_newest_format(envelope)), Analysis)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _damage_error(str(error)) from None


def _in_newest_format(envelope: _Envelope) -> SavedAnalysis:
    if envelope.format != FORMAT or envelope.version < 1:
        raise _damage_error("its format is unknown")
    if envelope.version > VERSION:
        raise m.InputError(
            f"This analysis cannot be opened: a newer Cutline saved it, in format {envelope.version}. "
            "Update Cutline to open it."
        )
    if envelope.version == 1:
        return in_format_2(msgspec.convert(envelope.analysis, Format1Analysis))
    return with_fits_unpacked(msgspec.convert(envelope.analysis, SavedAnalysis))


def _damage_error(cause: str) -> m.InputError:
    return m.InputError(
        f"This is not a saved Cutline analysis, or it is damaged ({cause}). Choose the .json file that Cutline saved."
    )
