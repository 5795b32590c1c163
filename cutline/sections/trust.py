"""Whether a rule can be trusted: Kuhn's experiment, and the bootstrap."""

import msgspec

from cutline import metrics as m
from cutline import words
from cutline.study import Study
from cutline.study.analysis import Entry, Stated
from cutline.words import counted, percent

from .blocks import Block, Chart, Grid, Note, Row, Section
from .figures import choosing as figures


def band_verdict(step: m.Step) -> Note:
    if step.caught is None:
        return Note("This cutoff makes no errors here, so a band has none to catch.", "lead")
    if not 0 < step.given_up <= 0.5:
        return Note(
            "No band fits around this cutoff: it would hold no cases, most of them, or all on one side.", "caution"
        )
    trade = f"gives up {percent(step.given_up, 0)} of the cases and catches {percent(step.caught, 0)} of the errors"
    if m.errors_are_confident(step):
        return Note(
            f"A band of ±{words.exact(step.half_width)} {trade}, little or no better than leaving out cases at random. "
            "The errors are confident ones, far from the cutoff, and no band around it will catch them cheaply.",
            "caution",
        )
    return Note(f"A band of ±{words.exact(step.half_width)} {trade}: the errors gather near the cutoff.", "lead")


def experiment(study: Study) -> Section:
    rule, names = study.rule, study.names
    steps = study.recall(m.sweep, study.counts, rule.plain, study.folds())
    entries = [Entry(study.score, Stated(step.rule)) for step in steps]
    actions = [msgspec.json.encode(entry).decode() for entry in entries]
    rows = []
    for step, entry in zip(steps, entries, strict=True):
        values = [words.maybe(step.measures[key], words.three) for key in m.KUHN_MEASURES]
        if step.folds:
            values = [
                f"{words.maybe(f.mean, words.three)} ± {words.maybe(f.sd, words.three)}" for f in step.folds.values()
            ]
        cells = [f"±{words.exact(step.half_width)}", *values, words.maybe(step.caught)]
        rows.append(Row(cells, entry, step.rule == rule))
    title = f"Bands around {names.value(rule.middle)}" + (": mean ± SD over folds" if steps[0].folds else "")
    blocks: list[Block] = [
        band_verdict(m.telling_step(steps)),
        [
            Chart("What a wider band buys", figures.widening(steps, actions, names, rule.high - rule.middle), 340),
            Chart("Errors against answers", figures.error_against_reportable(steps, actions), 340),
            Chart("Errors caught against cases given up", figures.errors_caught(steps, actions), 340),
        ],
        Grid(title, ["Half-width", *map(words.label, m.KUHN_MEASURES), "Errors caught"], rows),
    ]
    return Section("Kuhn's experiment", "What does a wider band buy, and at what price?", blocks)


def stability(study: Study, goal: str) -> Section:
    bootstrap, prevalence, names = study.analysis.bootstrap, study.analysis.prevalence, study.names
    found = study.recall(m.stability, study.counts, m.Goal.parse(goal), bootstrap, study.cases.risk_scale, prevalence)

    def span(edge: m.Estimate) -> str:
        return words.bounds(edge, lambda value: names.value(m.tidy_score(value)))

    spread = f"the cutoff from {span(found.low)}"
    if found.low != found.high:
        spread = f"the low edge from {span(found.low)} and the high edge from {span(found.high)}"
    rows = [
        Row([words.label(key), *map(words.maybe, (s.apparent, s.in_bag, s.out_of_bag)), f"{s.undefined:,}"])
        for key, s in found.shares.items()
    ]
    header = [
        "Measure",
        "In these cases (apparent)",
        "Mean in the resamples",
        "Expected in new patients (out of bag)",
        "Resamples where undefined",
    ]
    blocks: list[Block] = [
        Note(f"Chosen again in each resample, 95% of the choices put {spread}.", "lead"),
        [
            Grid("Apparent and out-of-bag performance" + words.at_stated(prevalence), header, rows),
            Chart("Spread of the choice", figures.spread(found, names), 260),
        ],
        Note(
            "Each choice is judged on the cases that its resample left out; their mean is the guide to new patients. "
            f"{bootstrap.resamples:,} resamples, seed {bootstrap.seed}. {counted(found.one_class, 'resample')} had one "
            f"class and no choice; in {found.unmet:,} the goal could not be met and the nearest rule was used."
        ),
    ]
    if found.unmet >= bootstrap.resamples / 20:
        unmet = f"In {found.unmet:,} of {bootstrap.resamples:,} resamples no rule met the whole goal."
        blocks.insert(0, Note(unmet, "caution"))
    if study.choice(goal).status not in ("met", "crossed"):
        blocks.insert(
            0, Note("No rule meets this whole goal. What follows is for the first rule that it lists.", "caution")
        )
    return Section("Stability", "Would another sample have given the same rule?", blocks)
