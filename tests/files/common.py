import pyarrow as pa

import cutline
from cutline.files.file_formats import File

OUTCOMES = [0, 0, 1, 0, 1, 1]
SCORES = [0.12, 0.125, 0.3, 0.415, 0.51, 0.66]
BODY = "".join(f"{outcome},{score}\n" for outcome, score in zip(OUTCOMES, SCORES, strict=True))
CLEAN = "outcome,score\n" + BODY


def load(content, name="data.csv", outcome="outcome", score="score", **options):
    return cutline.load(
        File(name, content.encode() if isinstance(content, str) else content), outcome, score, **options
    )


def cases(study):
    found = study.cases
    return found.outcomes.event[found.used].tolist(), found.scores.values[found.used].tolist()


def left_out(study):
    return {reason: (places + study.table.first_row).tolist() for reason, places in study.cases.left_out.items()}


def with_scores(*cells, delimiter="\t"):
    return f"outcome{delimiter}score\n" + "".join(f"{at % 2}{delimiter}{cell}\n" for at, cell in enumerate(cells))


def with_outcomes(*cells):
    return "outcome\tscore\n" + "".join(f"{cell}\t{at}\n" for at, cell in enumerate(cells))


def saved(table):
    return pa.concat_tables(table.as_saved(7))
