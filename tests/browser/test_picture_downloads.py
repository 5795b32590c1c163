"""Names, and figures for print, on a page and in the offline report."""

from PIL import Image

import cutline
from scripts.harness import go, type_in

from .looking import download, drag, shown


def test_a_download_has_the_names_the_dragged_rule_and_its_print_size(visit, tmp_path):
    page = visit("/data")
    page.get_by_text("Names and unit").click()
    type_in(page, "The score,", "Forest")
    type_in(page, "Its unit", "units")
    named = cutline.example("lvad").with_names(score="Forest", unit="units").changed(parts=())
    (report := tmp_path / "report.html").write_text(cutline.report_html(named), "utf-8")
    go(page, "Explore")
    for each in (page, visit(report.as_uri(), viewport={"width": 900, "height": 700})):
        list(drag(each, each.get_by_role("slider").first, (60, 0)))
        text = download(each, "ROC curve as SVG", tmp_path).read_text("utf-8")
        assert f"Positive if Forest ≥ {shown(each)[0].low:g} units" in text and "Forest: AUC" in text
        image = Image.open(download(each, "ROC curve as PNG", tmp_path))
        assert image.width == 1004 and round(image.info["dpi"][0]) == 300


def test_a_legend_that_wraps_keeps_every_line(visit):
    graph = visit("/report", viewport={"width": 900, "height": 700}).locator(".graph").first
    legend = graph.locator(".legend .bg").bounding_box()
    assert legend["height"] > 40 and legend["y"] > graph.bounding_box()["y"] - 1
