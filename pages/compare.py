"""Compare: several scores on the same cases, every marker ranked, and markers combined."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.catalogue import on_page
from cutline.analyses.compare import comparison_views
from cutline.analyses.compare.comparison_numbers import sizes
from cutline.analyses.data.cautions import data_cautions, direction_caution
from cutline.analyses.data.row_accounts import prevalence_line, summary
from cutline.dashboard.controls import components, page_header, picture_requests, view_display
from cutline.dashboard.controls.widgets import bound, explained, say, tabs
from cutline.dashboard.data import direction_check, question_form
from cutline.dashboard.rules import rule_controls
from cutline.dashboard.scores import new_score_forms, ranking_plot
from cutline.dashboard.session import visitor
from cutline.live import live_data as live
from cutline.study import Study
from cutline.study.study_cases import MOST_COMPARED


def set_directions(lower: list[str]) -> None:
    def edit(now: Study) -> Study:
        for column in now.analysis.compared:
            now = now.with_score(replace(now.analysis.score(column), lower_is_event=column in lower))
        return now

    page_header.change(edit)


def pickers() -> None:
    study = visitor.current().study
    compared = list(study.analysis.compared or [study.score.column])
    options = list(dict.fromkeys([*page_header.score_columns(study), *compared]))
    bound(
        st.multiselect,
        "Scores to compare",
        "compared",
        compared,
        page_header.setting("compared", tuple),
        options=options,
        format_func=study.name_of,
        max_selections=MOST_COMPARED,
        placeholder="Choose two to six scores",
        label_visibility="collapsed",
        select_all=False,
        wrap=True,
    )
    with st.popover("Directions"):
        lower = [column for column in compared if study.analysis.score(column).lower_is_event]
        bound(
            st.multiselect,
            "Scores for which lower means the event",
            "lower",
            lower,
            set_directions,
            options=compared,
            format_func=study.name_of,
            placeholder="None",
            width=320,
        )


def move(place: int, rule: m.Rule) -> None:
    page_header.change(lambda now: now.with_rule(rule, now.analysis.compared[place]))


def describe(study: Study) -> str:
    """The cases that have every score, once there are such."""
    with suppress(m.InputError):
        study.paired()
        return f"{prevalence_line(study, sizes(study))} {comparison_views.pairing(sizes(study))}"
    return summary(study)


study = page_header.draw(pickers, pick_score=False, describe=describe)
compared, others = study.analysis.compared, {view.title: view for view in on_page("compare")}
title = tabs("compare", ["Side by side", *(others if len(compared) > 1 else ()), "All markers", "Combine"])
study = study if title == "All markers" else rule_controls.alone(study, changes=True)

if title == "All markers":
    with explained():
        ranking_plot.show(study, lambda view: st.session_state.update({"views-compare": view}))
elif title == "Combine":
    new_score_forms.form(*ranking_plot.to_combine(study))
elif len(compared) < 2:
    say("Is one score better than another, in the same patients?", "lead")
    say("Add one to five more scores in the box above. Each keeps its own scale, direction and rule.")
    say("Not sure which? “All markers” ranks every column of the file.")
elif not question_form.ask_about_compared(study):
    paired, cautions = study.paired()[1], tuple(study.view(comparison_views.cautions))
    with st.container(key="remarks"):
        offered = [*data_cautions(study), *(direction_caution(study.on_score(column)) for column in compared)]
        for note in cautions:
            if note not in offered:
                say(note.text, "caution")
        for column in compared:
            if column != study.score.column:
                direction_check.offer(study, column)
    verdict = comparison_views.verdict(comparison_views.named(study, comparison_views.areas_view.of(study)))
    say(verdict.text, "lead")
    if title in others:
        view_display.show(others[title], study, shown_above=(verdict, *cautions))
    else:
        rules = [
            live.setting(study.on_score(column), counts) for column, counts in zip(compared, paired.counts, strict=True)
        ]
        components.live_view(
            "compare", live.several_scores(study), rules, move, printer=partial(picture_requests.of_compare, study)
        )
    if others.get(title) is comparison_views.areas_view and study.lost_to_pairing():
        components.show(comparison_views.rows_by_score_view(study))
