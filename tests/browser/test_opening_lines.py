"""In mid-drag, a first sentence keeps its numbers right and gives up a verdict that was for another rule."""

import pandas as pd

import cutline
from cutline import words
from scripts.harness import ROOT

from .looking import drag, shown

EXAMPLES = ROOT / "cutline" / "examples"


def test_the_verdict_on_subgroups_gives_way_in_mid_drag(visit):
    page = visit("/check")
    rows = pd.read_csv(EXAMPLES / "lvad.csv")
    sentence = page.locator(".note.lead").first
    assert "not clearly worse" in sentence.inner_text()
    site, measure = sentence.inner_text().split("“")[1].split(",")[0].split("”: ")
    is_event = measure.startswith("sensitivity")
    in_class = rows[(rows.outcome == "Died") == is_event]
    for _ in drag(page, page.get_by_role("slider"), (-60, 0), (45, 0)):
        right = (in_class.forest_risk >= shown(page)[0].low) == is_event
        own, whole = words.percent(right[in_class.site == site].mean()), words.percent(right.mean())
        assert sentence.inner_text() == f"In “{site}”: {measure.split()[0]} {own}, against {whole} in all cases."


def test_everyone_tested_counts_among_the_positive_calls_of_each_half(visit, tmp_path):
    rows = pd.read_csv(EXAMPLES / "follow-up.csv")
    later = rows.index >= len(rows) / 2
    rows = rows.assign(
        seen=["2024-03-01" if is_later else "2023-03-01" for is_later in later], weight=1 + rows.index % 2
    )
    rows["died"] = rows.index % 3 == 0
    options = {"time": "days", "horizon": 600, "weight": "weight", "group": "seen", "group_by": "year"}
    study = cutline.load(rows, "died", "risk_at_1_year", **options).changed(parts=("subgroups",))
    (tmp_path / "a.html").write_text(cutline.report_html(study), "utf-8")
    page = visit((tmp_path / "a.html").as_uri())
    for _ in drag(page, page.locator('[role="slider"]').last, (-40, 0), (25, 0)):
        positive = rows.weight * (rows.risk_at_1_year >= shown(page)[0].low)
        share = words.percent(positive[later].sum() / rows.weight[later].sum())
        assert f"and {share} of the later ones." in page.locator("body").text_content()
