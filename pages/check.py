"""Check: what reviewers ask next about the current score and rule. Only the open view is computed."""

from cutline.sections.catalogue import on_page
from cutline.ui import grouping, header, pins, views
from cutline.ui.widgets import tabs

study, first, further = header.draw(pins.pin_form), on_page("check"), on_page("further")
header.rule_strip(study)
title = tabs("check", [*first, "Further views"])
view = first.get(title) or further[tabs("further", list(further))]
if not ("group" in view.settings and grouping.ask(study)):
    views.show(view, study)
