"""How well a score tells the classes apart, in one sentence."""

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Note
from cutline.study import Study

_LEVEL = 0.05
_USEFUL_AREA = 0.7
# The word for an area from each of these up. The steps are Hosmer and Lemeshow's.
_GRADES = {0.9: "very well", 0.8: "well", _USEFUL_AREA: "fairly well", 0.0: "poorly"}


def is_beyond_chance(study: Study) -> bool:
    """Whether both the ROC area's interval and its p-value put the score above chance."""
    return (study.areas.auc.low or 0) > m.CHANCE_AREA and (study.area_p or 0) < _LEVEL


def runs_backwards(study: Study) -> bool:
    """Whether both the ROC area's interval and its p-value put the score below chance."""
    high = study.areas.auc.high
    return high is not None and high < area_by_chance(study) and (study.area_p or 0) < _LEVEL


def area_by_chance(study: Study) -> float:
    """The ROC area of a score that tells nothing. An alert's events with no score in time add none to it."""
    events_below = study.counts.events_below
    never_found = events_below[study.counts.lowest_cut]
    return m.CHANCE_AREA * float(1 - never_found / events_below[-1] if never_found else 1)


def separation_note(study: Study) -> Note:
    """The score's ROC area with its interval and p, after what they come to. Unless beyond chance, it is a caution."""
    area = study.areas.auc
    if area.value is None:
        return Note("These cases are all of one class, so they cannot show how well the score separates.", "caution")
    text = f"{_verdict(study)}: ROC area {words.with_interval(area, words.three)}, {words.p_equals(study.area_p)}."
    picking = study.standing.picking
    if picking and picking.tried > 1 and not study.shows_validation:
        text += f" It was picked as the {picking} markers: p allows for that, but the area is flattered."
    return Note(text, "lead" if is_beyond_chance(study) else "caution")


def _verdict(study: Study) -> str:
    names = study.names
    area = study.areas.auc
    score = f"{names.score} alone" if study.rule.columns else names.score
    _, non_event = names.brief_classes
    classes = f"“{names.event}” from “{non_event}”"
    if is_beyond_chance(study):
        grade = next(word for least, word in _GRADES.items() if round(area.value or 0, 3) >= least)
        return f"{score} tells {classes} {grade}"

    high = 1 if area.high is None else area.high
    if runs_backwards(study):
        direction = "lower" if names.lower_is_event else "higher"
        return f"With {direction} values taken to mean “{names.event}”, {score} does worse than chance"
    is_borderline = (area.low or 0) > m.CHANCE_AREA or (study.area_p or 0) < _LEVEL
    if is_borderline and (area.value or 0) > m.CHANCE_AREA:
        return f"It is not clear that {score} tells {classes} better than chance"
    if high < _USEFUL_AREA or (area.value or 0) <= m.CHANCE_AREA:
        return f"{score} tells {classes} no better than chance in these cases"
    return f"These cases are too few to show that {score} tells {classes} better than chance"
