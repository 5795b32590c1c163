"""Decide's buttons give the rule's files."""

import cutline
from tests.running import page_app


def test_each_button_sends_its_file():
    app = page_app("decide").run()
    for label in ("Excel calculator", "SQL query", "JSON for Python"):
        next(button for button in app.button if button.label == label).click().run()
    files = {file.name: file.data for file in app.session_state["session"].tab.outbox.values()}
    assert list(files) == ["cutline-rule.xlsx", "cutline-rule.sql", "cutline-rule.json"]
    assert cutline.load_rule(files["cutline-rule.json"]).rule == cutline.example("lvad").rule
