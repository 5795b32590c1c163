"""Choose: turn a clinical goal into a rule, and see how far to trust it."""

import streamlit as st

from cutline import metrics as m
from cutline.sections import choosing, trust
from cutline.ui import components, goals, header, validating
from cutline.ui.widgets import bound, say, views

study = header.draw()
view = views("choose", ["From a goal", "Stability", "What a band buys", "Validate"])

if view == "From a goal":
    goal = goals.goal_form(study)
    components.show(study.view(choosing.chosen, goal), header.use, "Use on Explore")
    components.show(study.view(choosing.side_by_side, goals.goals_tried()), header.use, "Use on Explore")

elif view == "Stability":
    goal = goals.goal_form(study)
    arguments = (
        study.counts,
        m.Goal.parse(goal),
        study.analysis.bootstrap,
        study.cases.risk_scale,
        study.analysis.prevalence,
    )
    if header.on_request(study, "Run the bootstrap", m.stability, *arguments):
        components.show(study.view(trust.stability, goal))
    else:
        say("Would another sample have given the same rule? The bootstrap chooses again in every resample.")

elif view == "What a band buys":
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        fold = study.analysis.fold
        options = header.group_columns(study, fold)
        bound(
            st.selectbox,
            "Fold column",
            "fold",
            fold,
            header.setting("fold"),
            options=options,
            index=None,
            placeholder="None",
            width=220,
        )
        say(
            "Kuhn's experiment: a band widens around the middle of the rule on Explore. Click a point to set it.",
            "quiet",
        )
    components.show(study.view(trust.experiment), lambda entry: header.change(lambda now: now.with_entry(entry)), "Set")

else:
    validating.validation(study)
