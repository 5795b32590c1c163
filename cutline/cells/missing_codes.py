"""Numbers that may not be scores: codes for no result, and words that were numbered by the alphabet."""

import re
from collections.abc import Mapping

import numpy as np

from cutline.metrics import Counts
from cutline.tables.cell_text import cell_key
from cutline.words import exact, listed, quoted

from .outcome_words import evident_events
from .questions import Answer, Question
from .score_cells import MOST_LEVELS, OrderQuestion, Score, Scores

# Value labels that mean no result.
NO_RESULT_LABEL = re.compile(
    r"missing|unknown|refus|\bn/a|don.t know|not (ass|appl|ava|done|eval|known|meas|rec|test)|no (ans|data|result)"
)
_USUAL_CODE = re.compile(r"-?(9+[7-9]|99+[56]|77+|88+|666+|99+\.9+)|-[1789]")
# The codes that are looked for even in the midst of the scores.
COMMONEST_CODES = np.concatenate(
    [
        [99, 777, 888, 997, 998, 999, 7777, 8888, 9997, 9998, 9999, 99999, 999999, 99.9, 99.99, 999.9, 999.99, 9999.9],
        [-9, -77, -88, -99, -999, -9999, -99.9, -999.9],
    ]
)
_CODES_AFTER_A_SHORT_SCALE = ([8], [9], [7, 9], [8, 9], [7, 8, 9])
_SCORES_AT_EACH_END = 12
_NEIGHBOURS_ON_EACH_SIDE = 10
_FEWEST_NEIGHBOURS = 5
_PILE_RATIO = 3  # a score with so many times the cases of those near it is a pile
_NUMBER_IN_LABEL = re.compile(r"\d+(\.\d+)?")


def ask_about_codes(score: Score, scores: Scores, counts: Counts, labels: Mapping[str, str]) -> None:
    """Ask whether scores that look like codes for no result, by their value labels or else their values, are codes."""
    real_scores = {cell_key(code) for code in score.real} | {exact(limit.value) for limit in scores.limits}

    def still_in_doubt(codes: list[float]) -> list[str]:
        return [exact(code) for code in codes if exact(code) not in real_scores]

    codes = still_in_doubt(labelled_codes(counts, labels))
    if codes:
        raise _codes_question(score, codes, labels, evidence="")
    codes = still_in_doubt(likely_missing_codes(counts))
    if codes:
        raise _codes_question(score, codes, labels, evidence=", unlike its other scores")


def _codes_question(score: Score, codes: list[str], labels: Mapping[str, str], evidence: str) -> Question:
    if len(codes) == 1:
        question = "Does it mean no result?"
        as_missing = f"{codes[0]} means no result"
        as_real = f"{codes[0]} is a real score"
    else:
        question = "Do they mean no result?"
        as_missing = f"{listed(codes)} mean no result"
        as_real = f"{listed(codes)} are real scores"
    codes_with_labels = [f"{code} (“{labels[code]}”)" if code in labels else code for code in codes]
    return Question(
        f"“{score.column}” holds {listed(codes_with_labels)}{evidence}. {question}",
        Answer(as_missing, missing=(*score.missing, *codes)),
        Answer(as_real, real=(*score.real, *codes)),
    )


def _cases_by_extreme_score(counts: Counts) -> dict[float, int]:
    """The dozen lowest and the dozen highest scores, lowest first, and how many cases have each."""
    places = range(len(counts.scores))
    cases_by_score = {}
    for place in {*places[:_SCORES_AT_EACH_END], *places[-_SCORES_AT_EACH_END:]}:
        events = counts.events_below[place + 1] - counts.events_below[place]
        non_events = counts.non_events_below[place + 1] - counts.non_events_below[place]
        cases_by_score[counts.score_at(place)] = int(events + non_events)
    return dict(sorted(cases_by_score.items()))


def labelled_codes(counts: Counts, labels: Mapping[str, str]) -> list[float]:
    """The scores with a value label that marks them as codes: by its words, or by a leap such as that from 4 to 9."""
    extremes = list(_cases_by_extreme_score(counts))
    codes = []
    for value in extremes:
        label = labels.get(exact(value))
        if label is None:
            continue
        if NO_RESULT_LABEL.search(cell_key(label)) or (value == extremes[-1] and _ends_with_a_leap(extremes)):
            codes.append(value)
    return codes


def _ends_with_a_leap(scores: list[float]) -> bool:
    """Whether the last step of these rising scores is over 2, and is longer than all the others together."""
    if len(scores) <= 2:
        return False
    last_step = scores[-1] - scores[-2]
    return last_step > max(2, scores[-2] - scores[0])


def likely_missing_codes(counts: Counts) -> list[float]:
    """The usual codes for no result, such as 999, -99 and 9, that do not fit in with the other scores."""
    extremes = _cases_by_extreme_score(counts)
    codes = {*_codes_out_of_range(counts, extremes), *_codes_in_piles(counts), *_codes_after_a_short_scale(extremes)}
    return sorted(codes)


def is_usual_code(value: float) -> bool:
    """Whether a number is one that people write for no result, such as 999 or -1."""
    return bool(_USUAL_CODE.fullmatch(exact(value)))


def _codes_out_of_range(counts: Counts, extremes: dict[float, int]) -> list[float]:
    """The usual codes, such as 999, 998 and -99, that the other scores do not lead up to.

    A code that is within reach of the scores, as 97 may be, is a score too, and brings 98 and 99 within reach.
    """
    codes = [value for value in extremes if is_usual_code(value)]
    scores = [value for value in extremes if value not in codes]
    if len(scores) < 2:
        return []

    lowest = scores[0]
    highest = scores[-1]
    middle = counts.score_at(len(counts.scores) // 2)
    whole_share = sum(value % 1 == 0 for value in scores) / len(scores)
    least_pile = _PILE_RATIO * max(extremes[value] for value in scores[-3:])
    for code in sorted(codes, key=abs):
        is_from_minus_one = code == -1 and lowest == 0 and highest <= 3 and whole_share == 1  # a scale of -1, 0, 1
        if code < 0 <= lowest and not is_from_minus_one:
            continue
        lower_reach = 2 * lowest - highest
        upper_reach = highest + (highest - lowest) / 2
        if whole_share > 0.5 and extremes[code] < least_pile:  # a lone whole number among others may end a long tail
            upper_reach = max(upper_reach, _end_of_a_long_tail(middle, highest))
        if lower_reach <= code <= upper_reach:
            lowest = min(lowest, code)
            highest = max(highest, code)
    return [code for code in codes if not lowest <= code <= highest]


def _end_of_a_long_tail(middle: float, highest: float) -> float:
    """How far a skewed score may go: past the highest by the factor that leads to it from the middle, or by 2."""
    factor = highest / middle if 0 < middle <= highest else 0
    return highest * max(2, factor)


def _codes_in_piles(counts: Counts) -> list[float]:
    """The commonest codes that far more cases have than any of the ten scores on either side."""
    oriented_codes = counts.sign * COMMONEST_CODES  # as `counts.scores` are
    places = np.searchsorted(counts.scores, oriented_codes).clip(max=len(counts.scores) - 1)
    occurs = counts.scores[places] == oriented_codes

    codes = []
    for place in places[occurs]:
        start = max(0, place - _NEIGHBOURS_ON_EACH_SIDE)
        stop = place + _NEIGHBOURS_ON_EACH_SIDE + 1
        cases = np.diff(counts.events_below[start : stop + 1] + counts.non_events_below[start : stop + 1])
        neighbours = cases[~np.isin(counts.scores[start:stop], oriented_codes)]
        if len(neighbours) >= _FEWEST_NEIGHBOURS and cases[place - start] >= _PILE_RATIO * neighbours.max() + 2:
            codes.append(counts.score_at(place))
    return codes


def _codes_after_a_short_scale(extremes: dict[float, int]) -> list[float]:
    """A 7, 8 or 9 after a gap, on a scale such as 1 to 5. The thin tail of a count has gaps too, but few cases."""
    values = [value for value in extremes if 0 <= value < 10 or not is_usual_code(value)]
    if not values or values[0] not in (0, 1):
        return []

    scale_length = 1
    while scale_length < len(values) and values[scale_length] == values[0] + scale_length:
        scale_length += 1
    top_of_scale = values[scale_length - 1]
    codes = values[scale_length:]
    if scale_length < 2 or codes not in _CODES_AFTER_A_SHORT_SCALE:
        return []

    skipped_values = codes[0] - top_of_scale - 1
    cases_at_top = extremes[top_of_scale]
    cases_with_codes = sum(extremes[code] for code in codes)
    cases_expected_in_gap = skipped_values * min(cases_at_top, cases_with_codes)
    if cases_at_top + cases_with_codes >= 6 and cases_expected_in_gap >= 3:
        return codes
    return []


def ask_about_alphabet(score: Score, counts: Counts, labels: Mapping[str, str]) -> None:
    """Ask for the real order of a score whose value labels are numbered from 1 by the alphabet.

    Stata's `encode` and SPSS's AUTORECODE number words so, whatever they mean.
    """
    codes = [str(code) for code in range(1, len(labels) + 1)]
    if not 2 <= len(counts.scores) <= len(labels) <= MOST_LEVELS or set(labels) != set(codes):
        return
    words = [labels[code] for code in codes]
    is_alphabetical = words in (sorted(words), sorted(words, key=cell_key))
    if not is_alphabetical or _have_an_evident_order(words):
        return
    if any(exact(value) not in codes for value in _cases_by_extreme_score(counts)):
        return

    # An order is typed with commas between its words, so words with a comma are given by their codes.
    order = codes if any("," in word for word in words) else words
    raise OrderQuestion(
        f"The words of “{score.column}” are numbered in alphabetical order: {quoted(words, MOST_LEVELS)}. "
        "Give their real order, lowest first.",
        words,
        Answer("That order is right", order=tuple(order)),
    )


def _have_an_evident_order(words: list[str]) -> bool:
    """Whether the words rise by their meaning too, as "No" and "Yes" do, or "Grade 1" and "Grade 2"."""
    if len(words) == 2 and cell_key(words[1]) in evident_events(words):
        return True
    numbers = []
    for word in words:
        number = _NUMBER_IN_LABEL.search(word)
        if not number:
            return False
        numbers.append(float(number[0]))
    return bool((np.diff(numbers) > 0).all())
