"""Where the browser's files are."""

import base64
from functools import cache
from importlib.util import find_spec
from pathlib import Path

STATIC = Path(__file__).with_name("static")
STYLES = ("base.css", "sections.css", "flow.css", "live.css", "strip.css", "tiers.css", "compound.css")


@cache
def static_text(*names: str) -> str:
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


def _folder(package: str) -> Path:
    """Without importing it."""
    found = find_spec(package)
    assert found and found.origin
    return Path(found.origin).parent


def plotly_bundle() -> Path:
    """The plotly.js that ships with the installed Plotly."""
    return _folder("plotly") / "package_data" / "plotly.min.js"


def typeface() -> Path:
    """Source Sans, which ships with Streamlit under the Open Font License. The layout is made for its widths."""
    return next((_folder("streamlit") / "static").rglob("SourceSansVF-Upright*"))


def modules() -> dict[str, str]:
    """The dashboard's own modules as data addresses. Those have no folder, so their imports go by name."""
    sources = {
        path.name: path.read_bytes().replace(b'from "./', b'from "cutline/') for path in sorted(STATIC.glob("*.js"))
    }
    return {
        f"cutline/{name}": "data:text/javascript;base64," + base64.b64encode(code).decode()
        for name, code in sources.items()
    }
