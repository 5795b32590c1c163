"""Reading and moving a live view."""

import cutline
from cutline import metrics as m
from scripts.harness import centre, settle


def shown(page, within=".live"):
    """The rule and the matrix as they stand on the page after the next frame."""
    edges, cells = page.locator(within).first.evaluate(
        """async (view) => {
          await new Promise(requestAnimationFrame);
          await new Promise(requestAnimationFrame);
          const all = (selector) => [...view.querySelectorAll(selector)];
          return [
            all('[role="slider"]').map((handle) => handle.getAttribute("aria-valuenow")),
            all("[data-cell]").map((cell) => [cell.dataset.cell, cell.textContent.replaceAll(",", "")]),
          ];
        }"""
    )
    return m.Thresholds(float(edges[0]), float(edges[-1])), m.Matrix(**{cell: int(count) for cell, count in cells})


def drag(page, element, *offsets):
    """Press on an element, and pause at each offset from it with the button still down."""
    element.scroll_into_view_if_needed()
    x, y = centre(element)
    page.mouse.move(x, y)
    page.mouse.down()
    for right, down in offsets:
        page.mouse.move(x + right, y + down, steps=3)
        yield
    page.mouse.up()
    settle(page)


def open_report(visit, study, folder):
    """Write a study's offline report, and open it."""
    path = folder / "report.html"
    path.write_text(cutline.report_html(study), "utf-8")
    return visit(path.as_uri())


def text(page):
    return page.locator("body").inner_text()


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def display(page, option):
    """Pick an option in the Display menu, and close the menu."""
    page.get_by_role("button", name="Display").click()
    page.get_by_role("group", name="Display").get_by_text(option, exact=True).click()
    page.keyboard.press("Escape")
    settle(page)


def more_rules(page, kind, column=None):
    """Pick a kind of rule under "More rules", and then any column."""
    page.get_by_role("button", name="More rules").click()
    for label in filter(None, (kind, column)):
        page.get_by_role("dialog", name="More rules").locator("b", has_text=label).first.click()
    settle(page)
