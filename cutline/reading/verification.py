"""Partial verification: who had the reference standard depended on a score."""

import re
from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.words import counted, percent

from .cases import Cases
from .categories import Categories, categories
from .cells import key
from .outcomes import Outcomes
from .quantities import holds_numbers, read_quantity
from .questions import Answer, Question
from .roster import Roster

# An outcome that is left out may be another diagnosis. These stand for none at all.
_NO_OUTCOME = re.compile(
    r"-\d+|[789]+|nd|\?+|\b(not?|never|without|un\w+ed|unk\w*|pending|await\w*|refus\w*|declin\w*|missing|lost)\b.*"
)
_IGNORE = Answer("Use only those with an outcome, with no verdict in validation", unverified="ignore")


def lacking_outcome(values: Categories, outcomes: Outcomes) -> m.Flags:
    """The rows whose outcome is blank, or is left out and says that it is unknown, as "not biopsied" does."""
    unknown = [name for name in outcomes.assigned.leave_out if _NO_OUTCOME.fullmatch(key(name))]
    return outcomes.missing | values.rows_with(unknown)


def depends_on_score(sample: m.Sample, scores: m.Floats, kept: m.Flags, unverified: m.Flags) -> bool:
    """Whether the unverified rows differ in their score from the rows that are `kept`, beyond chance."""
    if not unverified.any():
        return False
    rows = kept | unverified
    return m.verification_evidence(sample.take(rows), scores[rows], kept[rows]) >= 1


def question(cases: Cases, is_derived: bool) -> Question:
    """Asks whether to correct for the cases' unverified rows."""
    assert cases.unverified_rows is not None
    column = cases.score.column
    rows = cases.used | cases.unverified_rows
    sizes = cases.sample.cases[rows]
    verified = cases.used[rows]
    scores = cases.scores.values[rows]
    strata = _strata(column, scores, verified, sizes)
    shares = np.bincount(strata, sizes * verified) / np.bincount(strata, sizes)
    lacking = counted(int(sizes[~verified].sum()), "case has", "cases have")
    extent = ""
    if len(shares) > 1:
        most, least = ("highest", "lowest") if strata[scores.argmax()] else ("lowest", "highest")
        extent = (
            f": {percent(shares[-1], 0)} of the {most} results have one, and {percent(shares[0], 0)} of the {least}"
        )
    settings = {"unverified": "correct"}
    if not is_derived:
        settings["verified_by"] = column
    return Question(
        f"{lacking} no outcome, and that depends on “{column}”{extent}. This happens when the result decides who gets "
        "the reference standard, and leaving those cases out distorts sensitivity and specificity. Correct for it?",
        Answer("Yes: let those with an outcome stand for the others", **settings),
        _IGNORE,
    )


def corrected(
    sample: m.Sample, roster: Roster, score: str, scores: m.Floats, rows: m.Flags, unverified: m.Flags
) -> m.Sample:
    """The sample with strata in which the verified among these rows stand for the unverified."""
    table = roster.table
    column = table.find(roster.selection.verified_by or score)
    verified = ~unverified[rows]
    sizes = sample.cases[rows]
    if column == score:
        deciding = scores[rows]
    elif holds_numbers(table, column):
        deciding = read_quantity(table, column, roster.conventions).values[rows]
    else:  # words rank by how often they were verified
        codes = categories(table, column).codes[rows]
        deciding = (np.bincount(codes, sizes * verified) / np.maximum(np.bincount(codes, sizes), 1))[codes]
    strata = np.zeros(table.rows, np.int64)
    strata[rows] = _strata(column, deciding, verified, sizes)
    return replace(sample, verification=m.Strata(strata, ~unverified))


def _beyond_correction(column: str, never: m.Flags) -> Question:
    return Question(
        f"Nobody with the results at one end of “{column}” has an outcome "
        f"({counted(int(never.sum()), 'row')}). So sensitivity and specificity cannot be known, and no correction can "
        "help. Figures from the other rows describe only the patients who had the reference standard.",
        _IGNORE,
    )


def _strata(column: str, scores: m.Floats, verified: m.Flags, cases: m.Ints) -> m.Ints:
    """Each row's range of the score that decided who was verified. Rows that lack that score have one of their own."""
    strata = np.zeros(len(scores), np.int64)
    scored = ~np.isnan(scores)
    if not verified[scored].any():
        return strata
    given = scores[scored], verified[scored], cases[scored]
    never = m.never_verified(*given)
    if never.any():
        raise _beyond_correction(column, never)
    strata[scored] = m.verification_strata(*given)
    strata[~scored] = strata.max() + 1
    return strata
