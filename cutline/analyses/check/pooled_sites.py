"""Subgroups that are sites: their measures pooled, and the range to expect at a new one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline import words
from cutline.cases.groups import VALUES
from cutline.cells.categories import BLANK
from cutline.cells.headings import heading_words
from cutline.document import citations
from cutline.document.blocks import Grid, Note, Row
from cutline.document.citations import Sentence
from cutline.document.live_cells import until_dragged
from cutline.document.table_cells import Cell, Number, count, with_interval
from cutline.study import Study

from .calibration import CALIBRATION_NAMES
from .subgroup_numbers import subgroups_made
from .zone_display import among_answers

POOLED = "Pooled"
AT_A_NEW_SITE = "To expect at a new site"
_OF_THE_RULE = ("sensitivity", "specificity")
# Kinds of patient are no sample of all such kinds, so there is no new one to expect anything of.
_KIND_OF_PATIENT = re.compile(
    r"\b(sex|gender|age|race|ethnic\w*|stage|grade|severity|smok\w*|bmi|diagnosis|subtype|type|arm|treatment|fold|set)\b"
)
_SITE = re.compile(
    r"site|cent(er|re|ro)|zentrum|h[oô]s?pital|ospedale|[ck]lini[ck]|ward|unit|practice|trust|institut|facilit|"
    r"\blab|region|countr|city|location|stud(y|ies)|cohort|cluster|source|reader|operator|scanner|device"
)
_FEW_SITES = 5


@dataclass(frozen=True)
class PooledSites:
    """Each measure pooled over the sites in a `column`, by its key."""

    column: str
    sites: int
    measures: dict[str, m.Pooled]

    @property
    def by_json_key(self) -> dict[str, object]:
        """The pooled figures as the JSON names them."""
        figures: dict[str, object] = {"column": self.column, "groups": self.sites}
        for key, pooled in self.measures.items():
            figures |= {key: pooled.mean, f"{key}_in_a_new_group": pooled.new_site}
        return figures


def pooled_sites(study: Study) -> PooledSites | None:
    """The pooled measures for the first column of subgroups that could be sites; or None.

    Three or four groups are taken for sites only if they, or their column, are named so.
    """
    for split in replace(study, withheld=frozenset()).by_each_column:
        column = split.analysis.group or ""
        if _KIND_OF_PATIENT.search(heading_words(column)) or subgroups_made(split).by != VALUES:
            continue
        sites = {name: counts for name, counts in split.groups().items() if name != BLANK}
        is_named_so = _SITE.search(column.casefold()) or all(_SITE.search(name.casefold()) for name in sites)
        if len(sites) >= (m.FEWEST_SITES if is_named_so else _FEW_SITES):
            return PooledSites(column, len(sites), _pooled_measures(study, tuple(sites.values())))
    return None


def _pooled_measures(study: Study, sites: tuple[m.Counts, ...]) -> dict[str, m.Pooled]:
    measures = {"auc": study.cached(m.pooled_area, sites)}
    matrices = [counts.matrix(study.rule) for counts in sites]
    for key in _OF_THE_RULE:
        share = m.MEASURES[key]
        assert isinstance(share, m.Share)
        measures[key] = m.pooled_share(share, matrices)
    if study.cases.risk_scale and study.can_calibrate:
        measures["observed_expected"] = study.cached(m.pooled_observed_expected, sites, study.cases.risk_scale)
    return measures


def pooled_cell(study: Study, key: str, estimate: m.Estimate) -> Number:
    """A cell for a pooled figure. One that depends on the rule gives way in mid-drag."""
    cell = with_interval(estimate, words.style(key))
    return cell.following(until_dragged(study, estimate)) if key in _OF_THE_RULE else cell


def pooled_note(result: PooledSites) -> Note:
    """The pooled ROC area, and its range at a new site."""
    area = result.measures["auc"]
    if area.mean.value is None:
        return Note(f"Too few of the groups of “{result.column}” have both classes for a pooled ROC area.")
    text = (
        f"Taking the {result.sites} groups of “{result.column}” as a sample of sites, the pooled ROC area is "
        f"{words.with_interval(area.mean, words.three)}. At a new site, expect "
        f"{words.bounds(area.new_site, words.three)}."
    )
    if area.sites < _FEW_SITES:
        text += " So few sites say little about how far sites differ, which makes that range wide."
    return Note(text)


def pooled_grid(study: Study, result: PooledSites) -> Grid:
    """Each measure's pooled value and its range at a new site."""
    rows = []
    for key, pooled in result.measures.items():
        label = CALIBRATION_NAMES.get(key) or study.vocabulary.heading(
            key, among_answers(study) if key in _OF_THE_RULE else ""
        )
        at_new_site = pooled_cell(study, key, pooled.new_site)
        cells: list[Cell] = [label, pooled_cell(study, key, pooled.mean), at_new_site.aside or "", count(pooled.sites)]
        rows.append(Row(cells))
    header = ["Measure", "Pooled, with 95% interval", f"{AT_A_NEW_SITE} (95%)", "Sites"]
    return Grid(f"Pooled over {result.column}", header, rows)


def pooling_methods(study: Study) -> Iterator[Sentence]:
    """The sentences of a paper's methods on the pooling, if there is any."""
    result = study.result_of(pooled_sites)
    if result:
        yield (
            f"Measures were pooled over “{result.column}” by a random-effects model on the logit or log scale, fitted "
            "by restricted maximum likelihood, with Hartung and Knapp's interval",
            citations.HARTUNG,
            ". The 95% prediction interval for a new site",
            citations.HIGGINS,
            " was widened where the variance between sites was uncertain.",
        )
