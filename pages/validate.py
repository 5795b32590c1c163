"""Validate: whether the unchanged rule holds in other patients, and how many patients a new study needs."""

from cutline.dashboard.controls import page_header
from cutline.dashboard.controls.menus import Tab, tab_bar
from cutline.dashboard.controls.places import Place
from cutline.dashboard.rules import pin_controls, study_size_form, validation_controls

TABS = (
    Tab(Place.VALIDATION.tab, validation_controls.draw),
    Tab(Place.STUDY_SIZE.tab, study_size_form.draw),
)

study = page_header.draw(pin_controls.pin_form)
page_header.rule_strip(study)
tab_bar("validate", TABS).draw(study.development)
