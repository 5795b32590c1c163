"""The saved analysis. Each format has a module of its own types, which never changes once it is released, except to
gain a field with a default. An older file is raised one format at a time; `tests/study/saved/` keeps one of each.
"""

import msgspec

from cutline import metrics as m
from cutline.study.analysis import Analysis
from cutline.study.flat_rule import from_plain, with_flat_rules

from . import version_1, version_2

FORMAT, VERSION = "cutline-analysis", 2
MOST_BYTES = 2_000_000


class _Envelope(msgspec.Struct):
    format: str
    version: int
    analysis: object


def dump(analysis: Analysis) -> bytes:
    saved = msgspec.convert(with_flat_rules(analysis), version_2.Analysis)
    return msgspec.json.format(msgspec.json.encode(_Envelope(FORMAT, VERSION, saved)))


def load(data: bytes) -> Analysis:
    """Open what any release's `dump` saved."""
    cause = "it is far too large"
    try:
        if len(data) <= MOST_BYTES:
            envelope = msgspec.json.decode(data.decode("utf-8-sig"), type=_Envelope)
            if envelope.format == FORMAT and envelope.version in (1, 2):
                return _live(envelope)
            cause = f"a newer Cutline saved it, in format {envelope.version}. Update Cutline to open it"
            if envelope.format == FORMAT and envelope.version > VERSION:
                raise m.InputError(f"This analysis cannot be opened: {cause}.")
            cause = "its format is unknown"
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = str(error)
    raise m.InputError(
        f"This is not a saved Cutline analysis, or it is damaged ({cause}). Choose the .json file that Cutline saved."
    )


def _live(envelope: _Envelope) -> Analysis:
    if envelope.version == 1:
        saved = version_1.raised(msgspec.convert(envelope.analysis, version_1.Analysis))
    else:
        saved = msgspec.convert(envelope.analysis, version_2.Analysis)
    return from_plain(msgspec.to_builtins(saved), Analysis)
