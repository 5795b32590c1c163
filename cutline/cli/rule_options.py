"""The options for a cutoff in each group, and for a second test."""

from collections.abc import Callable

from cutline import metrics as m
from cutline.study import Study

from .options import Options

COMPOUNDING = ("cutoff_for", "each_group", "then", "then_cutoff", "combined_as")


def check(options: Options) -> None:
    grouped = options["cutoff_for"] or options["each_group"]
    if options["then"] and grouped:
        raise m.InputError("A rule has a cutoff for each group or a second test, but not both.")
    if grouped and not options["group"]:
        raise m.InputError("Name the column of the groups too, with --group COL.")
    if options["each_group"] and not options["choose"]:
        raise m.InputError("--each-group meets a goal in each group. Give it with --choose GOAL.")
    if options["cutoff_for"] and any(options[name] for name in ("cutoff", "band", "tier", "choose", "cv", "sd")):
        raise m.InputError("--cutoff-for gives the whole rule. Leave out the other options that give one.")
    if bool(options["then"]) != bool(options["then_cutoff"]) or (options["combined_as"] and not options["then"]):
        raise m.InputError("A second test takes both --then COL and --then-cutoff X.")
    if options["then"] and not (options["cutoff"] or options["band"] or options["choose"]):
        raise m.InputError("Give the first test's rule too, with --cutoff X, --band LOW HIGH or --choose GOAL.")
    if options["combined_as"] and (not options["cutoff"] or options["cv"] or options["sd"]):
        raise m.InputError("--combined-as joins two cutoffs. Give the first with --cutoff X.")
    if options["choose"] and (options["cutoff"] or options["band"] or options["tier"]):
        raise m.InputError("Give only one of --cutoff, --band, --tier and --choose.")
    if options["choose"] and (options["prespecified"] or options["strict"]):
        raise m.InputError("--strict and --prespecified describe a rule that is given, not one that is chosen.")
    if len(options["score"]) > 1:
        raise m.InputError("A cutoff for each group, or a second test, is for one --score.")


def with_compound(study: Study, options: Options, value: Callable[[Study, str, str], float]) -> Study:
    """For a study at its first test's rule, if it has one. `value` reads an edge in the units of a column."""
    if options["then"]:
        joined: m.Joined = options["combined_as"] or "in turn"
        study = study.with_second_test(options["then"], joined=joined)
        study = study.with_second_test(options["then"], value(study, study.rule.beside, options["then_cutoff"]), joined)
    elif options["each_group"]:
        study = study.with_groups(options["group"], by=study.analysis.group_by)
    else:
        parts = [text.rpartition("=") for text in options["cutoff_for"]]
        if len({name for name, _, _ in parts} - {""}) < len(parts):
            raise m.InputError("Give each group one --cutoff-for VALUE=X, as in --cutoff-for Female=0.3.")
        if options["strict"] in ("negative", "both"):
            raise m.InputError("A cutoff calls negative whatever it does not call positive. Use --strict positive.")
        strict = bool(options["strict"])
        rules = {name: m.Rule.cutoff(value(study, study.score.column, text), strict) for name, _, text in parts}
        study = study.with_groups(options["group"], rules, study.analysis.group_by)
    if options["choose"]:
        return study.with_compound_goal(options["choose"])
    return study.prespecified() if options["prespecified"] else study
