"""The options that give a rule: thresholds on the score, thresholds for each group, and a second test."""

import re
from collections.abc import Sequence
from contextlib import suppress

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.study import Study
from cutline.tables.cell_text import cell_key, looks_numeric
from cutline.words import quoted

from .options import Options, flags_used, has_several_scores

_PERCENTAGE = re.compile(r"\d*\.?\d+ ?%")
_MOST_WORDS_QUOTED = 30
_ONLY_ONE_RULE = "Give only one of --cutoff, --band, --tier and --choose."


def has_typed_edges(options: Options) -> bool:
    """Whether the options give a cutoff, a band or tiers for everyone."""
    return bool(options["cutoff"] or options["band"] or options["tier"])


def with_rule_of_options(study: Study, options: Options) -> Study:
    """The study with the rule that the options give or choose. If they do neither, it keeps its own."""
    if not _reads_other_columns(options):
        return _with_rule_on_each_score(study, options, options["prespecified"])

    if not (options["choose"] or options["cutoff_for"]):
        study = _with_rule_on_each_score(study, options, is_prespecified=False)
    if options["cutoff_for"]:
        study = study.with_groups(options["group"][0], _thresholds_by_group(study, options), study.analysis.group_by)
    elif options["each_group"]:
        study = study.with_groups(options["group"][0], by=study.analysis.group_by)
    if options["then"]:
        study = _with_second_test(study, options)

    if options["choose"]:
        return study.with_compound_goal(options["choose"])
    return study.prespecified() if options["prespecified"] else study


def _reads_other_columns(options: Options) -> bool:
    """Whether any option is about groups with thresholds of their own, or about a second test."""
    return bool(flags_used(options, ["cutoff_for", "each_group", "then", "then_cutoff", "combined_as"]))


# Options that do not go together


def check_rule_options(options: Options) -> None:
    """Refuse options for groups or a second test that lack what they need, or that contradict others."""
    if not _reads_other_columns(options):
        return
    _check_group_options(options)
    _check_second_test_options(options)
    if options["choose"] and has_typed_edges(options):
        raise m.InputError(_ONLY_ONE_RULE)
    if options["choose"] and (options["prespecified"] or options["strict"]):
        raise m.InputError("--strict and --prespecified describe a rule that is given, not one that is chosen.")
    if has_several_scores(options):
        raise m.InputError("A cutoff for each group, or a second test, is for one --score.")


def _check_group_options(options: Options) -> None:
    if (options["cutoff_for"] or options["each_group"]) and not options["group"]:
        raise m.InputError("Name the column of the groups too, with --group COL.")
    if options["each_group"] and not options["choose"]:
        raise m.InputError("--each-group meets a goal in each group. Give it with --choose GOAL.")
    if options["cutoff_for"] and flags_used(options, ["cutoff", "band", "tier", "choose", "cv", "sd"]):
        raise m.InputError("--cutoff-for gives the whole rule. Leave out the other options that give one.")


def _check_second_test_options(options: Options) -> None:
    if not flags_used(options, ["then", "then_cutoff", "combined_as"]):
        return
    if not (options["then"] and options["then_cutoff"]):
        raise m.InputError("A second test takes both --then COL and --then-cutoff X.")
    if not flags_used(options, ["cutoff_for", "each_group", "cutoff", "band", "choose"]):
        raise m.InputError("Give the first test's rule too, with --cutoff X, --band LOW HIGH or --choose GOAL.")
    first_is_a_cutoff = flags_used(options, ["cutoff", "cutoff_for"]) and not flags_used(options, ["cv", "sd"])
    if options["combined_as"] and not first_is_a_cutoff:
        raise m.InputError("--combined-as joins two cutoffs. Give the first with --cutoff X.")


# Thresholds for everyone


def _with_rule_on_each_score(study: Study, options: Options, is_prespecified: bool) -> Study:
    """The study with thresholds, given or chosen, for each score that the options name, or else for its current one."""
    if len(flags_used(options, ["cutoff", "band", "tier", "choose"])) > 1:
        raise m.InputError(_ONLY_ONE_RULE)
    if (options["strict"] or is_prespecified) and not has_typed_edges(options):
        raise m.InputError("--strict and --prespecified describe a rule given with --cutoff or --band.")
    columns: tuple[str, ...] = (study.score.column,)
    if options["score"] and study.analysis.compared:
        columns = study.analysis.compared

    for_one_score = flags_used(options, ["tier", "tier_name", "cv", "sd"])
    if for_one_score:
        if options["strict"] or len(columns) > 1:
            raise m.InputError(f"{for_one_score[0]} is for one score, and takes no --strict.")
        study = _with_imprecision(study, options) if options["cv"] or options["sd"] else _with_tiers(study, options)
        return study.prespecified() if is_prespecified else study

    if options["choose"]:
        for column in reversed(columns):  # each becomes the current score in turn, so this keeps their order
            study = study.on_score(column).with_goal(options["choose"])
    for column, edges in _typed_edges_by_score(columns, options).items():
        thresholds = _thresholds(study.cases_of(column), edges, options["strict"])
        study = study.on_score(column).with_rule(thresholds)
        if is_prespecified:
            study = study.prespecified()
    return study.on_score(columns[0])


def _typed_edges_by_score(columns: Sequence[str], options: Options) -> dict[str, Sequence[str]]:
    """Each score's one edge from --cutoff, or its two from --band. Empty if there is neither."""
    cutoffs = options["cutoff"]
    if options["band"]:
        if len(columns) > 1:
            raise m.InputError("--band is in one score's units. With several, give each a --cutoff, or use --choose.")
        return {columns[0]: options["band"]}
    if not cutoffs:
        return {}
    if len(cutoffs) != len(columns):
        raise m.InputError("Give one --cutoff for each --score, in the same order.")
    return {column: [cutoff] for column, cutoff in zip(columns, cutoffs, strict=True)}


def _thresholds(cases: Cases, edges: Sequence[str], strict: str | None) -> m.Thresholds:
    """A cutoff from one typed edge, or a band from two. `strict` is the value of --strict."""
    strict_positive = strict in ("positive", "both")
    strict_negative = strict in ("negative", "both")
    if len(edges) == 1 and strict_negative:
        raise m.InputError("A cutoff calls negative whatever it does not call positive. Use --strict positive.")
    return m.Thresholds(_read_edge(cases, edges[0]), _read_edge(cases, edges[-1]), strict_positive, strict_negative)


def _with_tiers(study: Study, options: Options) -> Study:
    if len(options["tier"]) < 2:
        raise m.InputError("Give --tier two or more times, once for each cutoff. For one cutoff, use --cutoff.")
    edges = [_read_edge(study.cases, text) for text in options["tier"]]
    return study.with_rule(m.Thresholds.tiers(edges, options["tier_name"]))


def _with_imprecision(study: Study, options: Options) -> Study:
    if len(options["cutoff"]) != 1 or options["tier_name"]:
        raise m.InputError("--cv and --sd make a band round one cutoff. Give it with --cutoff X.")
    cv = _read_cv(options["cv"]) if options["cv"] else None
    sd = _read_edge(study.cases, options["sd"]) if options["sd"] else None
    return study.with_imprecision(_read_edge(study.cases, options["cutoff"][0]), cv=cv, sd=sd)


# Groups and a second test


def _thresholds_by_group(study: Study, options: Options) -> dict[str, m.Thresholds]:
    """The thresholds of each --cutoff-for: VALUE=X for a cutoff, or VALUE=LOW..HIGH for a band."""
    thresholds = {}
    for text in options["cutoff_for"]:
        group, _, edges = text.rpartition("=")
        if not group or group in thresholds:
            raise m.InputError("Give each group one --cutoff-for VALUE=X, as in --cutoff-for Female=0.3.")
        thresholds[group] = _thresholds(study.cases, edges.split("..", 1), options["strict"])
    return thresholds


def _with_second_test(study: Study, options: Options) -> Study:
    joined: m.Joined = options["combined_as"] or "in turn"
    # The test is first added at any cutoff, since its column must be read before a typed edge of it can be.
    study = study.with_second_test(options["then"], joined=joined)
    assert study.rule.then
    cutoff = _read_edge(study.second_cases(study.rule.then.test), options["then_cutoff"])
    return study.with_second_test(options["then"], cutoff, joined)


# Typed numbers


def _read_edge(cases: Cases, text: str) -> float:
    """A typed edge of these cases' score: a number in its units, or one of its ordered words.

    The rank of a word will do too, unless some of the words are themselves numbers.
    """
    order = cases.score.order
    levels = [cell_key(word) for word in order]
    if cell_key(text) in levels:
        return levels.index(cell_key(text)) + 1.0
    if not any(map(looks_numeric, levels)):
        with suppress(ValueError):
            return float(text.removesuffix(cases.names.unit.strip()))
    if levels:
        raise m.InputError(f"“{text}” is not among {quoted(order, _MOST_WORDS_QUOTED)}.")
    raise m.InputError(
        f"“{text}” is not a number. Write it in the units of “{cases.score.column}”, with a decimal point."
    )


def _read_cv(text: str) -> float:
    """A typed CV such as "10%", as a share."""
    if not _PERCENTAGE.fullmatch(text):  # 0.5 could be a half or half a percent
        raise m.InputError("Write the CV with its percent sign, as in --cv 10%.")
    return m.without_noise(float(text.removesuffix("%")) / 100, 1)
