"""Numbers that may not be scores: codes for no result, and words that were numbered by the alphabet."""

import re
from collections.abc import Mapping

import numpy as np

from cutline.metrics import Counts
from cutline.tables.cell_text import key
from cutline.words import exact, listed, quoted

from .outcome_cells import is_usual_pair
from .questions import Answer, Question
from .score_cells import MOST_LEVELS, OrderQuestion, Score, Scores

_USUAL_CODE = re.compile(r"-?(9+[7-9]|99+[56]|77+|88+|666+|99+\.9+)|-[1789]")
_PILED_CODES = np.concatenate(
    [
        [99, 777, 888, 997, 998, 999, 7777, 8888, 9997, 9998, 9999, 99999, 999999, 99.9, 99.99, 999.9, 999.99, 9999.9],
        [-9, -77, -88, -99, -999, -9999, -99.9, -999.9],
    ]
)
NO_RESULT = re.compile(
    r"missing|unknown|refus|\bn/a|don.t know|not (ass|appl|ava|done|eval|known|meas|rec|test)|no (ans|data|result)"
)


def _ends(counts: Counts) -> dict[float, int]:
    """The dozen lowest and highest scores, lowest first, and how many cases have each."""
    last, classes = len(counts.scores), (counts.events_below, counts.non_events_below)
    places = {*range(min(12, last)), *range(max(0, last - 12), last)}
    return dict(sorted((counts.own(at), int(sum(below[at + 1] - below[at] for below in classes))) for at in places))


def likely_missing_codes(counts: Counts) -> list[float]:
    """Usual codes for no result, such as 999, -99 and 9, that do not fit in with the other scores."""
    ends = _ends(counts)
    return sorted({*_set_apart(counts, ends), *_piled_up(counts), *_past_a_short_scale(ends)})


def _piled_up(counts: Counts) -> list[float]:
    """Usual codes that far more cases have than any of the ten scores on either side."""
    sign = -1 if counts.lower_is_event else 1
    places = np.searchsorted(counts.scores, sign * _PILED_CODES).clip(max=len(counts.scores) - 1)
    piles = []
    for place in places[counts.scores[places] == sign * _PILED_CODES]:
        near = slice(max(0, place - 10), place + 12)
        sizes = np.diff(counts.events_below[near] + counts.non_events_below[near])
        values = sign * counts.scores[near][: len(sizes)]
        others = sizes[~np.isin(values, _PILED_CODES)]
        size = sizes[place - near.start]
        if len(others) >= 5 and size >= 3 * others.max() + 2:
            piles.append(counts.own(place))
    return piles


def _past_a_short_scale(ends: dict[float, int]) -> list[float]:
    """A 7, 8 or 9 after a gap, on a scale such as 1 to 5. The thin tail of a count has gaps too, but few cases."""
    values = [value for value in ends if 0 <= value < 10 or not _USUAL_CODE.fullmatch(exact(value))]
    if not values or values[0] not in (0, 1):
        return []
    steps = 1
    while steps < len(values) and values[steps] == values[0] + steps:
        steps += 1
    scale, rest = values[:steps], values[steps:]
    if len(scale) < 2 or rest not in ([8], [9], [7, 9], [8, 9], [7, 8, 9]):
        return []
    gap = rest[0] - scale[-1] - 1
    at_top = ends[scale[-1]]
    past_it = sum(ends[value] for value in rest)
    return rest if at_top + past_it >= 6 and gap * min(at_top, past_it) >= 3 else []


def _set_apart(counts: Counts, ends: dict[float, int]) -> list[float]:
    """Usual codes, such as 999, 998 and -99, that the other scores do not lead up to."""
    codes = [value for value in ends if _USUAL_CODE.fullmatch(exact(value))]
    others = [value for value in ends if value not in codes]
    if len(others) < 2:
        return []
    low, high, middle = others[0], others[-1], counts.own(len(counts.scores) // 2)
    whole = [value % 1 == 0 for value in others]
    for value in sorted(codes, key=abs):  # those that run on from the rest, as 97, 98 and 99 may, are scores
        reach = high + (high - low) / 2
        piled_up = ends[value] >= 3 * max(ends[other] for other in others[-3:])
        if 2 * sum(whole) > len(whole) and not piled_up:  # a lone whole number among others may be the tail's end
            reach = max(reach, high * max(2, high / middle if 0 < middle <= high else 0))
        signed = low < 0 or (value == -1 and low == 0 and high <= 3 and all(whole))
        if 2 * low - high <= value <= reach and (value >= 0 or signed):
            low, high = min(low, value), max(high, value)
    return [value for value in codes if not low <= value <= high]


def labelled_codes(counts: Counts, labels: Mapping[str, str]) -> list[float]:
    """A label marks a code by its words, or by a leap such as that from 4 to 9."""
    ends = list(_ends(counts))
    leaps = len(ends) > 2 and ends[-1] - ends[-2] > max(2, ends[-2] - ends[0])
    return [
        value
        for value in ends
        if exact(value) in labels and (NO_RESULT.search(key(labels[exact(value)])) or (leaps and value == ends[-1]))
    ]


def ask_about_codes(score: Score, scores: Scores, counts: Counts, labels: Mapping[str, str]) -> None:
    settled = {*map(key, score.real), *(exact(limit.value) for limit in scores.limits)}
    labelled = [code for code in map(exact, labelled_codes(counts, labels)) if code not in settled]
    codes = labelled or [code for code in map(exact, likely_missing_codes(counts)) if code not in settled]
    if not codes:
        return
    shown = listed(f"{code} (“{labels[code]}”)" if code in labels else code for code in codes)
    evidence = "" if labelled else ", unlike its other scores"
    several = len(codes) > 1
    raise Question(
        f"“{score.column}” holds {shown}{evidence}. {'Do they' if several else 'Does it'} mean no result?",
        Answer(f"{listed(codes)} {'mean' if several else 'means'} no result", missing=(*score.missing, *codes)),
        Answer(f"{listed(codes)} {'are real scores' if several else 'is a real score'}", real=(*score.real, *codes)),
    )


def ask_about_alphabet(score: Score, counts: Counts, labels: Mapping[str, str]) -> None:
    """Stata's `encode` and SPSS's AUTORECODE number words from 1 by the alphabet, whatever they mean."""
    codes = [str(code) for code in range(1, len(labels) + 1)]
    if not 2 <= len(counts.scores) <= len(labels) <= MOST_LEVELS or set(labels) != set(codes):
        return
    words = [labels[code] for code in codes]
    numbers = [float(found[0]) for word in words if (found := re.search(r"\d+(\.\d+)?", word))]
    rising = len(numbers) == len(words) and (np.diff(numbers) > 0).all()
    if rising or (len(words) == 2 and is_usual_pair(words[1], words[0])):
        return
    if words in (sorted(words), sorted(words, key=key)) and set(map(exact, _ends(counts))) <= set(codes):
        raise OrderQuestion(
            f"The words of “{score.column}” are numbered in the order of the alphabet: {quoted(words, MOST_LEVELS)}. "
            "Give their real order, lowest first.",
            words,
            Answer("That order is right", order=tuple(codes if "," in "".join(words) else words)),
        )
