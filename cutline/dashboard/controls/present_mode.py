"""Present: large type and no navigation, for a room."""

from cutline.dashboard import shell
from cutline.dashboard.session import visitor

from .widgets import button


def switch() -> None:
    state = visitor.current()
    button(
        "Stop presenting" if state.presenting else "Present",
        lambda: setattr(state, "presenting", not state.presenting),
        key="present",
        icon=":material/co_present:",
        shortcut="Esc" if state.presenting else None,
    )


def style(*more: str) -> None:
    """Load a page's own sheets, after Present's while it is on."""
    shell.style(*["presenting.css"] * visitor.current().presenting, *more)
