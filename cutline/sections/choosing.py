"""Goals, and the rules that they come to."""

from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.study import Study
from cutline.study.analysis import Entry
from cutline.words import Names, counted, percent

from .assurance import assured, needs
from .blocks import Block, Grid, Note, Row, Section
from .performance import zones_grid

CLASSIC_GOALS = ("youden", "closest-corner", "g-mean", "f1", "equal-sens-spec", "equal-precision-recall")
_SHORT_OF = {"unmet": " (not met; the nearest)", "too few": " (too few cases)", "conflict": " (over the cap)"}


def rule_text(counts: m.Counts, names: Names, rule: m.Rule) -> str:
    """A rule in few words."""
    negative, positive = names.calls(rule)
    end, begin = counts.cuts(rule)
    if rule.is_band:
        return f"Negative {negative}, positive {positive}"
    extreme = "Call nobody positive" if begin == len(counts.scores) else "Call everybody positive" if end == 0 else ""
    return f"{extreme} ({positive})" if extreme else f"Positive {positive}"


def _share(study: Study, key: str, matrix: m.Matrix) -> float | None:
    measure = m.MEASURES[key]
    assert isinstance(measure, m.Share)
    return m.share_at(matrix, measure.part, measure.whole, study.analysis.prevalence)


def _unanswered(study: Study, matrix: m.Matrix) -> str:
    cells = ("equivocal_events", "equivocal_non_events")
    return words.maybe(m.share_at(matrix, cells, m.EVENTS + m.NON_EVENTS, study.analysis.prevalence))


def rules_grid(study: Study, title: str, candidates: list[tuple[str, Entry]], mark_first: bool) -> Grid:
    """Rules side by side. Sensitivity and specificity are over all cases, as targets count them.
    Counts are the sample's, and shares are at the stated prevalence.
    """
    rules = [entry.stated.rule for _, entry in candidates if entry.stated]
    band = any(rule.is_band for rule in rules)
    keys = ("rule_out_sensitivity", "rule_in_specificity", "ppv", "npv")
    rows: list[Row] = []
    for (name, entry), rule in zip(candidates, rules, strict=True):
        matrix = study.counts.matrix(rule)
        cells = [name, rule_text(study.counts, study.names, rule), f"{matrix.tp:,}", f"{matrix.fn:,}", f"{matrix.fp:,}"]
        cells += [f"{matrix.equivocal:,} ({_unanswered(study, matrix)})"] * band
        rows.append(
            Row(cells + [words.maybe(_share(study, key, matrix)) for key in keys], entry, mark_first and not rows)
        )
    at = words.at_stated(study.analysis.prevalence, short=True)
    shares = [*(map(words.label, keys[:2]) if band else ("Sensitivity", "Specificity")), f"PPV{at}", f"NPV{at}"]
    header = [
        "Goal",
        "Rule",
        "Found",
        "Missed",
        "False alarms",
        *["Equivocal" + f" ({at.strip()})" * bool(at)] * band,
        *shares,
    ]
    return Grid(title, header, rows, text_columns=2)


def _verdict(study: Study, choice: m.Choice) -> list[Note]:
    counts, matrix = study.counts, study.counts.matrix(choice.rule)
    prevalence = study.analysis.prevalence
    reached = "; ".join(
        f"{each.label if choice.rule.is_band or each.term.moves_with_prevalence else each.term.target.capitalize()} "
        f"{words.with_interval(each.found)}{words.at_stated(prevalence) * each.term.moves_with_prevalence}"
        for each in choice.goal.verdicts(matrix, prevalence)
        if each.term.target in m.TARGETS
    )
    rule = f"{study.names.rule(choice.rule)}."
    if counts.cuts(choice.rule)[0] == len(counts.scores):
        rule = f"Call nobody positive. ({rule})"
    notes = [Note(f"{rule} {reached}{'.' if reached else ''}", "lead")]
    caution = {
        "unmet": "No rule meets this goal in these data. This is the nearest.",
        "too few": f"{needs(counts, choice)} This rule makes no error on that side here, but carries no assurance.",
        "conflict": "The targets and the cap conflict: the narrowest band that meets both targets leaves "
        f"{_unanswered(study, matrix)} equivocal{words.at_stated(prevalence)}. The next rules keep the cap and give "
        "way on a target.",
    }
    if choice.status == "conflict":
        notes = [Note("No rule meets both targets and the cap. Choose what to give up.", "lead")]
    if choice.status in caution:
        notes.insert(0, Note(caution[choice.status], "caution"))
    if choice.status == "crossed":
        notes.append(Note("One cutoff meets both targets, so no band is needed."))
    if choice.ties > 1:
        shown = "" if choice.ties == len(choice.others) + 1 else f" The first {len(choice.others) + 1} are shown."
        notes.append(
            Note(f"{choice.ties:,} cutoffs tie. None is better by this goal, and their average may be worse.{shown}")
        )
    return notes


def _alike(study: Study, rule: m.Rule) -> Note:
    ranges = []
    for cut in sorted(set(study.counts.cuts(rule)), reverse=study.score.lower_is_event):
        low, high = (
            edge if edge is None else study.names.value(m.tidy_score(edge)) for edge in m.alike_range(study.counts, cut)
        )
        between = f"at {low}" if low == high else f"between {low} and {high}"
        ranges.append(f"below {high}" if low is None else f"above {low}" if high is None else between)
    return Note(
        f"Any {'edges' if len(ranges) > 1 else 'cutoff'} {', and '.join(ranges)} would split these cases alike."
    )


def _trade(study: Study, goal: m.Goal, rule: m.Rule) -> str:
    """What a rule that is narrowed to the cap still meets."""
    verdicts = goal.verdicts(study.counts.matrix(rule), study.analysis.prevalence)
    kept = [each.term.role for each in verdicts if each.found.value is not None and each.status != "missed"]
    side = next((role for role in kept if role != "equivocal"), None)
    return f"Keeps the cap and the rule-{side} target" if side else "Keeps the cap, short of both targets"


def chosen(study: Study, goal: str) -> Section:
    choice = study.choice(goal)
    first = {"unmet": "Nearest", "too few": "Nearest", "conflict": "Both targets, over the cap"}.get(
        choice.status, "Meets the goal here"
    )
    candidates = [(first, study.entry_for(choice, goal))]
    for rule in dict.fromkeys(choice.others):
        name = _trade(study, choice.goal, rule) if choice.status == "conflict" else "Ties with it"
        candidates.append((name, study.entry_for(choice, goal, rule)))
    safer, notes = assured(study, choice)
    at = words.at_stated(study.analysis.prevalence)
    title = choice.goal.words + f",{at}" * bool(at and choice.goal.moves_with_prevalence)
    blocks: list[Block] = [
        *_verdict(study, choice),
        rules_grid(study, title, candidates + safer, choice.status in ("met", "crossed")),
        *notes,
    ]
    matrix = study.counts.matrix(choice.rule)
    if choice.rule.is_band:
        among = [words.maybe(_share(study, key, matrix)) for key in ("sensitivity", "specificity", "accuracy")]
        blocks.append(
            Note(
                "The figures above count all cases. Under the first rule, among the "
                f"{counted(matrix.total() - matrix.equivocal, 'case')} with an "
                "answer, sensitivity is {}, specificity {} and accuracy {}{}.".format(*among, at)
            )
        )
    zones = zones_grid(matrix, choice.rule.is_band)
    if at:
        zones = replace(
            zones, title=f"{zones.title}, at the sample's own prevalence of {percent(study.counts.prevalence)}"
        )
    blocks += [zones, _alike(study, choice.rule)]
    return Section("Goal", "Which rule meets the goal in these cases?", blocks)


def side_by_side(study: Study, goals: tuple[str, ...]) -> Section:
    """These goals, then the statistical optima. Up to three ties are listed for each."""
    candidates = []
    every = list(dict.fromkeys(goals + CLASSIC_GOALS + ("prevalence",) * bool(study.cases.risk_scale)))
    for done, goal in enumerate(every):
        m.report_progress(done / len(every), "Searching every cutoff")
        choice = study.choice(goal)
        remark = f" ({choice.ties:,} tie)" if choice.ties > 1 else _SHORT_OF.get(choice.status, "")
        rules = (choice.rule, *choice.others[: min(choice.ties, 3) - 1])
        candidates += [(choice.goal.words + remark, study.entry_for(choice, goal, rule)) for rule in rules]
    title = "Candidates side by side" + words.at_stated(study.analysis.prevalence)
    grid = rules_grid(study, title, candidates, mark_first=False)
    note = Note("Each statistical optimum hides a weighting of misses against false alarms. A clinical goal states it.")
    return Section("Candidates", "", [grid, note])
