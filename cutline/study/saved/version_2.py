"""Format 2. An unknown field is refused, and so is a missing one without a default, so that no pin is lost unseen."""

from typing import Literal

import msgspec


class Saved(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Layout(Saved, frozen=True):
    sheet: str | None = None
    header_row: int | None = None


class Source(Saved, frozen=True):
    name: str
    fingerprint: str
    layout: Layout
    example: str | None = None
    typed_table: str | None = None


class Outcome(Saved, frozen=True):
    column: str
    event: tuple[str, ...] = ()
    non_event: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()


class Filter(Saved, frozen=True):
    column: str
    values: tuple[str, ...]
    sign: Literal["=", "<", "<=", ">", ">=", "~"] = "="


class Selection(Saved, frozen=True):
    outcome: Outcome
    count: str | None
    identifier: str | None
    where: tuple[Filter, ...]
    held_out: Filter | None
    not_count: tuple[str, ...] = ()
    real_counts: bool = False
    hidden_rows: Literal["use", "leave-out"] | None = None
    imputation: str | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    no_value: tuple[str, ...] = ()
    real_value: tuple[str, ...] = ()
    weight: str | None = None
    per_patient: Literal["first", "last", "highest"] | None = None
    time: str | None = None
    start: str | None = None
    end: str | None = None
    horizon: float | None = None
    competing: tuple[str, ...] = ()
    no_follow_up: bool = False
    loss: Literal["unrelated", "by-score"] | None = None
    unverified: Literal["correct", "ignore"] | None = None
    verified_by: str | None = None
    id_part: Literal["stem", "whole"] | None = None
    one_test: bool = False
    at_baseline: bool = False
    other_outcomes: tuple[str, ...] = ()


class Score(Saved, frozen=True):
    column: str
    lower_is_event: bool
    probability: bool
    order: tuple[str, ...]
    missing: tuple[str, ...]
    decimal: Literal["point", "comma"] | None
    real: tuple[str, ...] = ()
    lowest: tuple[str, ...] = ()
    highest: tuple[str, ...] = ()
    percentages: bool = False


class Rule(Saved, frozen=True):
    low: float
    high: float
    strict_positive: bool = False
    strict_negative: bool = False
    inner: tuple[float, ...] | None = None
    names: tuple[str, ...] | None = None
    per_group: "PerGroup | None" = None
    second_test: "SecondTest | None" = None


class PerGroup(Saved, frozen=True):
    column: str
    names: tuple[str, ...]
    rules: tuple[Rule, ...]
    edges: tuple[str, ...]


class SecondTest(Saved, frozen=True):
    column: str
    rule: Rule
    lower_is_event: bool
    order: tuple[str, ...]
    joined: Literal["in turn", "both", "either"]


class ScoreRule(Saved, frozen=True):
    column: str
    rule: Rule
    lower_is_event: bool
    order: tuple[str, ...]


class Pin(Saved, frozen=True):
    name: str
    rule: ScoreRule
    where: tuple[Filter, ...]
    note: str
    reason: str


class Data(Saved, frozen=True):
    title: str
    key: str


class Scope(Saved, frozen=True):
    data: Data
    outcome: str
    where: tuple[Filter, ...]
    held_out: Filter | None
    horizon: float | None = None
    per_patient: Literal["first", "last", "highest"] | None = None


class Imprecision(Saved, frozen=True):
    cutoff: float
    cv: float | None
    sd: float | None


class Origin(Saved, frozen=True):
    rule: ScoreRule
    scope: Scope
    how: Literal["looked at", "chosen", "prespecified"]
    goal: str
    imprecision: Imprecision | None = None


class Trial(Saved, frozen=True):
    rule: ScoreRule | None
    scope: Scope
    file: Data | None
    column: str
    goal: str
    verdict: Literal["met", "unclear", "missed", "no target"] | None
    finding: str
    unverified: str | None = None
    loss: str | None = None


class Kinship(Saved, frozen=True):
    first: str
    second: str
    same: bool


class Picking(Saved, frozen=True):
    column: str
    scope: Scope
    place: int
    tried: int


class ShownRanking(Saved, frozen=True):
    scope: Scope
    tried: int
    leaders: tuple[str, ...]
    chosen_before: tuple[tuple[str, ...], ...]


class Record(Saved, frozen=True):
    origins: tuple[Origin, ...]
    trials: tuple[Trial, ...]
    kinships: tuple[Kinship, ...]
    pickings: tuple[Picking, ...] = ()
    rankings: tuple[ShownRanking, ...] = ()


class Cohort(Saved, frozen=True):
    source: Source
    selection: Selection
    columns: tuple[tuple[str, str], ...]


class Bootstrap(Saved, frozen=True):
    resamples: int = 1000
    seed: int = 1


class Formula(Saved, frozen=True):
    name: str
    text: str


class Combination(Saved, frozen=True):
    name: str
    markers: tuple[str, ...]
    logs: tuple[str, ...]
    seed: int
    best: int | None = None


class Plan(Saved, frozen=True):
    prevalence: float
    sensitivity: float | None = None
    min_sensitivity: float | None = None
    specificity: float | None = None
    min_specificity: float | None = None
    auc: float | None = None
    min_auc: float | None = None
    other_auc: float | None = None
    correlation: float = 0.5
    other_sensitivity: float | None = None
    only_other: float | None = None
    equivocal: float = 0.0
    equivocal_events: float | None = None
    max_equivocal: float | None = None
    among_answers: bool = False
    power: float = 0.8
    half_width: float | None = None
    groups: int = 1


class ScoreName(Saved, frozen=True):
    column: str
    name: str
    unit: str | None


class ClassName(Saved, frozen=True):
    column: str
    values: tuple[str, ...]
    name: str


class Naming(Saved, frozen=True):
    scores: tuple[ScoreName, ...] = ()
    classes: tuple[ClassName, ...] = ()


class Costs(Saved, frozen=True):
    first: float
    second: float


class Analysis(Saved, frozen=True):
    source: Source
    selection: Selection
    scores: tuple[Score, ...]
    compared: tuple[str, ...]
    rules: tuple[ScoreRule, ...]
    pins: tuple[Pin, ...]
    decision: str | None
    record: Record
    cohort: Cohort | None
    group: str | None
    fold: str | None
    prevalence: float | None
    bootstrap: Bootstrap
    same_sensitivity: float
    max_fpr: float
    title: str
    parts: tuple[str, ...] | None
    group_by: str = ""
    tests_a_year: int | None = None
    formulas: tuple[Formula, ...] = ()
    combinations: tuple[Combination, ...] = ()
    plan: Plan | None = None
    naming: Naming = Naming()
    costs: Costs | None = None
