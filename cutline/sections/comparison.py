"""Several scores on the same cases."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.results import comparison as results
from cutline.results.performance import Sizes
from cutline.study import Study
from cutline.study.rules import Candidate, ScoreRule
from cutline.words import counted, three

from .accounting import rows_grid
from .blocks import Block, Chart, Grid, Note, Row
from .cautions import direction_caution, limit_notes, reading_cautions
from .cells import Number, count, number, with_interval
from .choice import rule_text
from .figures.of_study import compared_curves
from .view import view


def pairing(sizes: Sizes) -> str:
    lost = f"{sizes.lost_to_pairing:,} lost to pairing, for lack of one" if sizes.lost_to_pairing else "none was lost"
    return f"{counted(sizes.used, 'case has', 'cases have')} every score; {lost}."


def cautions(study: Study) -> list[Note]:
    """For every compared score, what the Data page would say of the current one."""
    notes = []
    for one in map(study.on_score, study.analysis.compared):
        notes += study.recall(reading_cautions, one.cases) + limit_notes(one.cases, one.rule)
        if one.standing.goal and one.choice(one.standing.goal).status not in ("met", "crossed"):
            goal = m.Goal.parse(one.standing.goal).words
            notes.append(Note(f"The rule for {one.score.column} falls short of its goal: {goal}.", "caution"))
        if note := direction_caution(one):
            notes.append(note)
    return [note for note in dict.fromkeys(notes) if note.tone == "caution"]


def alarms_sentence(found: results.Comparison) -> str:
    matched = sorted(
        ((column, each.at_same_sensitivity) for column, each in found.scores.items()),
        key=lambda pair: pair[1].counts.fp,
    )
    (best, first), *rest = matched
    others = words.listed(f"{column} raises {each.counts.fp:,}" for column, each in rest)
    return (
        f"To find at least {words.as_typed(first.target)}% of the {found.cases.events:,} events, {best} raises "
        f"{counted(first.counts.fp, 'false alarm')}; {others}."
    )


def _methods(study: Study) -> Iterator[str]:
    compared = study.analysis.compared
    holm = ", with Holm's adjustment" * (len(compared) > 2)
    yield f"{words.quoted(compared)} were compared in the cases that had them all, by paired DeLong tests{holm}."


_PLACING = {
    "part": "comparison",
    "needs": lambda study: "" if len(study.analysis.compared) > 1 else "Pick two or more scores on Compare.",
}


@view(
    "False alarms",
    "At the same sensitivity, how many false alarms does each score raise?",
    results.comparison,
    page="compare",
    settings=("same_sensitivity",),
    **_PLACING,
)
def false_alarms(study: Study, found: results.Comparison) -> list[Block]:
    rows = []
    for (column, score), counts in zip(found.scores.items(), study.paired()[1].counts, strict=True):
        at, names = score.at_same_sensitivity, study.cases_of(column).names
        sizes = [count(at.counts.tp), count(at.counts.fp), number(at.false_alarms_per_event, words.tenths)]
        cells = [*sizes, with_interval(at.sensitivity), with_interval(at.ppv)]
        candidate = Candidate(ScoreRule.on(study.analysis.score(column), at.rule), f"sensitivity={at.target!r}")
        rows.append(Row([column, rule_text(counts, names, at.rule), *cells], candidate))
    header = ["Score", "Rule", "Found", "False alarms", "False alarms per event found", "Sensitivity", "PPV"]
    return [Note(alarms_sentence(found), "lead"), Grid("At the same sensitivity", header, rows, 2)]


@view(
    "Areas and tests",
    "Does one score rank the cases better than another, beyond chance?",
    results.comparison,
    page="compare",
    settings=("max_fpr", "bootstrap"),
    methods=_methods,
    **_PLACING,
)
def areas(study: Study, found: results.Comparison) -> list[Block]:
    names = ["ROC area (AUC)", "Average precision", f"Partial AUC to {words.as_typed(found.max_fpr)}% false positives"]
    each = [
        Row([column, *(with_interval(score.curve[key], three) for key in ("auc", "average_precision", "partial_auc"))])
        for column, score in found.scores.items()
    ]
    several = len(found.comparisons) > 1
    between = [
        Row(
            [
                f"{pair.first} − {pair.second}",
                with_interval(pair.auc_difference, three),
                Number(pair.auc_difference_delong, three, "interval"),
                *(number(p, words.p_value) for p in (pair.p, pair.p_holm)[: 1 + several]),
                *(
                    with_interval(gap, three)
                    for gap in (pair.average_precision_difference, pair.partial_auc_difference)
                ),
            ]
        )
        for pair in found.comparisons
    ]
    tests = ["DeLong's plain interval", "p (DeLong)", *["p (Holm)"] * several]
    note = (
        f"{pairing(found.cases)} Chance is 0.5 for the ROC area and {three(found.cases.prevalence)} for average "
        "precision. The partial AUC is the mean sensitivity over its range."
    )
    return [
        *cautions(study),
        Grid("Areas, with 95% intervals", ["Score", *names], each),
        Grid("Paired differences", ["Pair", names[0], *tests, *names[1:]], between),
        Note(note + " The intervals are not adjusted for several comparisons; Holm's p is." * several),
    ]


@view("Curves", "Where does each score do better?", results.comparison, **_PLACING)
def curves(study: Study, _: results.Comparison) -> list[Block]:
    return [
        [
            Chart("ROC", lambda: compared_curves(study, False)),
            Chart("Precision-recall", lambda: compared_curves(study, True)),
        ]
    ]


@view("Rules", "What does each score's own rule do?", results.comparison, **_PLACING)
def at_their_rules(_: Study, found: results.Comparison) -> list[Block]:
    rows = [
        Row([each.rule.text, each.rule.origin, *map(count, (at.tp, at.fn, at.fp, at.equivocal))])
        for each in found.scores.values()
        for at in [each.counts]
    ]
    return [
        Grid("Each score at its own rule", ["Rule", "Origin", "Found", "Missed", "False alarms", "No answer"], rows, 2)
    ]


@view("Rows by score", "Which rows does each score lack?", results.comparison, **_PLACING)
def rows_by_score(study: Study, found: results.Comparison) -> list[Block]:
    grids = [
        rows_grid(study.cases_of(column), each.rows, f"Rows for {column}") for column, each in found.scores.items()
    ]
    return [Note(pairing(found.cases), "lead"), *grids]
