"""The live view of a study's rule, whether that reads the score alone or has groups, a second test or both."""

from dataclasses import replace
from functools import partial

from cutline import metrics as m
from cutline.analyses.performance.group_cutoffs import gain_sentence, results_by_group
from cutline.analyses.performance.second_tests import cost_words
from cutline.document.chart_style import Figure
from cutline.study import Study

from .live_data import matrix_definitions, one_score_view, rule_setting, to_json
from .live_scores import stops_for
from .part_counts import first_test_counts, frame_of, parts_data
from .recorded_arithmetic import record
from .strip import strip_view


def view_and_setting(study: Study, most_stops: int = m.MOST_STOPS, strip: bool = False) -> tuple[str, Figure]:
    """The view, as JSON, and the setting for the study's rule. With `strip`, the view is the small one."""
    if study.rule.columns:  # its parts take the room of a backdrop
        study = replace(study, overlaid=False)
        return _nested_view(study, strip), _nested_setting(study)
    if strip:
        return strip_view(study), rule_setting(study)
    return one_score_view(study, most_stops=most_stops, table=True), rule_setting(study)


def _nested_view(study: Study, is_strip: bool) -> str:
    """A histogram for each part of the rule. It holds no cutoff, so it is built once for the columns that are read."""
    frame = frame_of(study)
    prevalence = study.analysis.prevalence
    vocabulary = study.analysis.vocabulary

    def build() -> str:
        parts = study.cache.results.get((parts_data, frame), lambda: parts_data(study, frame))
        view = {"is_strip": is_strip, "nested": parts}
        return to_json(view if is_strip else view | matrix_definitions(vocabulary, prevalence))

    return study.cache.results.get((_nested_view, frame, prevalence, vocabulary, is_strip), build)


def _nested_setting(study: Study) -> Figure:
    """The setting, with what a second test costs; or else with the groups' gain, and their counts between stops."""
    rule = study.rule
    shown = rule_setting(study)
    if rule.then:
        costs = study.analysis.costs
        if costs:
            shown["cost"] = record(partial(cost_words, study.vocabulary, costs), "second_tests")
        return shown

    groups = zip(first_test_counts(study), rule.parts, strict=True)
    shown["part_stops"] = [stops_for(counts, [part.thresholds]) if counts.total else None for counts, part in groups]
    shown["gain"] = gain_sentence(study, study.result_of(results_by_group))
    return shown
