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


def test_a_cell_shows_the_view_and_shares_its_rule_with_python(browser):
    page, scores = browser.new_page(), np.arange(100) / 100
    view = cutline.explore(np.arange(100) % 3 == 0, scores, rule=0.5)
    view.send = lambda message, buffers=(): page.evaluate(
        "([message, texts]) => fromPython(message, texts)", [message, [each.decode() for each in buffers]]
    )
    page.expose_function("toPython", lambda message: view._handle_custom_msg(message, []))
    page.set_content("<body style='background: #111'><div></div>")
    page.evaluate(HOST, view._esm)
    frame = page.frame_locator("iframe")
    frame.get_by_role("slider").first.press("ArrowRight")
    expect(frame.locator("html")).to_have_class("dark")
    expect(frame.locator("[data-cell=tp]").first).to_have_text("17")
    page.wait_for_function("() => window.answered")
    assert 0.5 < view.rule.low <= 0.51
    view.rule = 0.895
    expect(frame.locator("[data-cell=tp]").first).to_have_text("4")
    page.close()
