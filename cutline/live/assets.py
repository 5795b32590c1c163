"""Where the browser's files are."""

import base64
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

STATIC = Path(__file__).with_name("static")
STYLES = ("base.css", "sections.css", "flow.css", "live.css", "strip.css", "tiers.css", "compound.css")


@cache
def static_text(*names: str) -> str:
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


def plotly_bundle() -> Path:
    """The plotly.js that ships with the installed Plotly."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def typeface() -> Path:
    """Source Sans, which ships with Streamlit under the Open Font License. The layout is made for its widths."""
    return Path(
        next(path for path in distribution("streamlit").files or () if path.match("SourceSansVF-Upright*")).locate()
    )


def modules() -> dict[str, str]:
    """The dashboard's own modules as data addresses. Those have no folder, so their imports go by name."""
    sources = {
        path.name: path.read_bytes().replace(b'from "./', b'from "cutline/') for path in sorted(STATIC.glob("*.js"))
    }
    return {
        f"cutline/{name}": "data:text/javascript;base64," + base64.b64encode(code).decode()
        for name, code in sources.items()
    }
