"""A page without a browser, with as much of the shell round it as its controls need."""

from streamlit.testing.v1 import AppTest

from scripts.harness import ROOT

SCRIPT = """
import runpy
from cutline.dashboard.controls import widgets
from cutline.dashboard.session import visitor

visitor.current().settle()
with widgets.explained():
    runpy.run_path({path!r})
widgets.finish_inputs()
"""


def page_app(name):
    return AppTest.from_string(SCRIPT.format(path=str(ROOT / "pages" / f"{name}.py")), default_timeout=60)
