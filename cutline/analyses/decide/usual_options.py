"""Three options to start from, for someone who has pinned none."""

from cutline.document.blocks import Chart, Section
from cutline.study import Study

from .pin_views import pins_view


def with_usual_options(study: Study) -> Study:
    """The study with a pin for each usual goal. Its own rule stays."""
    phrases = study.vocabulary.phrases
    goals = {
        phrases.few_missed_option: "sensitivity=0.9",
        "Best balance": "youden",
        phrases.few_alarms: "specificity=0.9",
    }
    pinned = study
    for name, goal in goals.items():
        at_goal = pinned.with_rule(pinned.choice(goal).rule)
        is_fixed = at_goal.standing.trial or at_goal.standing.kind == "prespecified"
        if not is_fixed:  # a goal on its record would change a fixed rule's standing
            at_goal = at_goal.with_goal(goal)
        pinned = at_goal.pinned(name)
    return pinned.with_rule(study.rule)


def usual_options_section(study: Study) -> Section:
    """The chart that the usual options would give, beside the current rule."""
    section = pins_view(with_usual_options(study))
    charts = [part for part in section.parts if isinstance(part, Chart)]
    return Section(section.title, "", [charts], study, name="usual_options", side=study.whose_cases)
