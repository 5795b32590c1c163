"""Everything a user has set or decided, and no patient rows. This is what is saved.

The field names here, in `Rule` and in the reading options are the saved format. A change to them needs a new
VERSION and a migration in `load`; `tests/saved/` keeps a file of every version.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from cutline import metrics as m
from cutline.reading.cases import Selection
from cutline.reading.scores import Score
from cutline.reading.table import Layout

FORMAT, VERSION = "cutline-analysis", 1
MOST_BYTES = 1_000_000
MOST_PINS, MOST_NOTE = 20, 2000

# "pooled" is a rule that was explored before the validation rows were set aside, so it has seen them.
# "elsewhere" is one that was explored on the data of `Analysis.earlier`.
Origin = Literal["starting", "explored", "pooled", "elsewhere", "prespecified"]
Part = Literal["validation", "stability", "comparison", "subgroups", "prevalence", "calibration", "intervals"]


@dataclass(frozen=True)
class Stated:
    """A rule and where it came from: the `goal` that it meets, or the `unmet_goal` that it falls short of.
    `caveat` says what spoke against it in the data that it was `validated_on`.
    """

    rule: m.Rule
    origin: Origin = "explored"
    goal: str = ""
    unmet_goal: str = ""
    validated_on: str = ""
    caveat: str = ""

    def __post_init__(self) -> None:
        for goal in filter(None, (self.goal, self.unmet_goal)):
            m.Goal.parse(goal)

    @property
    def provenance(self) -> str:
        source = {
            "starting": "A starting point, not a recommendation",
            "explored": "Explored on these data",
            "pooled": "Explored on these data, validation rows included",
            "elsewhere": "Set on other data",
            "prespecified": "Pre-specified",
        }[self.origin] + (f" (goal: {m.Goal.parse(self.goal).words})" if self.goal else "")
        source += f" (falls short of the goal: {m.Goal.parse(self.unmet_goal).words})" if self.unmet_goal else ""
        if not self.is_validated:
            return source
        test = (
            f"Tested on {self.validated_on}, where {self.caveat}"
            if self.caveat
            else f"Validated on other data ({self.validated_on})"
        )
        return f"{test}. Before that: {source}"

    @property
    def is_validated(self) -> bool:
        return bool(self.validated_on) and self.origin != "pooled"


@dataclass(frozen=True)
class Entry:
    """A score and its rule."""

    score: Score
    stated: Stated | None = None


@dataclass(frozen=True)
class Pin:
    """`reason` is why it was made the decision."""

    name: str
    score: Score
    stated: Stated
    note: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Source:
    """Which data an analysis was made on. The fingerprint is the SHA-256 of the file."""

    name: str
    fingerprint: str
    layout: Layout = field(default_factory=Layout)
    example: str | None = None

    @property
    def title(self) -> str:
        return f"{self.name}, sheet {self.layout.sheet}" if self.layout.sheet else self.name

    def has_data_of(self, other: "Source") -> bool:
        return (self.fingerprint, self.layout.sheet) == (other.fingerprint, other.layout.sheet)


@dataclass(frozen=True)
class Cohort:
    """A second file, to validate on. `score` names its score column where that differs."""

    source: Source
    selection: Selection
    score: str | None = None


@dataclass(frozen=True)
class Analysis:
    """The first of `entries` is the current score. `decision` names a pin. `judged` counts the rules that have been
    tried on the validation data, because each further try makes that data less independent; `discarded` names
    validation files that were tried and then removed.
    `earlier` is the data that the analysis was made on, where it has been opened on others.
    """

    source: Source
    selection: Selection
    entries: tuple[Entry, ...]
    compared: tuple[str, ...] = ()
    group: str | None = None
    fold: str | None = None
    prevalence: float | None = None
    cohort: Cohort | None = None
    judged: int = 0
    discarded: tuple[str, ...] = ()
    earlier: Source | None = None
    pins: tuple[Pin, ...] = ()
    decision: str | None = None
    bootstrap: m.Bootstrap = field(default_factory=m.Bootstrap)
    same_sensitivity: float = 0.8
    max_fpr: float = 0.2
    title: str = ""
    parts: tuple[Part, ...] | None = None

    def __post_init__(self) -> None:
        if not self.entries:
            raise m.InputError("An analysis needs a score.")
        if self.prevalence is not None:
            m.check_prevalence(self.prevalence)
        if not (0 < self.max_fpr <= 1 and 0 < self.same_sensitivity <= 1):
            raise m.InputError("A sensitivity or a false-positive rate must be above 0 and at most 1.")
        names = [pin.name for pin in self.pins]
        if len(set(names)) < len(names):
            raise m.InputError("Another pin has that name. Give each its own.")
        if len(names) > MOST_PINS:
            raise m.InputError(f"There is room for {MOST_PINS} pins. Remove one first.")
        if self.decision is not None and self.decision not in names:
            raise m.InputError("The decision must be one of the pins.")

    @property
    def decided(self) -> Pin | None:
        return next((pin for pin in self.pins if pin.name == self.decision), None)


@dataclass(frozen=True)
class _Envelope:
    format: str
    version: int
    analysis: Any = None


def dump(analysis: Analysis) -> bytes:
    return msgspec.json.format(msgspec.json.encode({"format": FORMAT, "version": VERSION, "analysis": analysis}))


def load(data: bytes) -> Analysis:
    """Open what `dump` saved."""
    refusal = "This is not a saved Cutline analysis, or it is damaged"
    if len(data) > MOST_BYTES:
        raise m.InputError(f"{refusal}: it is far too large. Choose the .json file that Cutline saved.")
    try:
        envelope = msgspec.json.decode(data.decode("utf-8-sig"), type=_Envelope)
        if envelope.format == FORMAT and envelope.version == VERSION:
            analysis = msgspec.convert(envelope.analysis, Analysis)
            # A field that is misspelt or gone would otherwise fall back to its default, and a pin be lost unseen.
            if msgspec.json.decode(msgspec.json.encode(analysis)) == envelope.analysis:
                return analysis
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise m.InputError(f"{refusal} ({error}). Choose the .json file that Cutline saved.") from None
    if envelope.format == FORMAT and envelope.version > VERSION:
        raise m.InputError(
            f"A newer Cutline saved this analysis (format {envelope.version}). Update Cutline to open it."
        )
    raise m.InputError(f"{refusal}. Choose the .json file that Cutline saved.")
