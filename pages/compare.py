"""Compare: several scores on the same cases, every marker ranked, and markers combined."""

from functools import partial

from cutline.analyses.catalogue import on_page
from cutline.dashboard.controls import page_header
from cutline.dashboard.controls.menus import Tab, open_tab, tab_bar
from cutline.dashboard.controls.widgets import explained
from cutline.dashboard.rules import rule_controls
from cutline.dashboard.scores import compared_scores, new_score_forms, ranking_plot
from cutline.dashboard.session import visitor
from cutline.study import Study


def show_ranking(study: Study) -> None:
    """Draw every marker's area, from which some can be taken on to the other tabs."""
    with explained():
        ranking_plot.show(
            study,
            open_comparison=partial(open_tab, "compare", SIDE_BY_SIDE),
            open_combination=partial(open_tab, "compare", COMBINE),
        )


def show_new_score(study: Study) -> None:
    """Draw the forms that make a new score, of the ticked markers at first."""
    ticked = ranking_plot.pick_ticked(study)
    with_picks = visitor.current().study
    new_score_forms.draw(rule_controls.alone(with_picks, changes=True), ticked)


SIDE_BY_SIDE = Tab("Side by side", compared_scores.show_side_by_side)
ALL_MARKERS = Tab("All markers", show_ranking)
COMBINE = Tab("Combine", show_new_score)

study = page_header.draw(compared_scores.score_boxes, pick_score=False, describe=compared_scores.describe_cases)
tabs = [SIDE_BY_SIDE]
if len(study.analysis.compared) > 1:
    tabs += [Tab(view.title, partial(compared_scores.show_view, view)) for view in on_page("compare")]
tabs += [ALL_MARKERS, COMBINE]
tab_bar("compare", tabs).draw(study)
