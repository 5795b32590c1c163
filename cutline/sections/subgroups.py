"""The rule in each group."""

from cutline import words
from cutline.results import performance as results
from cutline.study import Study

from .blocks import Block, Chart, Grid, Note, Row
from .cells import count, with_interval
from .figures.checks import forest
from .view import view

FEW = 10


def _caveat(sizes: results.Sizes) -> str:
    smaller, which = min((sizes.events, "events"), (sizes.used - sizes.events, "non-events"))
    return f"no {which}" if smaller == 0 else f"few {which}" if smaller < FEW else ""


@view(
    "Subgroups",
    "Does the rule work equally well in every group?",
    results.subgroups,
    key="groups",
    part="subgroups",
    page="check",
    settings=("group",),
    needs=lambda study: "" if study.analysis.group else "Choose a column to split by, such as site or sex.",
    methods=lambda study: [f"Subgroups by “{study.analysis.group}” are descriptive; no test was made between them."],
)
def subgroups(study: Study, found: dict[str, results.AtRule]) -> list[Block]:
    column, band = study.analysis.group, study.rule.is_band
    keys = ("sensitivity", "specificity", "ppv", "reportable" if band else "npv", "auc")
    lines, rows = [], list[Row]()
    for name, group in [("All cases", study.view(results.performance)), *found.items()]:
        sizes, caveat, measures = group.cases, _caveat(group.cases), group.measures | {"auc": group.curve["auc"]}
        label = f"{words.shortened(name, 26)} (n = {sizes.used:,}{', ' * bool(caveat)}{caveat})"
        lines.append((label, {key: measures[key] for key in keys}))
        shares = [with_interval(measures[key], words.style(key)) for key in keys]
        rows.append(
            Row([name, caveat, count(sizes.used), count(sizes.events, sizes.prevalence), *shares], marked=not rows)
        )
    among = " Sensitivity, specificity and PPV are among the cases with an answer; AUC is over all." * band
    return [
        [Chart(f"By {column}, with 95% intervals", lambda: forest(lines), 70 + 32 * len(lines))],
        Grid(f"By {column}", ["Group", "Caveat", "Cases", "Events", *map(words.label, keys)], rows, 2),
        Note(f"“Few” means under {FEW}. Small groups differ widely by chance alone, so compare the intervals.{among}"),
    ]
