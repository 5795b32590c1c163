"""Choose: turn a clinical goal into a rule, and see how far to trust it."""

from cutline.sections import band_experiment, choice, stability
from cutline.ui import components, goals, header, validating, views
from cutline.ui.widgets import say, tabs

study = header.draw()
title = tabs("choose", ["From a goal", "Stability", "What a band buys", "Validate"])

if title == "From a goal":
    views.show(choice.choice, study.with_goal(goals.goal_form(study)))
    components.show(study.view(choice.side_by_side, goals.goals_tried()), header.use, "Use on Explore")
elif title == "Stability":
    views.show(stability.stability, study.with_goal(goals.goal_form(study)))
elif title == "What a band buys":
    say("Kuhn's experiment: a band widens around the middle of the rule on Explore. Click a point to set it.", "quiet")
    views.show(
        band_experiment.experiment, study, lambda pick: header.change(lambda now: now.with_candidate(pick)), "Set"
    )
else:
    validating.validation(study)
