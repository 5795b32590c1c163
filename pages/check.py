"""Check: where the current rule fails. Only the open tab is computed."""

from functools import partial

from cutline.dashboard.controls import check_tabs, page_header
from cutline.dashboard.controls.menus import Tab, tab_bar
from cutline.dashboard.rules import pin_controls

study = page_header.draw(pin_controls.pin_form)
page_header.rule_strip(study)
tabs = [Tab(place.tab, partial(check_tabs.draw, place)) for place in check_tabs.offered(study)]
tab_bar("check", tabs).draw(study)
