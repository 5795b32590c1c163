"""Check: what reviewers ask next about the current score and rule. Only the open view is computed."""

import streamlit as st

from cutline import metrics as m
from cutline.sections import checks, further
from cutline.ui import columns, components, header
from cutline.ui.widgets import bound, say, views

FURTHER = {
    "Along the cutoff": further.along_cutoff,
    "Cost curve": further.cost_curve,
    "Concentrated ROC": further.concentrated_roc,
}

study = header.draw()
analysis = study.analysis
with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    view = views("check", ["Subgroups", "Another prevalence", "Calibration", "Decision curve", "Further views"])
    say(f"{study.names.rule(study.rule)}. {study.stated.provenance}.", "quiet")

if view == "Subgroups":
    options = header.group_columns(study, analysis.group)
    bound(
        st.selectbox,
        "Split by",
        "group",
        analysis.group,
        header.setting("group"),
        options=options,
        index=None,
        placeholder="Choose a column",
        width=260,
    )
    if analysis.group:
        components.show(study.view(checks.subgroups, analysis.group))
    else:
        say("Does the rule work equally well in every group? Choose a column such as site or sex.")

elif view == "Another prevalence":
    header.share_setting(study, "prevalence", "Prevalence where the rule will be used", optional=True)
    if analysis.prevalence:
        components.show(study.view(checks.prevalence, analysis.prevalence))
    else:
        say(
            "What would the rule do where the event is rarer or more common? Type a prevalence; Explore "
            "then shows it too."
        )

elif view in ("Calibration", "Decision curve"):
    columns.probability_switch(study)
    components.show(study.view(checks.calibration if view == "Calibration" else checks.decision_curve))

elif (chosen := views("further", [*FURTHER, "Intervals and other measures"])) in FURTHER:
    components.show(study.view(FURTHER[chosen]))

else:
    arguments = (study.counts, study.rule, analysis.bootstrap, study.cases.risk_scale, analysis.prevalence)
    components.show(
        study.view(
            further.remaining, header.on_request(study, "Bootstrap the intervals", m.bootstrap_intervals, *arguments)
        )
    )
