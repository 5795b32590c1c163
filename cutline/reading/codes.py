"""Numbers that may not be scores: codes for no result, and words that were numbered by the alphabet."""

import re
from collections.abc import Mapping

import numpy as np

from cutline.metrics import Counts
from cutline.words import exact, listed, quoted

from .cells import key
from .outcomes import is_usual_pair
from .questions import Answer, Question
from .scores import MOST_LEVELS, OrderQuestion, Score, Scores

_USUAL_CODE = re.compile(r"-?(9+[7-9]|99+[56]|77+|88+|666+|99+\.9+)|-[1789]")
_NO_RESULT = re.compile(
    r"missing|unknown|refus|\bn/a|don.t know|not (ass|appl|ava|done|eval|known|meas|rec|test)|no (ans|data|result)"
)


def _ends(counts: Counts) -> dict[float, int]:
    """The dozen lowest and highest scores, lowest first, and how many cases have each."""
    last, classes = len(counts.scores), (counts.events_below, counts.non_events_below)
    places = {*range(min(12, last)), *range(max(0, last - 12), last)}
    return dict(sorted((counts.own(at), int(sum(below[at + 1] - below[at] for below in classes))) for at in places))


def likely_missing_codes(counts: Counts) -> list[float]:
    """Usual codes, such as 999, 998 and -99, that the other scores do not lead up to."""
    ends = _ends(counts)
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
        if exact(value) in labels and (_NO_RESULT.search(key(labels[exact(value)])) or (leaps and value == ends[-1]))
    ]


def ask_about_codes(score: Score, scores: Scores, counts: Counts, labels: Mapping[str, str]) -> None:
    settled = {*map(key, score.real), *(exact(limit.value) for limit in scores.limits)}
    labelled = [code for code in map(exact, labelled_codes(counts, labels)) if code not in settled]
    codes = labelled or [code for code in map(exact, likely_missing_codes(counts)) if code not in settled]
    if not codes:
        return
    shown = listed(f"{code} (“{labels[code]}”)" if code in labels else code for code in codes)
    evidence = "" if labelled else ", set apart from its other scores"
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
