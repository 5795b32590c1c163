"""Goals, and the rules that they come to."""

from cutline import metrics as m
from cutline import words
from cutline.study import Study
from cutline.study.analysis import Entry
from cutline.words import Names, counted, percent

from .blocks import Block, Grid, Note, Row, Section
from .performance import zones_grid

CLASSIC_GOALS = ("youden", "closest-corner", "g-mean", "f1", "equal-sens-spec", "equal-precision-recall")
_SHORT_OF = {"unmet": " (not met; the nearest)", "too few": " (too few cases)", "conflict": " (over the cap)"}
_CLASSES = {"sensitivity": "events", "specificity": "non-events"}


def rule_text(counts: m.Counts, names: Names, rule: m.Rule) -> str:
    """A rule in few words."""
    negative, positive = names.calls(rule)
    end, begin = counts.cuts(rule)
    if rule.is_band:
        return f"Negative {negative}, positive {positive}"
    extreme = "Call nobody positive" if begin == len(counts.scores) else "Call everybody positive" if end == 0 else ""
    return f"{extreme} ({positive})" if extreme else f"Positive {positive}"


def rules_grid(study: Study, title: str, candidates: list[tuple[str, Entry]], mark_first: bool) -> Grid:
    """Rules side by side. Sensitivity and specificity are over all cases, as targets count them."""
    rules = [entry.stated.rule for _, entry in candidates if entry.stated]
    band = any(rule.is_band for rule in rules)
    keys = ("rule_out_sensitivity", "rule_in_specificity", "ppv", "npv")
    rows: list[Row] = []
    for (name, entry), rule in zip(candidates, rules, strict=True):
        matrix = study.counts.matrix(rule)
        cells = [name, rule_text(study.counts, study.names, rule), f"{matrix.tp:,}", f"{matrix.fn:,}", f"{matrix.fp:,}"]
        cells += [f"{matrix.equivocal:,} ({percent(matrix.equivocal / matrix.total())})"] * band
        rows.append(
            Row(cells + [words.maybe(m.MEASURES[key](matrix).value) for key in keys], entry, mark_first and not rows)
        )
    shares = [words.label(key) for key in keys] if band else ["Sensitivity", "Specificity", "PPV", "NPV"]
    header = ["Goal", "Rule", "Found", "Missed", "False alarms", *["Equivocal"] * band, *shares]
    return Grid(title, header, rows, text_columns=2)


def _verdict(study: Study, choice: m.Choice) -> list[Note]:
    counts, matrix = study.counts, study.counts.matrix(choice.rule)
    targets = [m.TARGETS[term.target].measure for term in choice.goal.terms if term.target in m.TARGETS]
    reached = "; ".join(
        f"{words.label(key if choice.rule.is_band else key.rpartition('_')[2])} "
        f"{words.with_interval(m.MEASURES[key](matrix))}"
        for key in targets
    )
    rule = f"{study.names.rule(choice.rule)}."
    if counts.cuts(choice.rule)[0] == len(counts.scores):
        rule = f"Call nobody positive. ({rule})"
    notes = [Note(f"{rule} {reached}{'.' if reached else ''}", "lead")]
    caution = {
        "unmet": "No rule meets this goal in these data. This is the nearest.",
        "too few": f"{_needs(counts, choice)} This rule makes no error on that side here, but carries no assurance.",
        "conflict": "The targets and the cap conflict: meeting both targets leaves "
        f"{percent(matrix.equivocal / counts.total)} "
        "equivocal. The next three rules keep the cap and give way on a target.",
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


def _needs(counts: m.Counts, choice: m.Choice) -> str:
    have = {"sensitivity": counts.events, "specificity": counts.non_events}
    return " ".join(
        f"To assure this {name} with 95% confidence takes at least {needed:,} {_CLASSES[name]}; there are "
        f"{have[name]:,}."
        for name, needed in choice.needed
    )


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


def _assured(study: Study, goal: m.Goal) -> tuple[list[tuple[str, Entry]], list[Note]]:
    """Beside a rule that meets its targets here, the one that meets them with confidence."""
    terms = [term for term in goal.terms if term.name != "equivocal"]
    if not any(term.name in _CLASSES and term.level < 1 for term in terms):
        return [], []
    text = ",".join(f"{'assured-' * (t.name in _CLASSES and t.level < 1)}{t.name}={t.level!r}" for t in terms)
    choice = study.choice(text)
    why = "A rule that only just meets a target here falls short in new patients about half the time."
    if choice.status == "too few":
        return [], [Note(f"{why} {_needs(study.counts, choice)}", "caution")]
    met = "each target" if len(terms) > 1 else "it"
    note = Note(f"{why} The assured rule leaves enough room to meet {met} with 95% confidence.")
    return [
        (
            "Assured (95% confidence)" + ", no cap" * (len(terms) < len(goal.terms)),
            study.entry_for(choice, text),
        )
    ], [note]


def chosen(study: Study, goal: str) -> Section:
    choice = study.choice(goal)
    first = {"unmet": "Nearest", "too few": "Nearest", "conflict": "Both targets, over the cap"}.get(
        choice.status, "Meets the goal here"
    )
    trades = [
        "Keeps the cap and the rule-out target",
        "Keeps the cap and the rule-in target",
        "Keeps the cap, short of both targets",
    ]
    labels = trades if choice.status == "conflict" else ["Ties with it"] * len(choice.others)
    candidates = [(first, study.entry_for(choice, goal))]
    candidates += [
        (name, study.entry_for(choice, goal, rule)) for name, rule in zip(labels, choice.others, strict=True)
    ]
    assured, notes = _assured(study, choice.goal)
    blocks: list[Block] = [
        *_verdict(study, choice),
        rules_grid(study, choice.goal.words, candidates + assured, choice.status in ("met", "crossed")),
        *notes,
    ]
    matrix = study.counts.matrix(choice.rule)
    if choice.rule.is_band:
        among = [words.maybe(m.MEASURES[key](matrix).value) for key in ("sensitivity", "specificity", "accuracy")]
        blocks.append(
            Note(
                "The figures above count all cases. Under the first rule, among the "
                f"{counted(matrix.total() - matrix.equivocal, 'case')} with an "
                "answer, sensitivity is {}, specificity {} and accuracy {}.".format(*among)
            )
        )
    blocks += [zones_grid(matrix, choice.rule.is_band), _alike(study, choice.rule)]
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
    grid = rules_grid(study, "Candidates side by side", candidates, mark_first=False)
    note = Note("Each statistical optimum hides a weighting of misses against false alarms. A clinical goal states it.")
    return Section("Candidates", "", [grid, note])
