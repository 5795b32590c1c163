"""Goals, and the rules that they come to."""

from cutline import metrics as m
from cutline import words
from cutline.results import choice as results
from cutline.study import Study
from cutline.study.rules import Candidate, ScoreRule
from cutline.words import Names, counted, percent

from .assurance import assurance_notes, needs
from .blocks import Block, Grid, Note, Row, Section
from .cells import count, number
from .performance import zones_grid
from .view import view


def rule_text(counts: m.Counts, names: Names, rule: m.Rule) -> str:
    """A rule in few words."""
    negative, positive = names.calls(rule)
    end, begin = counts.cuts(rule)
    if rule.is_band:
        return f"Negative {negative}, positive {positive}"
    extreme = "Call nobody positive" if begin == len(counts.scores) else "Call everybody positive" if end == 0 else ""
    return f"{extreme} ({positive})" if extreme else f"Positive {positive}"


def _options_grid(study: Study, title: str, options: list[results.Option], mark_first: bool) -> Grid:
    """Sensitivity and specificity are over all cases, as targets count them."""
    band, rows = any(option.rule.is_band for option in options), list[Row]()
    keys = ("rule_out_sensitivity", "rule_in_specificity", "ppv", "npv")
    for option in options:
        matrix, rule = option.counts, rule_text(study.counts, study.names, option.rule)
        sizes = [
            *map(count, (matrix.tp, matrix.fn, matrix.fp)),
            *[count(matrix.equivocal, option.shares["equivocal"])] * band,
        ]
        cells = [*sizes, *(number(option.shares[key]) for key in keys)]
        candidate = Candidate(ScoreRule.on(study.score, option.rule), option.goal)
        rows.append(Row([option.name, rule, *cells], candidate, mark_first and not rows))
    at = words.at_stated(study.analysis.prevalence, short=True)
    shares = [*(map(words.label, keys[:2]) if band else ("Sensitivity", "Specificity")), f"PPV{at}", f"NPV{at}"]
    equivocal = ["Equivocal" + f" ({at.strip()})" * bool(at)] * band
    return Grid(title, ["Goal", "Rule", "Found", "Missed", "False alarms", *equivocal, *shares], rows, text_columns=2)


def _verdict(study: Study, found: results.Choice) -> list[Note]:
    counts, at = study.counts, words.at_stated(study.analysis.prevalence)
    reached = "; ".join(
        f"{each.label if found.rule.is_band or each.term.moves_with_prevalence else each.term.target.capitalize()} "
        f"{words.with_interval(each.found)}{at * each.term.moves_with_prevalence}"
        for each in found.targets
        if each.term.target in m.TARGETS
    )
    rule = f"{study.names.rule(found.rule)}."
    if counts.cuts(found.rule)[0] == len(counts.scores):
        rule = f"Call nobody positive. ({rule})"
    lead = f"{rule} {reached}{'.' * bool(reached)}"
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


def _alike(names: Names, found: results.Choice) -> Note:
    ranges = []
    for edges in found.alike[:: -1 if names.lower_is_event else 1]:
        low, high = (edge if edge is None else names.value(m.tidy_score(edge)) for edge in edges)
        between = f"at {low}" if low == high else f"between {low} and {high}"
        ranges.append(f"below {high}" if low is None else f"above {low}" if high is None else between)
    return Note(
        f"Any {'edges' if len(ranges) > 1 else 'cutoff'} {', and '.join(ranges)} would split these cases alike."
    )


@view("Goal", "Which rule meets the goal in these cases?", results.choice, key="choice")
def choice(study: Study, found: results.Choice) -> list[Block]:
    at, first = words.at_stated(study.analysis.prevalence), found.options[0]
    title = found.goal + f",{at}" * bool(at and m.Goal.parse(first.goal).moves_with_prevalence)
    blocks: list[Block] = [
        *_verdict(study, found),
        _options_grid(study, title, found.options, found.status in ("met", "crossed")),
        *assurance_notes(study.counts, found),
    ]
    if found.rule.is_band:
        among = [words.maybe(first.shares[key]) for key in ("sensitivity", "specificity", "accuracy")]
        answered = counted(first.counts.total() - first.counts.equivocal, "case")
        text = (
            "The figures above count all cases. Under the first rule, among the {} with an answer, sensitivity is {}, "
        )
        blocks.append(Note((text + "specificity {} and accuracy {}{}.").format(answered, *among, at)))
    own = f", at the sample's own prevalence of {percent(study.counts.prevalence)}" * bool(at)
    return [
        *blocks,
        zones_grid(None, found.measures, found.rule.is_band, f"What each call means{own}"),
        _alike(study.names, found),
    ]


def side_by_side(study: Study, goals: tuple[str, ...]) -> Section:
    title = "Candidates side by side" + words.at_stated(study.analysis.prevalence)
    note = Note("Each statistical optimum hides a weighting of misses against false alarms. A clinical goal states it.")
    return Section("Candidates", "", [_options_grid(study, title, results.candidates(study, goals), False), note])
