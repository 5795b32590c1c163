"""Compare: every marker ranked, several scores on the same cases, and a new score made of others."""

import streamlit as st

from cutline.analyses.data.row_accounts import row_account, rows_summary
from cutline.dashboard.controls import page_header, side_switch
from cutline.dashboard.controls.menus import Tab, tab_bar
from cutline.dashboard.controls.places import Place, tabs_key
from cutline.dashboard.controls.widgets import say
from cutline.dashboard.scores import compared_scores, new_score_forms, ranking_plot
from cutline.study import Study
from cutline.study.usable_markers import has_several_markers, likely_markers


def describe_cases(study: Study) -> str:
    """A line on the cases that the open tab is about."""
    if st.session_state.get(tabs_key("compare")) == Place.SIDE_BY_SIDE.tab:
        return compared_scores.describe_cases(study)
    account = row_account(study)
    if account.used < account.read:  # another marker may have other rows, and this page has no box for the score
        return f"{rows_summary(study)} These counts are for {study.names.score}."
    return rows_summary(study)


def is_on_markers() -> bool:
    """Whether the open tab is the first, which ranks the markers."""
    return st.session_state.get(tabs_key("compare")) not in (Place.SIDE_BY_SIDE.tab, Place.NEW_SCORE.tab)


def show_markers(study: Study) -> None:
    """Rank the markers where that spoils no validation."""
    ranking_plot.show(side_switch.in_development(study, "Markers are ranked"))


study = page_header.draw(pick_score=False, describe=describe_cases, in_development=is_on_markers)
can_rank = study.development.result_of(has_several_markers)
tabs = []
if can_rank:
    tabs.append(Tab(Place.MARKERS.tab, show_markers))
if can_rank or study.analysis.derived or study.analysis.compared or len(likely_markers(study)) > 1:
    tabs.append(Tab(Place.SIDE_BY_SIDE.tab, compared_scores.show))

if tabs:
    tabs.append(Tab(Place.NEW_SCORE.tab, new_score_forms.draw))
    tab_bar("compare", tabs).draw(study)
else:
    say(f"There is nothing to compare {study.names.score} with: it is the only marker in these data.", "lead")
    say("This page needs a column for each marker, measured in the same patients. You can still make a new score.")
    new_score_forms.draw(study)
