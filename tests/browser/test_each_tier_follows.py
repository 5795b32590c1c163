"""Each tier's numbers on Over time and After a result follow a drag of an inner edge, with no server."""

import cutline
from cutline import metrics as m
from cutline.analyses.check.follow_up import over_time_view
from cutline.analyses.check.post_test import post_test_view
from tests.analyses.test_each_tier import HORIZON, TIERS, load, patients

from .looking import drag


def test_the_report_in_mid_drag_says_what_python_says_of_the_same_edges(visit, tmp_path):
    rule = TIERS["eight"]
    study = load(patients(rule), rule, time="days", horizon=HORIZON).changed(parts=("over_time", "post_test"))
    path = tmp_path / "report.html"
    path.write_text(cutline.report_html(study), "utf-8")
    page = visit(path.as_uri())
    handles = page.locator(".live").first.locator('[role="slider"]')
    icons = page.locator("section:has(.dial) figure").last.locator(".overlay path")

    for _ in drag(page, handles.nth(3), (14, 0)):
        page.evaluate(
            "async () => { await new Promise(requestAnimationFrame); await new Promise(requestAnimationFrame) }"
        )
        edges = [float(handle.get_attribute("aria-valuenow")) for handle in handles.all()]
        dragged = study.with_rule(m.Thresholds.tiers(edges))
        assert dragged.rule != rule
        text = " ".join(page.locator("body").inner_text().split())
        lead, _, _, at_risk, _ = over_time_view(dragged).parts
        assert lead.text in text
        assert all(" ".join(map(str, row.cells)) in text for row in at_risk.rows)
        assert post_test_view(dragged).parts[0].text in text
        assert "".join(icon.get_attribute("d") for icon in icons.all()).count("M") == 1000
