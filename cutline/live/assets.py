"""Where the browser's files are."""

import base64
from functools import cache
from importlib.util import find_spec
from pathlib import Path

STATIC = Path(__file__).with_name("static")
STYLES = ("base.css", "sections.css", "flow.css", "live.css", "strip.css", "tiers.css", "nested.css")


@cache
def static_text(*names: str) -> str:
    """The text of some files in `static/`, one after another."""
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


def _package_folder(package: str) -> Path:
    """The folder of an installed package, found without importing it."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


def plotly_bundle() -> Path:
    """The plotly.js that ships with the installed Plotly."""
    return _package_folder("plotly") / "package_data" / "plotly.min.js"


def typeface() -> Path:
    """Source Sans, which ships with Streamlit under the Open Font License. The layout is made for its widths."""
    return next((_package_folder("streamlit") / "static").rglob("SourceSansVF-Upright*"))


def import_map() -> dict[str, str]:
    """An import map of Cutline's JavaScript modules as data addresses, for a page that has no server.

    A data address has no folder, so the modules are made to import each other by name.
    """
    addresses = {}
    for path in sorted(STATIC.glob("*.js")):
        code = path.read_bytes().replace(b'from "./', b'from "cutline/')
        addresses[f"cutline/{path.name}"] = "data:text/javascript;base64," + base64.b64encode(code).decode()
    return addresses
