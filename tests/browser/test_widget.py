"""The widget's two halves, joined by a stand-in for a notebook. `scripts/check_notebook.py` uses a real one."""

import numpy as np
from playwright.sync_api import expect

import cutline

HOST = """async (code) => {
    const listeners = [];
    const model = { send: toPython, on: (_, listener) => listeners.push(listener) };
    window.fromPython = (message, texts) => {
        window.answered ??= message.move;
        listeners.forEach((listener) => listener(message, texts.map((text) => new TextEncoder().encode(text))));
    };
    (await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })))).default.render({
        model, el: document.querySelector("div"),
    });
}"""


def in_a_cell(browser, view):
    """A page that stands in for a notebook, and the widget's frame in it."""
    page = browser.new_page()
    view.send = lambda message, buffers=(): page.evaluate(
        "([message, texts]) => fromPython(message, texts)", [message, [buffer.decode() for buffer in buffers]]
    )
    page.expose_function("toPython", lambda message: view._handle_custom_msg(message, []))
    page.set_content("<body style='background: #111'><div></div>")
    page.evaluate(HOST, view._esm)
    return page, page.frame_locator("iframe")


def test_a_cell_shows_the_view_and_shares_its_rule_with_python(browser):
    view = cutline.explore(np.arange(100) % 3 == 0, np.arange(100) / 100, rule=0.5)
    page, frame = in_a_cell(browser, view)
    frame.get_by_role("slider").first.press("ArrowRight")
    expect(frame.locator("html")).to_have_class("dark")
    expect(frame.locator("[data-cell=tp]").first).to_have_text("17")
    page.wait_for_function("() => window.answered")
    assert 0.5 < view.rule.low <= 0.51
    view.rule = 0.895
    expect(frame.locator("[data-cell=tp]").first).to_have_text("4")
    page.close()


def test_a_pathway_moves_in_a_cell(browser):
    bands = {"Female": (0.12, 0.3), "Male": (0.15, 0.25)}
    study = cutline.example("lvad").with_groups("sex", bands).with_second_test("clinical_score", 2)
    view = cutline.explore(study)
    page, frame = in_a_cell(browser, view)
    frame.get_by_role("slider").nth(3).press("PageUp")
    page.wait_for_function("() => window.answered")
    assert view.rule.by_group.rules[1].high > 0.25 and view.rule.then.cutoff == study.rule.then.cutoff
    assert view.study.matrix != study.matrix
    for cell in ("tp", "fp", "fn", "tn"):
        expect(frame.locator(f"[data-cell={cell}]").first).to_have_text(str(getattr(view.study.matrix, cell)))
    page.close()
