"""Goals, and the rules that they come to."""

from collections.abc import Iterator
from itertools import dropwhile

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.study_figures import default_bins
from cutline.analyses.performance.performance_views import zones_grid
from cutline.document.blocks import Block, Chart, Grid, Note, Row, Section
from cutline.document.chart_style import MUTED
from cutline.document.live_cells import rule_marks
from cutline.document.table_cells import count, number
from cutline.document.view import view
from cutline.study import Study
from cutline.study.rules import Candidate, ScoreRule
from cutline.words import Names, counted, percent

from . import goal_numbers as results
from .assurance import assurance_notes, needs
from .candidate_figures import Offer, against_cutoff, candidates

_SHORT_NAMES = {"youden": "Youden's index", "closest-corner": "Nearest the corner", "g-mean": "G-mean", "f1": "F1"}


def rule_text(counts: m.Counts, names: Names, rule: m.Thresholds) -> str:
    """A rule in few words."""
    negative, positive = names.calls(rule)
    end, begin = counts.cuts(rule)
    if rule.has_middle:
        return f"Negative {negative}, positive {positive}"
    extreme = "Call nobody positive" if begin == len(counts.scores) else "Call everybody positive" if end == 0 else ""
    return f"{extreme} ({positive})" if extreme else f"Positive {positive}"


def _candidate(study: Study, option: results.Option) -> Candidate:
    return Candidate(ScoreRule.on(study.score, option.rule), option.goal)


def in_new_patients(study: Study, found: results.GoalResult) -> Iterator[Note]:
    """The rule was chosen on these cases, so it looks better here than it will prove."""
    if expected := found.in_new_patients:
        pairs = (
            f"{words.label(key).replace('Rule-out s', 'S').replace('Rule-in s', 'S')} {words.maybe(share)} "
            f"({words.maybe(found.options[0].shares[key])} here)"
            for key, share in list(expected.items())[:4]
        )
        yield Note(f"Expect in new patients{words.at_stated(study.analysis.prevalence)}: {', '.join(pairs)}.")


def _options_grid(study: Study, title: str, options: list[results.Option], mark_first: bool) -> Grid:
    """Sensitivity and specificity are over all cases, as targets count them."""
    band, rows = any(option.rule.has_middle for option in options), list[Row]()
    keys = ("rule_out_sensitivity", "rule_in_specificity", "ppv", "npv")
    for option in options:
        matrix, rule = option.counts, rule_text(study.counts, study.names, option.rule)
        sizes = [
            *map(count, (matrix.tp, matrix.fn, matrix.fp)),
            *[count(matrix.equivocal, option.shares["equivocal"])] * band,
        ]
        cells = [*sizes, *(number(option.shares[key]) for key in keys)]
        candidate = _candidate(study, option)
        rows.append(Row([option.name, rule, *cells], candidate, mark_first and not rows))
    at = words.at_stated(study.analysis.prevalence, short=True)
    shares = [*(map(words.label, keys[:2]) if band else ("Sensitivity", "Specificity")), f"PPV{at}", f"NPV{at}"]
    equivocal = ["Equivocal" + f" ({at.strip()})" * bool(at)] * band
    header = ["Goal", "Rule", "Found", "Missed", "False alarms", *equivocal, *shares]
    return Grid(title + study.cases.weighted_suffix, header, rows, text_columns=2)


def verdict(study: Study, found: results.GoalResult) -> list[Note]:
    counts, at = study.counts, words.at_stated(study.analysis.prevalence)
    reached = "; ".join(
        f"{each.label if found.rule.has_middle or each.term.moves_with_prevalence else each.term.target.capitalize()} "
        f"{words.with_interval(each.found)}{at * each.term.moves_with_prevalence}"
        for each in found.targets
        if each.term.target in m.TARGETS
    )
    rule = f"{study.names.rule(found.rule)}."
    if counts.cuts(found.rule)[0] == len(counts.scores):
        rule = f"Call nobody positive. ({rule})"
    lead = f"For this goal: {rule} {reached}{'.' * bool(reached)}"
    notes = [
        Note(
            "No rule meets both targets and the cap. Choose what to give up." if found.status == "conflict" else lead,
            "lead",
        )
    ]
    caution = {
        "unmet": "No rule meets this goal in these data. This is the nearest.",
        "too few": f"{needs(counts, found.needed)} This rule makes no error on that side here, but carries no "
        "assurance.",
        "conflict": "The targets and the cap conflict: the narrowest band that meets both targets leaves "
        f"{words.maybe(found.options[0].shares['equivocal'])} equivocal{at}. The next rules keep the cap and give way "
        "on a target.",
    }
    if found.status in caution:
        notes.insert(0, Note(caution[found.status], "caution"))
    if found.status == "crossed":
        notes.append(Note("One cutoff meets both targets, so no band is needed."))
    if found.ties > 1:
        shown = f" The first {len(found.others) + 1} are shown." * (found.ties != len(found.others) + 1)
        notes.append(
            Note(f"{found.ties:,} cutoffs tie. None is better by this goal, and their average may be worse.{shown}")
        )
    return notes


def _alike(names: Names, found: results.GoalResult) -> Note:
    ranges = []
    for edges in found.alike[:: -1 if names.lower_is_event else 1]:
        low, high = (edge if edge is None else names.value(m.tidy_score(edge)) for edge in edges)
        between = f"at {low}" if low == high else f"between {low} and {high}"
        ranges.append(f"below {high}" if low is None else f"above {low}" if high is None else between)
    return Note(
        f"Any {'edges' if len(ranges) > 1 else 'cutoff'} {', and '.join(ranges)} would split these cases alike."
    )


def _needs_goal(study: Study) -> str:
    if study.standing.goal and not study.rule.columns:
        return ""
    return "This is for a cutoff or a band that was chosen for a goal."


@view(
    "goal",
    "Goal",
    "Which rule meets the goal in these cases?",
    results.choice,
    key="choice",
    outputs=("evaluate",),
    is_headline=True,
    of_development=False,
    needs=_needs_goal,
)
def goal_view(study: Study, found: results.GoalResult) -> list[Block]:
    at, first = words.at_stated(study.analysis.prevalence), found.options[0]
    title = found.goal + f",{at}" * bool(at and m.Goal.parse(first.goal).moves_with_prevalence)
    blocks: list[Block] = [
        *verdict(study, found),
        *in_new_patients(study, found),
        _options_grid(study, title, found.options, found.status in ("met", "crossed")),
        *assurance_notes(study.counts, found),
    ]
    if found.rule.has_middle:
        among = [words.maybe(first.shares[key]) for key in ("sensitivity", "specificity", "accuracy")]
        answered = counted(round(first.counts.total() - first.counts.equivocal), "case") + study.cases.weighted_suffix
        text = (
            "The figures above count all cases. Under the first rule, among the {} with an answer, sensitivity is {}, "
        )
        blocks.append(Note((text + "specificity {} and accuracy {}{}.").format(answered, *among, at)))
    own = f", at the sample's own prevalence of {percent(study.counts.prevalence)}" * bool(at)
    return [
        *blocks,
        zones_grid(
            None, found.measures, found.rule.has_middle, study.cases.weighted_suffix, f"What each call means{own}"
        ),
        _alike(study.names, found),
    ]


def with_candidates(study: Study, goals: tuple[str, ...], on_screen: Study) -> Section:
    """What follows the `verdict`, under a picture of the candidates in which the rule `on_screen` is marked."""
    own, bins, names, prevalence = (
        goal_view.of(study).options,
        default_bins(study, study.counts),
        study.names,
        study.analysis.prevalence,
    )
    others = [option for option in results.candidates(study, goals) if option.goal != own[0].goal]

    def offer(option: results.Option) -> Offer:
        counts, action = option.counts, _candidate(study, option).as_json()
        hover = f"{names.rule(option.rule)}: {words.whole(counts.fn)} missed, {words.whole(counts.fp)} false alarms"
        return Offer(
            _SHORT_NAMES.get(option.goal, option.name) if option in others else option.name,
            hover,
            option.rule,
            action,
            option in own,
        )

    marks, offers, at = [rule_marks(on_screen, MUTED)], list(map(offer, own + others)), words.at_stated(prevalence)
    pictures = [
        Chart("Candidates: click one to use it", lambda: candidates(bins, names, offers), 310, marks),
        Chart(f"What each cutoff gives{at}", lambda: against_cutoff(study.counts, bins, names, prevalence), 310, marks),
    ]
    blocks: list[Block] = [pictures, *dropwhile(lambda block: isinstance(block, Note), goal_view(study).blocks)]
    note = Note("Each statistical optimum hides a weighting of misses against false alarms. A clinical goal states it.")
    return Section(
        "Goal", "", [*blocks, _options_grid(study, f"Candidates side by side{at}", others, False), note], on_screen
    )
