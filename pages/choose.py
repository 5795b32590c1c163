"""Choose: turn a clinical goal into a rule, and see how far to trust it."""

from cutline.analyses.choose import band_experiment, stability
from cutline.dashboard.controls import page_header, view_display
from cutline.dashboard.controls.widgets import tabs
from cutline.dashboard.rules import (
    goal_forms,
    imprecision_form,
    pin_controls,
    rule_controls,
    study_size_form,
    validation_controls,
)

study = page_header.draw(pin_controls.pin_form)
page_header.rule_strip(study)
title = tabs("choose", ["From a goal", "Stability", "What a band buys", "Imprecision", "Validate", "Study size"])

if title in ("What a band buys", "Imprecision"):
    study = rule_controls.alone(study, changes=True)

if title == "From a goal" and study.rule.columns:
    rule_controls.goal(study)
elif title == "From a goal":
    goal_forms.from_a_goal(study)
elif title == "Stability":
    view_display.show(stability.stability_view, study)
elif title == "What a band buys":
    view_display.show(band_experiment.band_experiment_view, study, page_header.apply, "Use")
elif title == "Study size":
    study_size_form.planner(study)
elif title == "Imprecision":
    imprecision_form.grey_zone(study)
else:
    validation_controls.validation(study)
