"""Choose: turn a clinical goal into a rule, and see how far to trust it."""

from functools import partial

from cutline.analyses.choose.band_experiment import band_experiment_view
from cutline.analyses.choose.stability import stability_view
from cutline.dashboard.controls import page_header, view_display
from cutline.dashboard.controls.menus import Tab, tab_bar
from cutline.dashboard.controls.study_edits import use_candidate
from cutline.dashboard.rules import (
    goal_results,
    imprecision_form,
    pin_controls,
    rule_controls,
)
from cutline.study import Study


def show_goal(study: Study) -> None:
    """Draw the goal's form and its rule, which keeps any groups and second test."""
    if study.rule.columns:
        rule_controls.goal(study)
    else:
        goal_results.draw(study)


def show_band_experiment(study: Study) -> None:
    """Draw what wider bands on the score alone would buy."""
    view_display.show(band_experiment_view, rule_controls.alone(study, changes=True), use_candidate, "Use")


def show_imprecision(study: Study) -> None:
    """Draw the grey zone that an assay's imprecision gives the score alone."""
    imprecision_form.draw(rule_controls.alone(study, changes=True))


TABS = (
    Tab("From a goal", show_goal),
    Tab("Stability", partial(view_display.show, stability_view)),
    Tab("What a band buys", show_band_experiment),
    Tab("Imprecision", show_imprecision),
)

study = page_header.draw(pin_controls.pin_form)
page_header.rule_strip(study)
tab_bar("choose", TABS).draw(study)
