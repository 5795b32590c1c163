"""The rule strip: the small live view that tops the pages whose results follow a drag."""

from cutline.document.chart_style import Figure
from cutline.study import Study

from .live_data import to_json
from .live_measures import tier_definitions
from .live_scores import backdrop_data, cases_shown, score_data

STRIP_STOPS = 3000  # more than its pixels, and few enough to send every subgroup's counts at each


def strip_score(study: Study, most_stops: int = STRIP_STOPS) -> Figure:
    """The current score's histograms and stops, which the strip and the sections under it share."""
    key = (strip_score, cases_shown(study), most_stops)
    return study.cache.results.get(key, lambda: score_data(study, study.cases, study.counts, most_stops))


def strip_view(study: Study) -> str:
    """The strip of a rule on the score alone, as JSON. It holds no rule, so it is built once."""

    def build() -> str:
        view = {"is_strip": True, "scores": [strip_score(study)], "tiers": tier_definitions(study.vocabulary)}
        return to_json(view | backdrop_data(study, STRIP_STOPS))

    return study.cache.results.get((strip_view, cases_shown(study), study.analysis.vocabulary), build)
