"""Subgroups and drift: how the rule does in each group or period, and where it does worst."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts import alert_groups
from cutline.analyses.performance.performance_numbers import AtRule, performance
from cutline.analyses.performance.performance_views import cell_sum, measure_cell
from cutline.cases.groups import PERIODS, Grouping
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import INK, MUTED
from cutline.document.citations import Sentence
from cutline.document.live_cells import Marks, follow, until_dragged, words_until_dragged
from cutline.document.table_cells import Cell, LiveWords, count, number, with_interval
from cutline.document.view import view
from cutline.study import Study

from .forest_figure import forest, forest_height
from .pooled_sites import AT_A_NEW_SITE, POOLED, PooledSites, pooled_grid, pooled_note, pooled_sites, pooling_methods
from .subgroup_numbers import (
    COMPARED,
    FEWEST_TO_TEST,
    InGroup,
    Shortfall,
    group_counts,
    periods,
    shortfalls,
    subgroups,
    subgroups_made,
)
from .trends import trend, trend_methods
from .zone_display import among_answers, tiers_as_calls

_FEW = 10  # under this many events or non-events, a group gets a caveat


@dataclass(frozen=True)
class Subgroup:
    """One row of the chart and the tables: a group or, with `is_all`, all the cases."""

    name: str
    counts: m.Counts
    result: AtRule
    is_all: bool = False
    against_the_rest: Mapping[str, m.Estimate] = field(default_factory=dict)

    @property
    def caveat(self) -> str:
        """Words such as "few events" where the smaller class is too small to go by; else empty."""
        sizes = self.result.cases
        non_events = sizes.used - sizes.events - (sizes.lost or 0)
        smaller_class = "events" if sizes.events <= non_events else "non-events"
        size = min(sizes.events, non_events)
        if size == 0:
            return f"no {smaller_class}"
        if size < _FEW:
            return f"few {smaller_class}"
        return ""

    @property
    def label(self) -> str:
        """The name in the chart, with the size and any caveat."""
        caveat = f", {self.caveat}" if self.caveat else ""
        return f"{self.name} (n = {self.result.cases.used:,}{caveat})"


def _as_periods(study: Study) -> Grouping | None:
    """The subgroups, if they are periods of time."""
    grouping = subgroups_made(study)
    return grouping if grouping.by in PERIODS and not study.analysis.also_by else None


def _by(study: Study) -> str:
    return words.all_of(study.analysis.group_columns)


def _pooled_results(study: Study) -> dict[str, object]:
    pooled = study.result_of(pooled_sites)
    return {"pooled": pooled.by_json_key} if pooled else {}


def _methods(study: Study) -> Iterator[Sentence]:
    by_date = None if subgroups_view.refusal(study) else _as_periods(study)
    if by_date:
        yield from trend_methods(study, by_date)
    else:
        aside = ", without equivocal results" if among_answers(study) else ""
        yield (
            f"Subgroups by {words.in_full(study.analysis.group_columns)} were each compared with all other cases in "
            f"{words.all_of(map(study.vocabulary.noun, COMPARED))}{aside}, by Williams's corrected G-test",
            citations.WILLIAMS,
            ", one-sided at 5% with Bonferroni's correction. The differences have Newcombe's intervals",
            citations.NEWCOMBE_DIFFERENCE,
            ", which do not allow for their number.",
        )
        if not subgroups_view.refusal(study):
            yield from pooling_methods(study)


@view(
    "subgroups",
    "Subgroups",
    "Does the rule work equally well in every group?",
    subgroups,
    key="groups",
    more_results=_pooled_results,
    part="subgroups",
    page="check",
    tab="SUBGROUPS",
    at_rule=True,
    settings=("group",),
    needs=lambda study: "" if study.analysis.group else "Choose a column to split by, such as site, sex or age.",
    methods=_methods,
)
def subgroups_view(study: Study, results: dict[str, InGroup]) -> list[Block]:
    """The worst group and a forest plot, or for periods the trend; and then each group's counts and measures."""
    groups = [Subgroup("All cases", study.counts, study.result_of(performance), is_all=True)]
    for name, counts in group_counts(study).items():
        groups.append(Subgroup(name, counts, results[name], against_the_rest=results[name].against_the_rest))
    pooled = study.result_of(pooled_sites)

    by_date = _as_periods(study)
    blocks: list[Block]
    if by_date:
        blocks = trend(study, by_date)
    else:
        on_sites = [pooled_note(pooled)] if pooled else []
        blocks = [Note(_worst_groups_sentence(study), "lead"), *on_sites, [_forest_chart(study, groups, pooled)]]
    if study.alerts:
        blocks = [*alert_groups.by_group(study, group_counts(study), by_date.by if by_date else _by(study)), *blocks]
    blocks.append(_measures_grid(study, groups, with_gaps=not by_date))
    if pooled:
        blocks.append(pooled_grid(study, pooled))
    blocks += [_counts_grid(study, groups), _how_to_read(study, groups)]

    withheld = sum(len(split.groups_withheld()) for split in study.by_each_column)
    if withheld:
        subject = words.counted(withheld, "group is", "groups are")
        blocks.append(
            Note(f"{subject} too small to show without identifying patients. “All cases” still includes those.")
        )
    return blocks


@view(
    "drift",
    "Drift",
    "Have the patients or their scores changed with time?",
    periods,
    key="periods",
    part="drift",
    page="check",
    tab="OVER_TIME",
    at_rule=True,
    settings=("date",),
    needs=lambda study: "" if study.analysis.date else "Choose the column that says when each case was tested.",
    methods=lambda study: _methods(study.by_period),
)
def drift_view(study: Study, results: dict[str, InGroup]) -> Sequence[Block]:
    """The trend from period to period, and each period's counts and measures."""
    return subgroups_view.present(study.by_period, results)


# The first sentence


def _worst_groups_sentence(study: Study) -> list[Cell]:
    """Where the rule misses most events, and where it raises most false alarms."""
    tests = study.result_of(shortfalls)
    if tests.likeliest is None:
        return [
            "These groups are too small to compare. A group needs at least "
            f"{FEWEST_TO_TEST} cases with the event, or {FEWEST_TO_TEST} without it."
        ]
    allowing = f"Allowing for {tests.groups} groups"
    if not tests.beyond_chance:
        verdict = f"{allowing}, the rule is not clearly worse in any. The likeliest weak spot is in "
        return [_until_dragged(study, verdict, meanwhile="In "), *_against_the_rest(study, tests.likeliest)]

    phrases = study.vocabulary.phrases
    faults = {
        "sensitivity": phrases.misses_more.format(event=study.names.event),
        "specificity": phrases.alarms_more.format(non_event=study.names.non_event),
    }
    parts: list[Cell] = []
    for key, fault in faults.items():
        short = [shortfall for shortfall in tests.beyond_chance if shortfall.measure == key]
        if not short:
            continue
        where = "in" if len(short) == 1 else f"in {len(short)} groups, above all in"
        if parts:
            parts.append(_until_dragged(study, f" It {fault} {where} ", meanwhile=" In "))
        else:
            parts.append(_until_dragged(study, f"{allowing}, the rule clearly {fault} {where} ", meanwhile="In "))
        parts += _against_the_rest(study, short[0])
    return parts


def _until_dragged(study: Study, verdict: str, meanwhile: str) -> LiveWords:
    """Words that hold only for the present rule. In mid-drag the groups are not tested again, so they give way."""
    return LiveWords(words_until_dragged(study, verdict, meanwhile))


def _against_the_rest(study: Study, shortfall: Shortfall) -> list[Cell]:
    """A group's name, with its share against that of the only other group, or else of all cases."""

    def share(counts: m.Counts) -> Cell:
        live = follow(study, m.MEASURES[shortfall.measure], counts)
        return number(live.now.value).following(live)

    groups = group_counts(study)
    others = [name for name in groups if name != shortfall.group]
    if len(others) == 1:
        against = [share(groups[others[0]]), f" in “{others[0]}”."]
    else:
        against = [share(study.counts), " in all cases."]
    return [
        f"“{shortfall.group}”: {words.in_sentence(study.vocabulary.label(shortfall.measure))} ",
        share(groups[shortfall.group]),
        f"{among_answers(study)}, against ",
        *against,
    ]


# The chart and the tables


def _measure_keys(study: Study) -> tuple[str, ...]:
    has_unanswered = study.has_equivocal and not isinstance(study.rule, m.Tiers)
    keys = study.vocabulary.chief_measures()
    return (*keys[:3], "reportable") if has_unanswered else tuple(keys)


def _measures_of_answers(study: Study) -> str:
    """The names of the measures here that leave the middle row out, as a sentence lists them."""
    keys = [key for key in _measure_keys(study) if key in m.AMONG_ANSWERS]
    return words.all_of(words.in_sentence(study.vocabulary.label(key)) for key in keys)


def _answers_aside(study: Study) -> str:
    """What follows a title, to say which measures leave the middle row out."""
    return f" ({_measures_of_answers(study)}{among_answers(study)})" if study.has_equivocal else ""


def _forest_chart(study: Study, groups: Sequence[Subgroup], pooled: PooledSites | None) -> Chart:
    keys = _measure_keys(study)
    overall_lines = []
    group_points = []
    for panel, key in enumerate(keys, 1):
        shares = [follow(study, m.MEASURES[key], group.counts) for group in groups]
        overall_lines.append(Marks("upright", shares[:1], colour=MUTED, panel=(panel, 1)))
        group_points.append(Marks("points", shares, range(len(shares)), panel=(panel, 1)))
        if pooled and key in pooled.measures:
            over_sites = [until_dragged(study, estimate) for estimate in _pooled_rows(pooled.measures[key])]
            rows = range(len(groups), len(groups) + len(over_sites))
            group_points.append(Marks("points", over_sites, rows, colour=INK, panel=(panel, 1)))

    labels = [group.label for group in groups]
    areas = [group.result.curve["auc"] for group in groups]
    if pooled:
        labels += [f"{POOLED} over {pooled.column}", AT_A_NEW_SITE]
    pooled_areas = _pooled_rows(pooled.measures["auc"]) if pooled else []
    title = f"By {_by(study)}, with 95% intervals{_answers_aside(study)}"
    return Chart(
        title,
        lambda: forest(study.vocabulary, labels, keys, areas, pooled_areas),
        forest_height(labels),
        overall_lines + group_points,
    )


def _pooled_rows(pooled: m.Pooled) -> list[m.Estimate]:
    return [pooled.mean, pooled.new_site]


def _counts_grid(study: Study, groups: Sequence[Subgroup]) -> Grid:
    cells = ["tp", "fn", "fp", "tn"]
    if study.has_equivocal:
        cells += ["equivocal_events", "equivocal_non_events"]

    rows = []
    for group in groups:
        sizes = group.result.cases
        row: list[Cell] = [group.name, count(sizes.used), count(sizes.events, sizes.prevalence)]
        if sizes.lost is not None:
            row.append(count(sizes.lost))
        row += [cell_sum(study, group.result.counts, (cell,), group.counts) for cell in cells]
        rows.append(Row(row, marked=group.is_all, group=None if group.is_all else group.name))

    weighted = study.cases.weighted_suffix
    events = f"{study.vocabulary.phrases.event.capitalize()}s"
    header = ["Group", "Cases", f"{events} (weighted share)" if weighted else events]
    if study.cases.sample.follow_up:
        header.append("Lost")
    cell_names = study.vocabulary.cell_names
    header += [cell_names[cell] + weighted for cell in cells]
    return Grid(f"Counts by {_by(study)}", header, rows)


def _gap_cell(study: Study, group: Subgroup, key: str) -> Cell:
    gap = group.against_the_rest.get(key)
    return (
        with_interval(gap, words.points).following(until_dragged(study, gap)) if gap and gap.value is not None else ""
    )


def _measures_grid(study: Study, groups: Sequence[Subgroup], with_gaps: bool) -> Grid:
    keys = _measure_keys(study)
    has_caveats = any(group.caveat for group in groups)
    rows = []
    for group in groups:
        texts = [group.name, group.caveat] if has_caveats else [group.name]
        shares: list[Cell] = []
        for key in keys:
            shares.append(measure_cell(study, key, group.result.measures, group.counts))
            if with_gaps and key in COMPARED:
                shares.append(_gap_cell(study, group, key))
        area = with_interval(group.result.curve["auc"], words.three)
        rows.append(Row([*texts, *shares, area], marked=group.is_all))
    text_header = ["Group", "Caveat"] if has_caveats else ["Group"]
    header = [*text_header]
    for key in (*keys, "auc"):
        header.append(study.vocabulary.heading(key))
        if with_gaps and key in COMPARED:
            header.append(
                words.Heading(
                    "Against the rest (points)",
                    f"Its {study.vocabulary.noun(key)} minus that of the column's other groups",
                )
            )
    return Grid(f"By {_by(study)}{_answers_aside(study)}", header, rows, text_columns=len(text_header))


def _how_to_read(study: Study, groups: Sequence[Subgroup]) -> Note:
    note = "Small groups can differ widely by chance alone, so compare their intervals."
    if any(group.caveat for group in groups):
        note += f" “Few” means fewer than {_FEW}."
    note += tiers_as_calls(study.rule)
    if study.has_equivocal:
        answered = study.vocabulary.middle.answered_cases
        note += f" The {_measures_of_answers(study)} count only {answered}; the AUC counts every case."
    if study.rule.columns:
        note += f" The AUC is that of “{study.names.score}” alone."
    return Note(note)
