"""The boxes for an assay's imprecision, and the grey zone that they give."""

import streamlit as st

from cutline import metrics as m
from cutline.analyses.choose.grey_zone import grey_zone_view
from cutline.dashboard.controls import components, page_header
from cutline.dashboard.controls.widgets import explained, field, say, typed_number
from cutline.study import Study
from cutline.words import as_typed, exact


def grey_zone(study: Study) -> None:
    """Round the rule's middle or, once the band is in use, round the cutoff that it came from."""
    used, column = study.standing.imprecision, study.score.column
    if isinstance(study.rule, m.Tiers):
        say("A grey zone lies round one cutoff. Remove the other cutoffs first.")
        return
    kinds = ["CV", "SD"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = kinds[bool(used and used.sd)]
        kind = field(
            st.segmented_control, "Imprecision as", f"assay-{column}", options=kinds, default=first, required=True
        )
        label = "CV (%)" if kind == "CV" else "SD, in the score's units"
        start = "" if not used or kind != first else as_typed(used.cv) if used.cv else exact(used.sd or 0)
        typed = field(st.text_input, label, f"assay-{kind}-{column}", value=start, width=190)
    if not typed.strip():
        say(
            f"{grey_zone_view.question} Type the assay's {kind} near the cutoff, from its insert or your "
            "quality control."
        )
        return
    with explained():
        cutoff, spread = used.cutoff if used else study.rule.thresholds.middle, typed_number(typed, label, 0, 1e12)
        if kind == "SD" and "%" in typed and study.names.unit != "%":
            raise m.InputError("An imprecision in percent is a CV. Choose CV, or type the SD in the score's units.")
        given = {"cv": m.without_noise(spread / 100, 1)} if kind == "CV" else {"sd": spread}
        components.show(grey_zone_view(study.with_imprecision(cutoff, **given)), page_header.apply)
