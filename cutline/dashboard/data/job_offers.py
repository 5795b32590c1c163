"""The jobs that Data offers once a file is read. Each leads to its page, with that page set up for it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from cutline.analyses.choose.stage_numbers import has_stages
from cutline.cells.column_guesses import suggest_columns
from cutline.dashboard.controls.places import NextStep, Place
from cutline.dashboard.controls.widgets import button, say
from cutline.dashboard.rules import stages_tab
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.usable_markers import likely_markers

from . import known_cutoff_form
from .draft_edits import ask_on_data, edit
from .kept_rules import with_rule_kept, would_lose_rule


def draw(study: Study) -> None:
    """Draw a button for each job that these data can serve, over a line on what it gives."""
    risk = _risk_column(study)
    with st.container(key="jobs"):
        finding = NextStep("Find a cutoff", Place.EXPLORE, _start_at_best_balance)
        _offer(finding, _finding_words(study), stands_out=not study.analysis.source.example)
        with st.container():
            known_cutoff_form.draw(study)
            say("One from a guideline, a paper or the assay's maker.", "quiet")
        has_several = len({*likely_markers(study), *study.analysis.derived}) > 1
        if has_several and study.alerts:
            _offer(NextStep("Compare the scores", Place.SIDE_BY_SIDE), "See which catches more for the same alerts.")
        elif has_several:
            _offer(
                NextStep("Compare or combine markers", Place.MARKERS), "See which is best, or join them in one score."
            )
        if has_stages(study):
            _offer(stages_tab.step_to_stages(), "A cutoff at each boundary, in one table.")
        if risk:
            step = NextStep("Check a risk model", Place.CALIBRATION, partial(_take_as_probability, risk))
            _offer(step, f"See whether the risks in “{study.name_of(risk)}” come true.")


def _offer(step: NextStep, what_it_gives: str, stands_out: bool = False) -> None:
    with st.container():
        button(step.label, step.take, type="primary" if stands_out else "secondary", width="stretch")
        say(what_it_gives, "quiet")


def _finding_words(study: Study) -> str:
    words = f"The best balance for “{study.names.score}”."
    if would_lose_rule(study, study.starting_rule):
        return f"{words} Your present rule will be pinned."
    return words


def _start_at_best_balance() -> None:
    """Put the current score back at its starting rule. This is no choice, so nothing about it goes on record."""
    session = visitor.current()
    study = session.study
    if study.rule == study.starting_rule:
        return
    study = with_rule_kept(study, study.starting_rule)
    other_rules = [held for held in study.analysis.rules if not held.shares_axis(study.score)]
    session.keep(study.changed(rules=tuple(other_rules)))


def _risk_column(study: Study) -> str | None:
    """The score to check as a risk model: one that is marked as a probability, or else one that looks like it."""
    if study.alerts or not study.vocabulary.offers("calibration"):
        return None
    analysis = study.analysis
    markers = likely_markers(study)
    columns = [score.column for score in analysis.scores if score.probability and study.table.has(score.column)]
    for column in suggest_columns(study.table).risks:
        if column in markers and not analysis.score(column).lower_is_event:
            columns.append(column)
    if study.score.column in columns and study.cases.possible_scale:
        return study.score.column
    return next((column for column in columns if column != study.score.column), None)


def _take_as_probability(column: str) -> None:
    def marked(study: Study) -> Study:
        study = study.on_score(column)
        return study.with_score(replace(study.score, probability=True))

    edit(marked)
    ask_on_data()
