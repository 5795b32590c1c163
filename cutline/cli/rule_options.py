"""The options for a cutoff in each group, and for a second test."""

from collections.abc import Callable

from cutline import metrics as m
from cutline.study import Study

from .options import Options

COMPOUNDING = ("cutoff_for", "each_group", "then", "then_cutoff", "combined_as")


def check(options: Options) -> None:
    grouped = options["cutoff_for"] or options["each_group"]
    if grouped and not options["group"]:
        raise m.InputError("Name the column of the groups too, with --group COL.")
    if options["each_group"] and not options["choose"]:
        raise m.InputError("--each-group meets a goal in each group. Give it with --choose GOAL.")
    if options["cutoff_for"] and any(options[name] for name in ("cutoff", "band", "tier", "choose", "cv", "sd")):
        raise m.InputError("--cutoff-for gives the whole rule. Leave out the other options that give one.")
    if bool(options["then"]) != bool(options["then_cutoff"]) or (options["combined_as"] and not options["then"]):
        raise m.InputError("A second test takes both --then COL and --then-cutoff X.")
    if options["then"] and not (grouped or options["cutoff"] or options["band"] or options["choose"]):
        raise m.InputError("Give the first test's rule too, with --cutoff X, --band LOW HIGH or --choose GOAL.")
    if options["combined_as"] and (not (options["cutoff"] or options["cutoff_for"]) or options["cv"] or options["sd"]):
        raise m.InputError("--combined-as joins two cutoffs. Give the first with --cutoff X.")
    if options["choose"] and (options["cutoff"] or options["band"] or options["tier"]):
        raise m.InputError("Give only one of --cutoff, --band, --tier and --choose.")
    if options["choose"] and (options["prespecified"] or options["strict"]):
        raise m.InputError("--strict and --prespecified describe a rule that is given, not one that is chosen.")
    if len(options["score"]) > 1:
        raise m.InputError("A cutoff for each group, or a second test, is for one --score.")


def _group_rules(study: Study, options: Options, value: Callable[[Study, str, str], float]) -> dict[str, m.Thresholds]:
    """The thresholds of each --cutoff-for: VALUE=X for a cutoff, or VALUE=LOW..HIGH for a band."""
    strict_positive = options["strict"] in ("positive", "both")
    strict_negative = options["strict"] in ("negative", "both")
    rules = {}
    for text in options["cutoff_for"]:
        name, _, written = text.rpartition("=")
        if not name or name in rules:
            raise m.InputError("Give each group one --cutoff-for VALUE=X, as in --cutoff-for Female=0.3.")
        edges = [value(study, study.score.column, edge) for edge in written.split("..", 1)]
        if len(edges) == 1 and strict_negative:
            raise m.InputError("A cutoff calls negative whatever it does not call positive. Use --strict positive.")
        rules[name] = m.Thresholds(edges[0], edges[-1], strict_positive, strict_negative)
    return rules


def with_compound(study: Study, options: Options, value: Callable[[Study, str, str], float]) -> Study:
    """For a study at its first test's rule, if it has one. `value` reads an edge in the units of a column."""
    if options["cutoff_for"]:
        study = study.with_groups(options["group"], _group_rules(study, options, value), study.analysis.group_by)
    elif options["each_group"]:
        study = study.with_groups(options["group"], by=study.analysis.group_by)
    if options["then"]:
        joined: m.Joined = options["combined_as"] or "in turn"
        study = study.with_second_test(options["then"], joined=joined)
        cutoff = value(study, study.rule.columns[-1], options["then_cutoff"])
        study = study.with_second_test(options["then"], cutoff, joined)
    if options["choose"]:
        return study.with_compound_goal(options["choose"])
    return study.prespecified() if options["prespecified"] else study
