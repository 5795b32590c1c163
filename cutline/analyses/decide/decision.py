"""The decision, or else the rule under discussion, with what speaks for and against it."""

from cutline import words
from cutline.analyses.data.row_accounts import prevalence_line
from cutline.analyses.performance.performance_numbers import CaseCounts, StatedRule
from cutline.analyses.performance.performance_views import rule_view
from cutline.analyses.validate.validation_views import findings, headline, validation_view
from cutline.document.blocks import Note, Section
from cutline.study import Study
from cutline.study.standing import Standing, discarded


def is_optimistic(standing: Standing) -> bool:
    return standing.kind == "pooled" or (standing.kind in ("starting", "explored") and not standing.trial)


def decision(study: Study) -> Section:
    """For a study at its decision, if it has one."""
    decided, standing, rule = study.analysis.decided, study.standing, StatedRule.of(study)
    pin = decided if decided in study.pins_here else None
    subset = f", in {words.listed(where)}" if (where := study.analysis.selection.where) else ""
    undecided = (
        "No decision has been recorded."
        if not decided
        else f"The decision, “{decided.name}”, cannot be judged on these data."
    )
    blocks = [
        Note(f"{pin.name + ': ' if pin else ''}{rule.text}{subset}.", "lead"),
        Note(f"Reason: {pin.reason or 'none recorded.'}" if pin else f"{undecided} This is the rule under discussion."),
        *rule_view(study).blocks[1:],
        *([] if study.counts.is_plain else [Note(prevalence_line(study, CaseCounts.of(study.counts)))]),
    ]
    if is_optimistic(standing):
        optimism = "The rule was set on these same cases and not validated, so its figures are likely to be optimistic."
        blocks.append(Note(optimism, "caution"))
    if standing.judgement:
        found = validation_view.of(study)
        blocks += [Note(headline(study, found)), *findings(found)]
    elif standing.trial and study.awaited_cohort:
        missing = f"The validation figures are missing, because “{study.awaited_cohort}” is not loaded."
        blocks.append(Note(missing, "caution"))
    if tried := discarded(study.analysis):
        blocks.append(Note(f"Rules were also tried on {words.quoted(tried)}, since removed.", "caution"))
    return Section("Decision" if pin else "Rule", "", blocks)
