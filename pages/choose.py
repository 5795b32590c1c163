"""Choose: which rule meets my goal, and how steady is it?"""

from cutline.analyses.choose.rule_in_force import chance_caution
from cutline.dashboard.controls import page_header, side_switch
from cutline.dashboard.controls.menus import Tab, tab_bar
from cutline.dashboard.controls.places import Place
from cutline.dashboard.controls.widgets import say
from cutline.dashboard.rules import cutoff_tab, grey_zone_tab, pin_controls

TABS = (
    Tab(Place.CUTOFF.tab, cutoff_tab.draw),
    Tab(Place.GREY_ZONE.tab, grey_zone_tab.draw),
)

study = page_header.draw(pin_controls.pin_form)
page_header.rule_strip(study)
study = side_switch.in_development(study, "Goals are met, and all below is counted,")
caution = chance_caution(study)
if caution:
    say(caution.text, caution.tone)
if not study.counts.is_yes_or_no:
    tab_bar("choose", TABS).draw(study)
else:
    cutoff_tab.draw(study)
