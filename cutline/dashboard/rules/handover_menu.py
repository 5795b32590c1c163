"""The menu that downloads the rule as something that can be run."""

from functools import partial

import streamlit as st

from cutline.dashboard.controls.downloads import download_button
from cutline.dashboard.controls.widgets import explained, say
from cutline.handover.rule_export import portable_rule, rule_file
from cutline.handover.rule_words import cautions_of
from cutline.study import Study

# Each file's button, its name, and whom it is for.
_FILES = (
    ("Excel calculator", "cutline-rule.xlsx", "Type a patient's results, and read the call."),
    ("SQL query", "cutline-rule.sql", "For a laboratory system or a warehouse."),
    ("JSON file", "cutline-rule.json", "For a Python program, with cutline.load_rule."),
)


def draw(study: Study) -> None:
    """Draw the button that opens the menu. The rule is made ready only once it is open."""
    menu = st.popover("Hand the rule over", icon=":material/output:", key="handover-open", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=500, gap="xsmall"), explained():
        portable = study.development.result_of(portable_rule)
        say(portable.text)
        for caution in cautions_of(portable):
            say(caution, "caution")
        for label, name, purpose in _FILES:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                download_button(label, name, partial(rule_file, study, name), icon=":material/download:", width=170)
                say(purpose, "quiet")
        say("Each file has the rule in words, its standing and made-up test cases. None has a patient's row.", "quiet")
