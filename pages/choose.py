"""Choose: turn a clinical goal into a rule, and see how far to trust it."""

from cutline.sections import band_experiment
from cutline.ui import compounding, goals, header, imprecision, pins, planning, validating, views
from cutline.ui.widgets import tabs

study = header.draw(pins.pin_form)
header.rule_strip(study)
title = tabs("choose", ["From a goal", "Stability", "What a band buys", "Imprecision", "Validate", "Study size"])

if title in ("Stability", "What a band buys", "Imprecision"):
    study = compounding.alone(study, changes=True)

if title == "From a goal" and study.rule.is_compound:
    compounding.goal(study)
elif title == "From a goal":
    goals.from_a_goal(study)
elif title == "Stability":
    goals.stability_of_goal(study)
elif title == "What a band buys":
    views.show(band_experiment.experiment, study, header.apply, "Use")
elif title == "Study size":
    planning.planner(study)
elif title == "Imprecision":
    imprecision.grey_zone(study)
else:
    validating.validation(study)
