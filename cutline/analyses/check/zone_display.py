"""How views show a rule's zones one by one, whether they are calls or tiers: their colours, keys and sentences."""

from collections.abc import Callable, Mapping

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.document.chart_style import CALL_COLOURS, text
from cutline.document.live_cells import Follow
from cutline.document.table_cells import Cell, number
from cutline.study import Study

# Red, green and blue, from the lowest risk: the negative call's blue, then teal, gold, orange and crimson.
_RISK_RAMP = np.array([(61, 131, 222), (18, 160, 150), (214, 170, 0), (228, 108, 31), (204, 41, 84)])
_KEY_LINE_HEIGHT = 25  # pixels
_RESULTS = {"positive": "a positive result", "equivocal": "an equivocal one", "negative": "a negative one"}


def zone_colour(rule: m.Rule, zone: m.Zone) -> str:
    """A call's own colour, or a tier's place on a ramp that runs from cool to warm with the risk."""
    if zone.tier is None:
        return CALL_COLOURS[zone.name]
    position = zone.tier / (len(rule.zones) - 1)
    anchors = np.linspace(0, 1, len(_RISK_RAMP))
    channels = [round(np.interp(position, anchors, channel)) for channel in _RISK_RAMP.T]
    return "#" + bytes(channels).hex()


def zone_key(zone: m.Zone) -> str:
    """A zone's name in a chart's key."""
    return text(words.zone_heading(zone))


def room_for_key(study: Study) -> int:
    """The pixels to add to a chart's height for a key of the zones. Long names may take a line for every two."""
    further_lines = max(0, (len(study.zones) - 1) // 2 - 1)
    return _KEY_LINE_HEIGHT * further_lines


def follow_zone(study: Study, zone: m.Zone, of: Callable[..., object], dial: float | None = None) -> Follow:
    """A function of the matrix in which a zone's `cells` hold its cases, made to follow a drag."""
    return Follow(of, study.counts, study.rule, dial=dial, tier=zone.tier)


def risks_in_words(risks: Mapping[m.Zone, Follow]) -> list[Cell]:
    """The end of a sentence that gives each zone's risk: "60% after a positive result, and 5% after a ..."."""
    parts: list[Cell] = []
    for place, (zone, risk) in enumerate(risks.items()):
        if place == len(risks) - 1:
            parts.append(", and ")
        elif place > 0:
            parts.append(", ")
        parts.append(number(risk.now.value).following(risk))
        if zone.tier is None:
            parts.append(f" after {_RESULTS[zone.name]}")
        elif place == 0:
            parts.append(f" in the tier “{zone.name}”")
        else:
            parts.append(f" in “{zone.name}”")
    return [*parts, "."]


def tiers_as_calls(rule: m.Rule, opening: str = "Here") -> str:
    """A sentence, after a space, that says how a view of calls reads tiers. Empty for any other rule."""
    if not isinstance(rule, m.Tiers):
        return ""
    lowest, *middle, highest = [f"“{zone.name}”" for zone in rule.zones]
    sentence = f" {opening} the tier {highest} counts as positive and {lowest} as negative"
    if len(middle) > 1:
        return f"{sentence}; {words.all_of(middle)} lie in between, and are counted together."
    return f"{sentence}; {middle[0]} lies in between."


def among_answers(study: Study) -> str:
    """What follows a measure that leaves the middle row out, such as " among answers". Empty with no such row."""
    return f" {study.vocabulary.middle.among_answers}" if study.has_equivocal else ""
