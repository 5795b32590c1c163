"""Check: what reviewers ask next about the current score and rule. Only the open view is computed."""

from functools import partial
from typing import Any

from cutline.analyses.catalogue import on_page
from cutline.dashboard.controls import group_controls, page_header, view_display
from cutline.dashboard.controls.menus import Tab, tab_bar
from cutline.dashboard.rules import pin_controls
from cutline.document.view import View
from cutline.study import Study


def show_view(view: View[Any], study: Study) -> None:
    """Draw a view, or in its place any question that the subgroups' column raises."""
    if "group" in view.settings and group_controls.ask_any_question(study):
        return
    view_display.show(view, study)


def tabs_of(page: str) -> list[Tab]:
    """A tab for each view that the catalogue puts on this page."""
    return [Tab(view.title, partial(show_view, view)) for view in on_page(page)]


def show_further_views(study: Study) -> None:
    """Draw a second row of tabs, and the open one."""
    tab_bar("further", tabs_of("further")).draw(study)


study = page_header.draw(pin_controls.pin_form)
page_header.rule_strip(study)
tab_bar("check", [*tabs_of("check"), Tab("Further views", show_further_views)]).draw(study)
