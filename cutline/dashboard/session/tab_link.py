"""What a session knows of its browser tab, and what is on its way between the two."""

import secrets
from dataclasses import dataclass, field

from cutline.files.file_formats import DataFile

# Streamlit's session state holds a page's open tab and its forms under keys that begin so. The browser tab keeps them.
FORM_PREFIXES = ("goal", "views-")
TICKED_MARKERS = "ticked"  # this key is kept too


@dataclass(frozen=True)
class Upload:
    """A file that the tab has sent. Its `role`, a key of `upload_handlers.HANDLERS`, says what it is for."""

    role: str
    file: DataFile


@dataclass(eq=False)
class TabLink:
    """One session's end of the line to its browser tab.

    Attributes:
        key: The secret by which the tab, and nobody else, reaches the session.
        is_arriving: Whether the session still waits for the tab to say what it held before.
        waits_for_room: Whether the memory was too full to restore the tab, which must therefore greet again.
        greeting: The tab's account of that, until it is read.
        held: The files' bytes, under the handles that the tab knows them by.
        inbox: The uploads that are still to be read.
        outbox: The downloads that are still to be fetched, by handle.
        last_heard: The time of the tab's last message, by the tab's clock.
        last_chosen: For each role, the time at which the visitor chose the newest upload to have arrived.
        half_typed: The text that the tab found in its boxes, by the CSS classes of their keys.
        field_keys: The keys of the widgets whose values are no part of the analysis. The tab keeps those values.
    """

    key: str = field(default_factory=secrets.token_urlsafe, repr=False)
    is_arriving: bool = False
    waits_for_room: bool = False
    greeting: bytes | None = field(default=None, repr=False)
    held: dict[str, bytes] = field(default_factory=dict, repr=False)
    inbox: list[Upload] = field(default_factory=list)
    outbox: dict[str, DataFile] = field(default_factory=dict, repr=False)
    last_heard: int = 0
    last_chosen: dict[str, int] = field(default_factory=dict)
    half_typed: dict[str, str] = field(default_factory=dict, repr=False)
    field_keys: set[str] = field(default_factory=set)

    def keeps(self, key: str) -> bool:
        """Whether the tab keeps the value that Streamlit's session state has under this key."""
        return key in self.field_keys or key == TICKED_MARKERS or key.startswith(FORM_PREFIXES)
