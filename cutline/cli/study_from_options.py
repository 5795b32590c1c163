"""The study that the options describe."""

import re
from contextlib import suppress
from dataclasses import replace

from cutline import metrics as m
from cutline.cases.filters import parse_held_out_filter
from cutline.cells.outcome_cells import OutcomeQuestion
from cutline.cells.questions import Question
from cutline.cells.score_cells import codes_with_a_column
from cutline.files.file_formats import DataFile, read_bytes
from cutline.study import Study, saved
from cutline.study.analysis import Costs, Source
from cutline.study.answers import answered
from cutline.study.opening import check_follow_up, load, named, named_formulas, read, reopened
from cutline.tables.cell_text import cell_key, looks_numeric
from cutline.tables.table import TableLayout
from cutline.words import quoted

from . import rule_options
from .options import Options

_MEANINGS = ("event", "non_event", "leave_out")
_SECOND = ("count", "weight", "time", "competing")  # what a validation file may have of its own
_COLUMNS = ("lower_is_event", "probability", "identifier", "sheet", "header_row")
# These answer questions, which other data can raise under a saved analysis too.
_ANSWERS = (
    "missing",
    "decimal",
    "real",
    "lowest",
    "highest",
    "percentages",
    "count",
    "not_count",
    "real_counts",
    "hidden_rows",
    "imputation",
    "date_order",
    "no_value",
    "real_value",
    "per_patient",
    "weight",
    "time",
    "start",
    "end",
    "horizon",
    "competing",
    "no_follow_up",
    "loss",
    "unverified",
    "verified_by",
    "id_part",
    "one_test",
    "at_baseline",
)


def open_study(file: DataFile, options: Options) -> Study:
    if any("," in code for code in options["missing"]):
        raise m.InputError("Give each missing code its own --missing, and write it without a comma.")
    if not options["validate"] and any(options[f"validate_{name}"] for name in ("sheet", *_SECOND, *_MEANINGS)):
        raise m.InputError("Name the validation file too, with --validate FILE. It may be the same workbook.")
    splits = options["validate_where"] or options["validate_random"] is not None
    if options["split_seed"] is not None and options["validate_random"] is None:
        raise m.InputError("--split-seed is for a random split. Give --validate-random SHARE too.")
    if options["target"] and not (options["validate"] or splits):
        raise m.InputError("--target is for validation. Give --validate FILE or --validate-where COL=VALUE too.")
    if is_compound := any(options[name] for name in rule_options.COMPOUNDING):
        rule_options.check(options)
    study = _saved(file, options) if options["analysis"] else _named(file, options)
    study = named(study, *(options[name] for name in ("event_name", "non_event_name", "score_name", "unit")))
    changes = {name: study.table.find(options[name]) for name in ("group", "fold") if options[name]}
    changes |= {name: options[name] for name in ("prevalence", "group_by", "tests_a_year") if options[name] is not None}
    resampling = {name: options[name] for name in ("resamples", "seed") if options[name] is not None}
    study = study.changed(costs=Costs(*options["costs"])) if options["costs"] else study
    study = study.changed(bootstrap=replace(study.analysis.bootstrap, **resampling), **changes)
    if not (is_compound and (options["choose"] or options["cutoff_for"])):
        study = _with_rule(study, options | {"prespecified": False} if is_compound else options)
    if is_compound:
        study = rule_options.with_compound(study, options, _value)
    if options["costs"] and not study.rule.then:
        raise m.InputError("--costs is for a rule with a second test. Give --then COL too.")
    study.counts.matrix(study.rule)
    for name, split in (("group", study.groups), ("fold", study.folds)):
        if options[name]:
            split()
    if options["validate"]:
        return _on_second_file(study, options)
    return study.validated(options["target"] or "") if splits else study


def _named(file: DataFile, options: Options) -> Study:
    scores = (
        (options["score"] and options["combine"]) or options["score"] or list(named_formulas(options["formula"]))[-1:]
    )
    if options["best"] is not None and not options["score"]:
        scores = []
    if not (options["outcome"] and (scores or options["best"] is not None)):
        raise m.InputError("Name the columns with --outcome COL and --score COL, or give --analysis FILE.")
    return load(
        file,
        options["outcome"],
        scores,
        also=[options["then"]] if options["then"] else [],
        combine=bool(options["combine"]),
        best=options["best"],
        log=options["log"],
        formula=options["formula"],
        validate_random=options["validate_random"],
        split_seed=_split_seed(options),
        order=options["order"] or (),
        where=options["where"],
        validate_where=options["validate_where"],
        **{name: options[name] for name in (*_MEANINGS, *_COLUMNS, *_ANSWERS, "group", "fold")},
    )


def _split_seed(options: Options) -> int:
    return 1 if options["split_seed"] is None else int(options["split_seed"])


def _saved(file: DataFile, options: Options) -> Study:
    """At its decision, which a rule that is given now stands in for. Answers hold for every score."""
    if extra := [
        name for name in ("outcome", "score", "where", "combine", "best", "log", "formula", *_COLUMNS) if options[name]
    ]:
        raise m.InputError(f"A saved analysis names its own columns. Leave out --{extra[0].replace('_', '-')}.")
    study = reopened(file, saved.load(read_bytes(options["analysis"])))
    study = study.with_patients(options["patients"] == "same") if options["patients"] else study
    if any(options[name] for name in _MEANINGS):
        study = _with_meanings(study, options)
    given = {name: options[name] for name in _ANSWERS if options[name] or type(options[name]) is float}
    if options["missing"]:
        given["no_value"] = options["no_value"] + codes_with_a_column(study.table, options["missing"])
    if "weight" in given and given["weight"] == study.analysis.selection.count:
        given["count"] = None
    if options["then"]:
        study = study.with_score(study.analysis.score(study.table.find(options["then"])))
    for score in study.analysis.scores:
        before = vars(study.analysis.score(score.column)) | vars(study.analysis.selection)
        added = {name: tuple(dict.fromkeys(before[name] + new)) for name, new in given.items() if type(new) is tuple}
        study = answered(study, given | added, score.column)
    if given.keys() & {"time", "start", "end", "horizon", "competing", "loss"}:
        check_follow_up(study.table, study.analysis.selection)
    if options["order"]:
        study = study.with_score(replace(study.score, order=tuple(map(str.strip, options["order"].split(",")))))
    if held_out := parse_held_out_filter(study.table, options["validate_where"]):
        study = study.with_selection(replace(study.analysis.selection, held_out=held_out))
    if options["validate_random"] is not None:
        if held_out:
            raise m.InputError("Give only one of --validate-where and --validate-random.")
        study = study.with_random_split(options["validate_random"], _split_seed(options))
    try:
        study = study.at_pin(study.analysis.decided) if study.analysis.decided else study
    except Question:
        raise
    except m.InputError:  # the pins' table says why the decision has no figures
        pass
    return (
        study.changed(decision=None)
        if any(options[name] for name in ("cutoff", "band", "tier", "choose", "cutoff_for"))
        else study
    )


def _with_meanings(study: Study, options: Options) -> Study:
    """Say what the outcomes mean, for a saved analysis that had left that to a guess."""
    selection = study.analysis.selection
    if selection.outcome.named:
        raise m.InputError(
            "The saved analysis says what its outcomes mean. Leave out --event, --non-event and --leave-out."
        )
    outcome = replace(selection.outcome, **{name: options[name] for name in _MEANINGS})
    return study.with_selection(replace(selection, outcome=outcome))


def _on_second_file(study: Study, options: Options) -> Study:
    cohort, meanings = study.analysis.cohort, {name: options[f"validate_{name}"] for name in _MEANINGS}
    layout = (
        cohort.source.layout if cohort and not options["validate_sheet"] else TableLayout(options["validate_sheet"])
    )
    wanted = (study.analysis.selection.outcome.column, *study.analysis.columns_behind(study.score.column))
    second = read(options["validate"], layout, wanted)
    same = cohort and cohort.source.has_data_of(Source.of(second)) and not any(meanings.values())
    study = replace(study, second=second) if same else study.with_cohort(second, layout, **meanings)
    if own := {name: options[f"validate_{name}"] for name in _SECOND if options[f"validate_{name}"]}:
        study = answered(study, own, study.score.column, in_second=True)
    try:
        return study.validated(options["target"] or "")
    except Question as question:
        question.message = f"In {second.name}: {question.message}"
        for answer in question.answers:
            answer.settings = {
                f"validate_{name}" if name in _SECOND and value else name: value
                for name, value in answer.settings.items()
            }
        raise
    except m.InputError as error:
        settings = [f"validate_{name}" for name in error.settings if isinstance(error, OutcomeQuestion)]
        raise m.InputError(f"In {second.name}: {error.message}", *settings) from None


def _with_rule(study: Study, options: Options) -> Study:
    cutoffs, band, goal, strict = (options[name] for name in ("cutoff", "band", "choose", "strict"))
    if sum(map(bool, (cutoffs, band, options["tier"], goal))) > 1:
        raise m.InputError("Give only one of --cutoff, --band, --tier and --choose.")
    if (strict or options["prespecified"]) and not (cutoffs or band or options["tier"]):
        raise m.InputError("--strict and --prespecified describe a rule given with --cutoff or --band.")
    columns = study.analysis.compared if options["score"] and study.analysis.compared else (study.score.column,)
    if given := [name.replace("_", "-") for name in ("tier", "tier_name", "cv", "sd") if options[name]]:
        if strict or len(columns) > 1:
            raise m.InputError(f"--{given[0]} is for one score, and takes no --strict.")
        study = _with_imprecision(study, options) if given[-1] in ("cv", "sd") else _with_tiers(study, options)
        return study.prespecified() if options["prespecified"] else study
    if cutoffs and len(cutoffs) != len(columns):
        raise m.InputError("Give one --cutoff for each --score, in the same order.")
    if band and len(columns) > 1:
        raise m.InputError("--band is in one score's units. With several, give each a --cutoff, or use --choose.")
    if cutoffs and strict in ("negative", "both"):
        raise m.InputError("A cutoff calls negative whatever it does not call positive. Use --strict positive.")
    if goal:
        for column in reversed(columns):
            study = study.on_score(column).with_goal(goal)
    for column, edges in zip(columns, [band] if band else [[text] * 2 for text in cutoffs], strict=False):
        low, high = (_value(study, column, text) for text in edges)
        rule = m.Thresholds(low, high, strict in ("positive", "both"), strict in ("negative", "both"))
        study = study.on_score(column).with_rule(rule)
        study = study.prespecified() if options["prespecified"] else study
    return study.on_score(columns[0])


def _with_tiers(study: Study, options: Options) -> Study:
    if len(options["tier"]) < 2:
        raise m.InputError("Give --tier two or more times, once for each cutoff. For one cutoff, use --cutoff.")
    edges = [_value(study, study.score.column, text) for text in options["tier"]]
    return study.with_rule(m.Thresholds.tiers(edges, options["tier_name"]))


def _with_imprecision(study: Study, options: Options) -> Study:
    if len(options["cutoff"]) != 1 or options["tier_name"]:
        raise m.InputError("--cv and --sd make a band round one cutoff. Give it with --cutoff X.")
    column, cv = study.score.column, None
    if options["cv"]:
        if not re.fullmatch(r"\d*\.?\d+ ?%", options["cv"]):  # 0.5 could be a half or half a percent
            raise m.InputError("Write the CV with its percent sign, as in --cv 10%.")
        cv = m.without_noise(float(options["cv"][:-1]) / 100, 1)
    sd = _value(study, column, options["sd"]) if options["sd"] else None
    return study.with_imprecision(_value(study, column, options["cutoff"][0]), cv=cv, sd=sd)


def _value(study: Study, column: str, text: str) -> float:
    """An edge is a number in the score's units, or an ordered word. Where no word is a number, a rank will do."""
    held = study.rule_in_hand(study.score.column)
    if held and held.then and held.then.test.column == column:
        cases = study.second_cases(held.then.test)
    else:
        cases = study.cases_of(column)
    levels = [cell_key(word) for word in cases.score.order]
    if cell_key(text) in levels:
        return levels.index(cell_key(text)) + 1.0
    if not any(map(looks_numeric, levels)):
        with suppress(ValueError):
            return float(text.removesuffix(cases.names.unit.strip()))
    if levels:
        raise m.InputError(f"“{text}” is not among {quoted(cases.score.order, 30)}.")
    raise m.InputError(f"“{text}” is not a number. Write it in the units of “{column}”, with a decimal point.")
