"""The words that go under a figure which leaves Cutline alone, to say which cases it shows."""

from cutline import metrics as m
from cutline import words
from cutline.study import Study


def cases_note(study: Study, counts: m.Counts | None) -> str:
    """The side, the subset and the event of a study; and how many cases a figure has, if it has one set of `counts`."""
    names = study.names
    parts = [f"In the {study.whose_cases} cases" if study.whose_cases else ""]
    parts += [f"Only {condition}" for condition in study.analysis.selection.where]
    if counts:
        weighted = ", weighted" if counts.is_weighted else ""
        cases = words.counted(counts.rows, "stay" if study.alerts else "case")
        parts.append(f"{cases}, {counts.event_rows:,} with “{names.event}”{weighted}")
    else:
        parts.append(f"The event is “{names.event}”")
    if study.alerts:
        parts.append(words.capitalised(study.analysis.scope.ward_terms))
    return ". ".join(filter(None, parts))
