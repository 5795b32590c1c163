"""Present: large type and no navigation, for a room."""

from cutline.dashboard import shell
from cutline.dashboard.session import visitor

from .widgets import button


def switch() -> None:
    """Draw the button that starts or stops presenting."""
    session = visitor.current()

    def toggle() -> None:
        session.presenting = not session.presenting

    label = "Stop presenting" if session.presenting else "Present"
    shortcut = "Esc" if session.presenting else None
    button(label, toggle, key="present", icon=":material/co_present:", shortcut=shortcut)


def add_styles(*page_sheets: str) -> None:
    """Load a page's own style sheets, after Present's while it is on."""
    if visitor.current().presenting:
        shell.add_styles("presenting.css", *page_sheets)
    else:
        shell.add_styles(*page_sheets)
