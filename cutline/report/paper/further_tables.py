"""The tables that only some kinds of study have in their paper."""

from collections.abc import Iterator
from dataclasses import replace

from cutline import words
from cutline.analyses.alerts.alert_views import snooze_grid
from cutline.analyses.alerts.same_alerts import same_alerts_view
from cutline.analyses.catalogue import included
from cutline.analyses.markers.combination_numbers import CombinedScore
from cutline.analyses.markers.combination_views import combination_view
from cutline.analyses.markers.ranking_views import ranking_view
from cutline.document.blocks import Grid, Row, Section
from cutline.document.table_cells import number, with_interval
from cutline.study import Study
from cutline.words.alert_terms import terms_in_short

from .displays import Display
from .subjects import case_noun, in_set, leading_side

_MOST_MARKERS = 10


def further_tables(study: Study) -> Iterator[Display]:
    """A fitted model, an alert's other terms and scores, and the best markers of a ranking; as far as there are any."""
    views = included(study)
    side = leading_side(study)
    if combination_view in views:
        yield _model_table(combination_view.of(study), case_noun(study))
    if side.alerts:
        terms = terms_in_short(side.alerts.timed.timing)
        title = f"Alerts at the same cutoff under other snooze periods{in_set(side)}"
        yield Display(snooze_grid(side), title, f"The main analysis ({terms}) is in bold.", key="snooze")
    if same_alerts_view in views and not same_alerts_view.refusal(side):
        legend = "Each score has the cutoff whose number of alerts is nearest to a common one."
        title = f"Scores compared at the same number of alerts{in_set(side)}"
        yield Display(_first_grid(same_alerts_view(side)), title, legend, key="same_alerts")
    if ranking_view in views and ranking_view.of(study).ranking:
        yield _markers_table(study)


def _first_grid(section: Section) -> Grid:
    return next(part for part in section.parts if isinstance(part, Grid))


def _model_table(model: CombinedScore, noun: str) -> Display:
    """Every coefficient, with all the digits that the model's own risks are worked out from."""
    rows = [Row(["Intercept", "", number(model.intercept, _coefficient), ""])]
    for term, coefficient in model.coefficients.items():
        odds = model.odds_ratios[term]
        name = f"ln({odds.marker})" if odds.marker in model.floors else odds.marker
        rows.append(Row([name, odds.per, number(coefficient, _coefficient), with_interval(odds.ratio, words.ratio)]))
    title = f"The logistic model “{model.name}”"
    grid = Grid(title, ["Predictor", "Odds ratio for", "Coefficient", "Odds ratio"], rows, text_columns=2)
    legend = (
        f"The model was fitted in {words.counted(model.rows, noun)}. Coefficients are log odds for one unit, and "
        f"each odds ratio is adjusted for the other predictors. Predicted risk = {model.formula}."
    )
    return Display(grid, title, legend, key="model")


def _coefficient(value: float) -> str:
    return words.exact(value).replace("-", "−")


def _markers_table(study: Study) -> Display:
    grid = _first_grid(ranking_view(study))
    ranked = len(ranking_view.of(study).ranking)
    which = f"The {_MOST_MARKERS} best of {ranked:,} markers" if ranked > _MOST_MARKERS else "The markers"
    legend = "Each direction and cutoff was chosen in the same data. Adjusted p-values are by Holm's method."
    title = f"{which}, ranked by AUC{in_set(study)}"
    return Display(replace(grid, rows=grid.rows[:_MOST_MARKERS]), title, legend, key="markers")
