"""Check: what reviewers ask next about the current score and rule. Only the open view is computed."""

from cutline.analyses.catalogue import on_page
from cutline.dashboard.controls import group_controls, page_header, view_display
from cutline.dashboard.controls.widgets import tabs
from cutline.dashboard.rules import pin_controls

study, first, further = (
    page_header.draw(pin_controls.pin_form),
    *({view.title: view for view in on_page(page)} for page in ("check", "further")),
)
page_header.rule_strip(study)
title = tabs("check", [*first, "Further views"])
view = first.get(title) or further[tabs("further", list(further))]
if not ("group" in view.settings and group_controls.ask(study)):
    view_display.show(view, study)
