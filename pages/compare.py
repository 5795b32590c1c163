"""Compare: several scores on the same cases."""

from dataclasses import replace

import streamlit as st

from cutline import metrics as m
from cutline.live import data as live
from cutline.sections import comparison
from cutline.sections.cautions import data_cautions
from cutline.study import Study
from cutline.study.analysis import Entry, Stated
from cutline.study.workings import MOST_COMPARED
from cutline.ui import components, header, session
from cutline.ui.widgets import bound, say, views


def set_directions(lower: list[str]) -> None:
    def edit(now: Study) -> Study:
        for column in now.analysis.compared:
            now = now.with_score(replace(now.entry(column).score, lower_is_event=column in lower), current=False)
        return now

    header.change(edit)


def pickers() -> None:
    study = session.current().study
    compared = list(study.analysis.compared or [study.score.column])
    options = list(dict.fromkeys([*header.score_columns(study), *compared]))
    bound(
        st.multiselect,
        "Scores to compare",
        "compared",
        compared,
        header.setting("compared", tuple),
        options=options,
        max_selections=MOST_COMPARED,
        placeholder="Choose two to six scores",
        label_visibility="collapsed",
        select_all=False,
        wrap=True,
    )
    with st.popover("Directions"):
        lower = [column for column in compared if study.entry(column).score.lower_is_event]
        bound(
            st.multiselect,
            "Scores for which lower means the event",
            "lower",
            lower,
            set_directions,
            options=compared,
            placeholder="None",
            width=320,
        )


def move(place: int, rule: m.Rule) -> None:
    header.change(
        lambda now: now.with_entry(Entry(now.entry(now.analysis.compared[place]).score, Stated(rule)), current=False)
    )


study = header.draw(pickers, pick_score=False)
analysis = study.analysis

if len(analysis.compared) < 2:
    say("Is one score better than another, in the same patients?", "lead")
    say("Add one to five more scores in the box above. Each keeps its own scale, direction and rule.")
else:
    paired = study.paired()[1]
    with st.container(key="remarks"):
        in_header = data_cautions(study)
        for note in study.view(comparison.cautions, False):
            if note not in in_header:
                say(note.text, "caution")
        for column in analysis.compared:
            if column != study.score.column:
                header.offer_flip(study, column)
    with st.container(horizontal=True, vertical_alignment="center"):
        view = views("compare", ["Side by side", "False alarms", "Areas and tests"])
        say(
            f"{comparison.alarms_sentence(study)} {comparison.pairing(study)}"
            if view == "Side by side"
            else comparison.pairing(study)
        )

    if view == "Side by side":
        rules = [
            (counts, study.stated_for(column)) for column, counts in zip(analysis.compared, paired.counts, strict=True)
        ]
        components.live_view("compare", live.several_scores(study), rules, move)
    elif view == "False alarms":
        header.share_setting(study, "same_sensitivity", "Sensitivity", width=160)
        components.show(study.view(comparison.same_sensitivity), header.use, "Use on Explore")
    else:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            header.share_setting(study, "max_fpr", "Partial AUC up to a false-positive rate of")
            asked = header.on_request(
                study, "Bootstrap the other intervals", m.paired_bootstrap, paired, analysis.max_fpr, analysis.bootstrap
            )
        components.show(study.view(comparison.differences, asked))
        if study.lost_to_pairing():
            components.show(study.view(comparison.rows_by_score))
