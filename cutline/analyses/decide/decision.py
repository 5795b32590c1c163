"""The decision, or else the rule under discussion, with what speaks for and against it."""

from cutline import words
from cutline.analyses.alerts.alert_cells import alerts_sentence
from cutline.analyses.alerts.alert_views import terms_note
from cutline.analyses.check import review
from cutline.analyses.check.calibration import validation_caution
from cutline.analyses.data.row_accounts import prevalence_line
from cutline.analyses.performance.performance_numbers import CaseCounts
from cutline.analyses.performance.performance_views import performance_view, rule_notes
from cutline.analyses.performance.separation import is_beyond_chance, separation_note
from cutline.analyses.validate.validation_views import findings, headline, validation_view
from cutline.document.blocks import Block, Note, Section
from cutline.study import Study
from cutline.study.score_rule import Pin
from cutline.study.standing import discarded_data


def has_two_results(study: Study) -> bool:
    """Whether the test is a plain yes or no, so that there is no cutoff to choose."""
    rule = study.rule
    return study.counts.is_yes_or_no and not rule.columns and not rule.has_middle and not study.alerts


def is_untested(study: Study) -> bool:
    """Whether a rule's only figures are from the cases that it was set on."""
    standing = study.standing
    if has_two_results(study.development) and not standing.picking:
        return False
    if standing.has_seen_validation:  # the validation rows helped to set it, so no trial in them can clear it
        return True
    return standing.kind in ("starting", "explored") and not standing.trial


def decision_section(study: Study) -> Section:
    """The section that opens a report. Pass `study.at_decision()`, so that the rule is the decision's.

    A study that overlays its two sides gets the figures of its validation cases.
    """
    decided = study.analysis.decided
    pin = decided if decided in study.pins_here else None
    shown = study.in_validation if study.overlaid else study
    origin, *effects = rule_notes(shown, performance_view.of(shown))
    if shown.alerts:
        effects += [Note(alerts_sentence(shown, shown.rule)), terms_note(shown)]
    separation = separation_note(shown)
    warnings = []
    if is_beyond_chance(shown):
        effects.append(Note(separation.text))
    else:
        warnings.append(separation)
    if not shown.counts.is_plain:
        effects.append(Note(prevalence_line(shown, CaseCounts.of(shown.counts))))

    opening = [_statement(study, pin), *_changes(study), _reason(study, pin), origin]
    if shown.shows_validation:
        blocks = [*_in_validation(warnings), *opening, *_evidence(study), *_in_validation(effects)]
        blocks += validation_caution(shown)
    else:
        blocks = [*warnings, *opening, *effects, *_evidence(study)]
    return Section("Decision" if pin else "Rule", "", blocks)


def _changes(study: Study) -> list[Note]:
    """What has changed since any earlier periods."""
    if review.review_view.needs(study):
        return []
    result = review.review_view.of(study)
    return [Note(review.verdict(study, result), "caution" if result.changed else "plain")]


def _in_validation(notes: list[Note]) -> list[Note]:
    return [Note(f"In the validation cases: {note.text}", note.tone) for note in notes]


def _statement(study: Study, pin: Pin | None) -> Note:
    """The rule in words, with any subset. The name of its `pin` comes first, if it is the decision."""
    text = study.names.rule(study.rule)
    if pin:
        text = f"{pin.name}: {text}"
    if study.analysis.selection.where:
        text += f", in {words.listed(study.analysis.selection.where)}"
    return Note(f"{text}.", "lead")


def _reason(study: Study, pin: Pin | None) -> Note:
    """Why the decision was taken, or else why the rule is not a decision."""
    if pin:
        return Note(f"Reason: {pin.reason or 'none recorded.'}")
    decided = study.analysis.decided
    if decided:
        why = f"The decision, “{decided.name}”, cannot be judged on these data."
    else:
        why = "No decision has been recorded."
    return Note(f"{why} This is the rule under discussion.")


def _evidence(study: Study) -> list[Block]:
    """What other patients have shown of the rule, or that they have shown nothing."""
    standing = study.standing
    blocks: list[Block] = []
    if is_untested(study):
        optimism = "The rule was set on these same cases and not validated, so its figures are likely to be optimistic."
        blocks.append(Note(optimism, "caution"))
    if standing.judgement:
        validation = validation_view.of(study)
        blocks += [Note(headline(study, validation)), *findings(study, validation)]
    elif standing.trial and study.awaited_cohort:
        missing = f"The validation figures are missing, because “{study.awaited_cohort}” is not loaded."
        blocks.append(Note(missing, "caution"))
    removed = discarded_data(study.analysis)
    if removed:
        blocks.append(Note(f"Rules were also tried on {words.quoted(removed)}, since removed.", "caution"))
    return blocks
