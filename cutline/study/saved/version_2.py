"""Format 2 of the saved analysis. Its types are matched with the live ones by the names of their fields.

An unknown field is refused, and so is a missing one without a default, so that no pin is lost unseen. A field that is
added needs a default, for the files that were saved without it.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta


class StrictStruct(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A part of a saved analysis, which refuses any field that it does not know."""


class SavedLayout(StrictStruct, frozen=True):
    """A `TableLayout`, as it is saved."""

    sheet: str | None = None
    header_row: int | None = None


class SavedShape(StrictStruct, frozen=True):
    """A `Shape`, as it is saved."""

    events_in: tuple[str, ...] = ()
    non_events_in: tuple[str, ...] = ()
    ratings_in: str | None = None
    tests_in: str | None = None
    values_in: str | None = None
    patients_in: str | None = None
    records_in: str | None = None
    which_result: Literal["first", "last", "highest", "lowest"] | None = None
    dated_by: str | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    at: str | None = None
    event_at: str | None = None
    acted_at: str | None = None
    times_in: Literal["seconds", "minutes", "hours", "days"] | None = None
    long_gaps: Literal["away", "on-ward"] | None = None
    transposed: bool = False
    joined_file: str | None = None
    join_sheet: str | None = None
    on: tuple[str, ...] = ()
    leading_zeros: Literal["keep", "ignore"] | None = None


class SavedSource(StrictStruct, frozen=True):
    """A `Source`, as it is saved."""

    name: str
    fingerprint: str
    layout: SavedLayout
    example: str | None = None
    typed_table: str | None = None
    shape: SavedShape = SavedShape()
    joined_fingerprint: str = ""


class SavedOutcome(StrictStruct, frozen=True):
    """An `Outcome`, as it is saved."""

    column: str
    event: tuple[str, ...] = ()
    non_event: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    split: str = ""
    stage_order: str = ""


class SavedFilter(StrictStruct, frozen=True):
    """A `Filter`, as it is saved."""

    column: str
    values: tuple[str, ...]
    sign: Literal["=", "<", "<=", ">", ">=", "~"] = "="


class SavedSelection(StrictStruct, frozen=True):
    """A `Selection`, as it is saved."""

    outcome: SavedOutcome
    count: str | None
    identifier: str | None
    where: tuple[SavedFilter, ...]
    held_out: SavedFilter | None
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
    time_unit: Literal["hours", "days", "weeks", "months", "years"] | None = None
    last_contact: str | None = None
    followed_until: str | None = None
    visits: Literal["first", "each"] | None = None
    visit_at: str | None = None
    separate_cases: bool = False
    window: float | None = None
    ahead: float | None = None
    snooze: float | None = None
    first_alert_only: bool = False
    beds: int | None = None
    untimed: bool = False


class SavedScore(StrictStruct, frozen=True):
    """A `Score`, as it is saved."""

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
    negatives: Literal["read", "omit"] | None = None


class SavedRule(StrictStruct, frozen=True):
    """A rule of any kind, in the form that `flat_rule` gives."""

    low: float
    high: float
    strict_positive: bool = False
    strict_negative: bool = False
    inner: tuple[float, ...] | None = None
    names: tuple[str, ...] | None = None
    per_group: "SavedPerGroup | None" = None
    second_test: "SavedSecondTest | None" = None


class SavedPerGroup(StrictStruct, frozen=True):
    """The groups of a `ByGroup`, and each one's thresholds, as it is saved."""

    column: str
    names: tuple[str, ...]
    rules: tuple[SavedRule, ...]
    edges: tuple[str, ...]


class SavedSecondTest(StrictStruct, frozen=True):
    """The second test of a `Then`, with its cutoff, as it is saved."""

    column: str
    rule: SavedRule
    lower_is_event: bool
    order: tuple[str, ...]
    joined: Literal["in turn", "both", "either"]


class SavedScoreRule(StrictStruct, frozen=True):
    """A `ScoreRule`, as it is saved."""

    column: str
    rule: SavedRule
    lower_is_event: bool
    order: tuple[str, ...]


class SavedPin(StrictStruct, frozen=True):
    """A `Pin`, as it is saved."""

    name: str
    rule: SavedScoreRule
    where: tuple[SavedFilter, ...]
    note: str
    reason: str


class SavedData(StrictStruct, frozen=True):
    """A `Data`, as it is saved."""

    title: str
    key: str


class SavedScope(StrictStruct, frozen=True):
    """A `Scope`, as it is saved."""

    data: SavedData
    outcome: str
    where: tuple[SavedFilter, ...]
    held_out: SavedFilter | None
    horizon: float | None = None
    per_patient: Literal["first", "last", "highest"] | None = None
    split: str = ""
    alert_terms: str = ""
    beds: int | None = None


class SavedImprecision(StrictStruct, frozen=True):
    """An `Imprecision`, as it is saved."""

    cutoff: float
    cv: float | None
    sd: float | None


class SavedOrigin(StrictStruct, frozen=True):
    """An `Origin`, as it is saved."""

    rule: SavedScoreRule
    scope: SavedScope
    how: Literal["looked at", "chosen", "prespecified"]
    goal: str
    imprecision: SavedImprecision | None = None
    seen: SavedData | None = None


class SavedTrial(StrictStruct, frozen=True):
    """A `Trial`, as it is saved."""

    rule: SavedScoreRule | None
    scope: SavedScope
    file: SavedData | None
    column: str
    goal: str
    verdict: Literal["met", "unclear", "missed", "no target"] | None
    finding: str
    unverified: str | None = None
    loss: str | None = None
    fit: str = ""


class SavedKinship(StrictStruct, frozen=True):
    """A `Kinship`, as it is saved."""

    first: str
    second: str
    same: bool


class SavedPicking(StrictStruct, frozen=True):
    """A `Picking`, as it is saved."""

    column: str
    scope: SavedScope
    place: int
    tried: int


class SavedShownRanking(StrictStruct, frozen=True):
    """A `ShownRanking`, as it is saved."""

    scope: SavedScope
    tried: int
    leaders: tuple[str, ...]
    chosen_before: tuple[tuple[str, ...], ...]


class SavedFitting(StrictStruct, frozen=True):
    """A `Fitting`, as it is saved."""

    column: str
    scope: SavedScope
    validation: SavedData | None


class SavedGroupShare(StrictStruct, frozen=True):
    """A `GroupShare`, as it is saved."""

    part: Annotated[float, Meta(ge=0)]
    whole: Annotated[float, Meta(gt=0)]
    size: Annotated[float, Meta(gt=0)]


class SavedShareTotal(StrictStruct, frozen=True):
    """A `ShareTotal`, as it is saved."""

    key: Literal["prevalence", "called_positive", "sensitivity", "specificity", "ppv", "caught"]
    share: SavedGroupShare


class SavedFitTotal(StrictStruct, frozen=True):
    """A `FitTotal`, as it is saved."""

    key: Literal["observed_expected", "slope", "alert_rate"]
    value: float
    variance: Annotated[float, Meta(gt=0)]


class SavedPeriodTotals(StrictStruct, frozen=True):
    """`PeriodTotals`, as they are saved."""

    cases: int
    events: int
    shares: tuple[SavedShareTotal, ...]
    fits: tuple[SavedFitTotal, ...]


class SavedPeriodMark(StrictStruct, frozen=True):
    """A `PeriodMark`, as it is saved."""

    rows: Annotated[int, Meta(ge=1)]
    digest: str
    first_date: str
    last_date: str


class SavedReview(StrictStruct, frozen=True):
    """A `Review`, as it is saved."""

    name: str
    day: str
    scope: SavedScope
    rule: SavedScoreRule
    fit: str
    totals: SavedPeriodTotals
    mark: SavedPeriodMark


class SavedRecord(StrictStruct, frozen=True):
    """A `Record`, as it is saved."""

    origins: tuple[SavedOrigin, ...]
    trials: tuple[SavedTrial, ...]
    kinships: tuple[SavedKinship, ...]
    pickings: tuple[SavedPicking, ...] = ()
    rankings: tuple[SavedShownRanking, ...] = ()
    fittings: tuple[SavedFitting, ...] = ()
    reviews: tuple[SavedReview, ...] = ()


class SavedCohort(StrictStruct, frozen=True):
    """A `Cohort`, as it is saved."""

    source: SavedSource
    selection: SavedSelection
    columns: tuple[tuple[str, str], ...]


class SavedBootstrap(StrictStruct, frozen=True):
    """A `Bootstrap`, as it is saved."""

    resamples: int = 1000
    seed: int = 1


class SavedFormula(StrictStruct, frozen=True):
    """A `Formula`, as it is saved."""

    name: str
    text: str


class SavedCombination(StrictStruct, frozen=True):
    """A `Combination`, as it is saved."""

    name: str
    markers: tuple[str, ...]
    logs: tuple[str, ...]
    seed: int
    best: int | None = None


class SavedRiskLine(StrictStruct, frozen=True):
    """A `RiskLine`, as it is saved."""

    intercept: float
    slope: float


class SavedRecalibration(StrictStruct, frozen=True):
    """A `Recalibration`, as it is saved."""

    name: str
    column: str
    line: SavedRiskLine
    with_slope: bool


class SavedPlan(StrictStruct, frozen=True):
    """A `Plan`, as it is saved."""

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


class SavedScoreName(StrictStruct, frozen=True):
    """A `ScoreName`, as it is saved."""

    column: str
    name: str
    unit: str | None


class SavedClassName(StrictStruct, frozen=True):
    """A `ClassName`, as it is saved."""

    column: str
    values: tuple[str, ...]
    name: str


class SavedNaming(StrictStruct, frozen=True):
    """A `Naming`, as it is saved."""

    scores: tuple[SavedScoreName, ...] = ()
    classes: tuple[SavedClassName, ...] = ()


class SavedCosts(StrictStruct, frozen=True):
    """A `Costs`, as it is saved."""

    first: float
    second: float


class SavedAnalysis(StrictStruct, frozen=True):
    """An `Analysis`, as it is saved."""

    source: SavedSource
    selection: SavedSelection
    scores: tuple[SavedScore, ...]
    compared: tuple[str, ...]
    rules: tuple[SavedScoreRule, ...]
    pins: tuple[SavedPin, ...]
    decision: str | None
    record: SavedRecord
    cohort: SavedCohort | None
    group: str | None
    fold: str | None
    prevalence: float | None
    bootstrap: SavedBootstrap
    same_sensitivity: float
    max_fpr: float
    title: str
    parts: tuple[str, ...] | None
    group_by: str = ""
    tests_a_year: int | None = None
    formulas: tuple[SavedFormula, ...] = ()
    combinations: tuple[SavedCombination, ...] = ()
    plan: SavedPlan | None = None
    naming: SavedNaming = SavedNaming()
    costs: SavedCosts | None = None
    date: str | None = None
    period: Literal["month", "quarter", "year"] | None = None
    marker_goal: str = "youden"
    stages: bool = False
    stage_goal: str = "youden"
    proposed_shape: SavedShape | None = None
    also_by: tuple[str, ...] = ()
    describe: tuple[str, ...] = ()
    recalibrations: tuple[SavedRecalibration, ...] = ()
    comparator: str = ""
