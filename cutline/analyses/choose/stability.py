"""Whether another sample would have given the same rule, and how the rule would do in new patients."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.markers.ranking_numbers import repicking_bootstrap, rule_bootstrap
from cutline.analyses.markers.ranking_views import repicking_note
from cutline.document import citations
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.citations import Sentence
from cutline.document.table_cells import count, number
from cutline.document.view import view
from cutline.study import Study
from cutline.words import Heading, counted

from .edge_spreads import edges_grid, is_few, named_edges, spread_chart, spread_sentence

_OFTEN_UNMET = 1 / 20  # of the resamples


@dataclass(frozen=True, eq=False)
class Stability(m.RuleBootstrap):
    """The bootstrap of a study's rule. `low` and `high` are its outer `edges`, unless each group has its own.

    For a marker picked from the ranking, the `shares` and the `auc` repeat that too; the edges are the marker's own.
    """

    low: m.Estimate | None
    high: m.Estimate | None
    resamples: int
    seed: int
    auc: m.Optimism | None = None
    same_marker: float | None = None


def stability(study: Study) -> Stability:
    """The study's rule, set again in each resample: for its goal or, if it has none, at its present sensitivity."""
    rule = study.rule
    resampled = rule_bootstrap(study)
    result = Stability(
        **vars(resampled),
        low=None if rule.by_group else resampled.edges[0].edge,
        high=None if rule.by_group else resampled.edges[-1].edge,
        resamples=study.analysis.bootstrap.resamples,
        seed=study.analysis.bootstrap.seed,
    )
    # Another marker can be given the goal only where the rule reads nothing but its score.
    picked = repicking_bootstrap(study, "" if rule.columns else study.standing.goal)
    if not picked:
        return result
    return replace(result, shares=picked.shares or result.shares, auc=picked.auc, same_marker=picked.same)


def _rule_for_goal(study: Study) -> m.Refitted:
    """What the goal comes to in all the cases. The study's rule differs if it was rounded, tied or chosen elsewhere."""
    goal = m.Goal.parse(study.standing.goal)
    return study.cached(m.refit, study.counts, study.rule, goal, study.cases.risk_scale, study.analysis.prevalence)


def is_goals_own(study: Study) -> bool:
    """Whether the study's rule makes the very calls that its goal comes to in these cases."""
    return study.counts.matrix(_rule_for_goal(study).rule) == study.matrix


def _cautions(study: Study, result: Stability) -> Iterator[Note]:
    if study.standing.kind == "prespecified" and not study.standing.picking:
        yield Note(
            "This rule was fixed beforehand, so its own figures are not optimistic. What follows is for a rule like it "
            "that is set on these cases.",
            "caution",
        )
    if study.standing.goal and not _rule_for_goal(study).is_met:
        yield Note("No rule meets this whole goal. What follows is for the nearest.", "caution")
    if result.unmet / result.resamples >= _OFTEN_UNMET:
        yield Note(f"In {result.unmet:,} of {result.resamples:,} resamples, no rule met the whole goal.", "caution")


def _what_is_repeated(study: Study) -> Note:
    """How each resample sets the rule again."""
    second_test = ""
    if study.rule.then:
        second_test = f" The cutoff of {study.name_of(study.rule.then.test.column)} stays as it is."
    if not study.standing.goal:
        events = "its group's events" if study.rule.by_group else "the events"
        cutoffs = "the cutoff" if len(study.rule.first.parts) == 1 and not study.rule.first.has_middle else "each edge"
        same_share = study.vocabulary.phrases.same_share.format(events=events)
        alarms = study.vocabulary.terms.cell_words["fp"].many
        return Note(
            f"This rule was not chosen for a goal. So each resample moves {cutoffs} on {study.names.score} until it "
            f"{same_share}, with the fewest {alarms}.{second_test}"
        )
    text = f"Each resample meets the goal afresh: {study.vocabulary.goal_words(study.standing.goal)}.{second_test}"
    if is_goals_own(study):
        return Note(text)
    chosen = study.names.rule(_rule_for_goal(study).rule)
    return Note(
        f"{text} The figures are for the goal's own rule, not for the current one. That is: {chosen}.", "caution"
    )


def _optimism_grid(study: Study, result: Stability) -> Grid:
    """Each share in these cases, in the resamples, in the cases that those left out, and as it is expected."""
    has_undefined = any(optimism.undefined for optimism in (*result.shares.values(), result.auc) if optimism)

    def row(label: str, optimism: m.Optimism, style: Callable[[float], str]) -> Row:
        cell = partial(number, style=style)
        values = [cell(optimism.apparent), cell(optimism.in_bag), cell(optimism.out_of_bag), cell(optimism.expected)]
        if has_undefined:
            values.append(count(optimism.undefined))
        return Row([label, *values])

    keys = study.vocabulary.offered(result.shares)
    rows = [row(study.vocabulary.heading(key), result.shares[key], words.style(key)) for key in keys]
    if result.auc:
        rows.append(row("ROC area", result.auc, words.three))
    header = [
        "Measure",
        Heading("In these cases", "The apparent performance"),
        Heading("Mean in the resamples", "Each resample's own choice, judged in that resample"),
        Heading("Mean out of bag", "Each resample's own choice, judged in the cases that it left out"),
        Heading("Expected in new patients", "The figure in these cases, less the optimism that those two show"),
    ]
    if has_undefined:
        header.append(Heading("Resamples with no value", "The measure was undefined in the cases that they left out"))
    return Grid("Here, and in new patients" + words.at_stated(study.analysis.prevalence), header, rows)


def _resamples_note(study: Study, result: Stability) -> Note:
    sentences = [
        f"This rests on {result.resamples:,} resamples of these cases (seed {result.seed}). Each resample's rule is "
        "also judged on the cases that it left out. How much worse it does there shows how optimistic these cases are."
    ]
    if result.one_class:
        where = ", in all or in a group," if study.rule.by_group else ""
        sentences.append(f"{counted(result.one_class, 'resample')} had only one class{where} and gave no rule.")
    if result.unmet:
        sentences.append(f"In {result.unmet:,}, the goal could not be met, so the nearest rule was used.")
    return Note(" ".join(sentences))


def _methods(study: Study) -> list[Sentence]:
    how = "chosen again" if study.standing.goal else f"set again at the same {study.vocabulary.noun('sensitivity')}"
    return [
        f"To allow for optimism, the rule was {how} in each bootstrap resample, and judged out of bag.",
        (
            "Each proportion was then reduced by 0.632 of its mean fall from the resamples to the cases that they left "
            "out. This adapts Efron's estimator",
            citations.EFRON,
            ", which takes that fall from the whole sample instead.",
        ),
    ]


@view(
    "stability",
    "Stability",
    "Would another sample have given the same rule?",
    stability,
    key="stability",
    part="stability",
    on_request=True,
    always_resamples=True,
    is_slow=True,
    settings=("bootstrap",),
    methods=_methods,
    sides="development",
)
def stability_view(study: Study, result: Stability) -> list[Block]:
    """How far each edge moves between resamples, and each share's optimism."""
    edges = named_edges(study, result.edges)
    chart = spread_chart(edges, study.names)
    optimism = _optimism_grid(study, result)
    blocks: list[Block] = [
        *_cautions(study, result),
        Note(spread_sentence(edges, study.names), "lead"),
        _what_is_repeated(study),
    ]
    if is_few(edges):
        blocks.append([chart, optimism])
    else:
        blocks += [[chart, edges_grid(edges, study.names)], optimism]
    if result.auc:
        blocks.append(repicking_note(study, result.same_marker or 0))
    return [*blocks, _resamples_note(study, result)]
