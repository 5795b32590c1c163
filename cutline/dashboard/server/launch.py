"""Start the dashboard, and hold the file that was named on the command line."""

import html
import secrets
import sys
import tempfile
import threading
import time
import webbrowser
from dataclasses import dataclass
from pathlib import Path

from cutline.files.file_formats import DataFile
from cutline.report.section_text import printable
from cutline.study import Study
from cutline.study.opening import guessed, read
from cutline.tables.table import TableLayout

from .bind_address import LOOPBACK, Address


@dataclass(frozen=True, repr=False)
class Opening:
    """The named file. Only a visitor with the token gets it."""

    file: DataFile
    study: Study
    token: str

    def admits(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self.token.encode())


opening: Opening | None = None
_announced = False


def serve(address: Address, file: DataFile | None, study: Study | None, browser: bool) -> None:
    from streamlit.web import cli

    global opening
    link, words = address.link, "Cutline is at"
    if file:
        opening = Opening(file, study or guessed(read(file), TableLayout()), secrets.token_urlsafe(24))
        link, words = f"{link}?token={opening.token}", f"Anyone with this link can see {printable(file.name)}"
    package = Path(__file__).parents[2]
    app = next(folder / "app.py" for folder in (package, package.parent) if (folder / "app.py").exists())
    # Flags outrank the environment and any other configuration, so these hold whatever those say.
    flags = [
        f"--server.address={address.listen}",
        f"--server.port={address.port}",
        *(f"--server.allowedHosts={name}" for name in ("localhost", LOOPBACK, address.host, *address.hosts)),
        f"--browser.serverAddress={address.host}",
        "--browser.gatherUsageStats=false",
        f"--server.baseUrlPath={address.prefix}",
        "--server.headless=true",
        "--logger.hideWelcomeMessage=true",  # its link has no token
    ]
    _announce(words, link)
    if browser and not address.hosts:
        threading.Thread(target=_open_browser, args=[link], daemon=True).start()
    cli.main(["run", str(app), *flags], prog_name="streamlit")


def announce_once() -> None:
    """Under `streamlit run`, whose own welcome is hidden because it comes with advertising."""
    import streamlit as st

    if not _announced:
        host, port, path = map(st.get_option, ("browser.serverAddress", "server.port", "server.baseUrlPath"))
        _announce("Cutline is at", Address(host, port, (host,), path.strip("/")).link)


def _announce(words: str, link: str) -> None:
    global _announced
    _announced = True
    print(f"{words}:\n  {link}\nKeep this window open while you work. To stop, close it or press Ctrl+C.", flush=True)


def _open_browser(link: str) -> None:
    """Any user of the machine can read a browser's command line, so that names a private page which leads on."""
    from streamlit import runtime

    while not runtime.exists():  # until then, the port could still be another program's
        time.sleep(0.05)
    if not opening:
        webbrowser.open(link)
        return
    with tempfile.TemporaryDirectory(prefix="cutline-") as folder:
        page, target = Path(folder) / "open.html", html.escape(link)
        page.touch(0o600)
        page.write_text(f'<meta http-equiv="refresh" content="0;url={target}"><a href="{target}">Open Cutline</a>')
        webbrowser.open(str(page) if sys.platform == "win32" else page.as_uri())  # Windows may misread escaped accents
        time.sleep(120)
