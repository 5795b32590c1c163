"""Six synthetic cases, and short ways to load a file and see what was read."""

import pyarrow as pa

import cutline
from cutline.files.file_formats import DataFile

OUTCOMES = [0, 0, 1, 0, 1, 1]
SCORES = [0.12, 0.125, 0.3, 0.415, 0.51, 0.66]
BODY = "".join(f"{outcome},{score}\n" for outcome, score in zip(OUTCOMES, SCORES, strict=True))
CLEAN = "outcome,score\n" + BODY


def load(content, name="data.csv", outcome="outcome", score="score", **options):
    """The study of a file with this text or these bytes."""
    data = content.encode() if isinstance(content, str) else content
    return cutline.load(DataFile(name, data), outcome, score, **options)


def cases(study):
    """The outcomes and the scores of the cases that a study uses, as two lists."""
    used = study.cases.used
    return study.cases.outcomes.event[used].tolist(), study.cases.scores.values[used].tolist()


def left_out(study):
    """The file's row numbers that were left out, by reason."""
    return {reason: (places + study.table.first_row).tolist() for reason, places in study.cases.left_out.items()}


def with_scores(*cells, delimiter="\t"):
    """A file's text with these scores, and outcomes that alternate."""
    rows = "".join(f"{place % 2}{delimiter}{cell}\n" for place, cell in enumerate(cells))
    return f"outcome{delimiter}score\n" + rows


def with_outcomes(*cells):
    """A file's text with these outcomes, and scores that count up from 0."""
    return "outcome\tscore\n" + "".join(f"{cell}\t{place}\n" for place, cell in enumerate(cells))


def saved(table):
    """The whole table as a download has it, put together from small parts."""
    return pa.concat_tables(table.download_parts(7))
