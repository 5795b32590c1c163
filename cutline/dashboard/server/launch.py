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
from cutline.study.opening import read
from cutline.study.shaping import study_of_new_table
from cutline.tables.table import TableLayout

from .bind_address import LOOPBACK, ServerAddress
from .memory_budget import default_limit

_SECONDS_FOR_BROWSER_TO_START = 120


@dataclass(frozen=True, repr=False)
class CommandLineFile:
    """The file that Cutline was started with, and its study. Only a visitor with the `token` gets them."""

    file: DataFile
    study: Study
    token: str

    def admits(self, token: str) -> bool:
        """Whether a visitor's token is this file's."""
        return secrets.compare_digest(token.encode(), self.token.encode())


command_line_file: CommandLineFile | None = None
memory_limit: int | None = None  # in bytes, for all visitors; None under `streamlit run`
_is_announced = False


def serve(
    address: ServerAddress, file: DataFile | None, study: Study | None, browser: bool, memory: int | None = None
) -> None:
    """Print the dashboard's link and run it until it is stopped. A `file` with no `study` has its columns guessed.

    `memory` is the budget in bytes, in place of the default.
    """
    from streamlit.web import cli

    global command_line_file, memory_limit
    memory_limit = memory or default_limit(is_shared=bool(address.hosts))
    link = address.link
    if file:
        study = study or study_of_new_table(read(file), TableLayout(), file)
        command_line_file = CommandLineFile(file, study, token=secrets.token_urlsafe(24))
        link += f"?token={command_line_file.token}"
        _announce(f"Anyone with this link can see {printable(file.name)}", link)
    else:
        _announce("Cutline is at", link)
    if browser and not address.hosts:
        threading.Thread(target=_open_browser, args=[link], daemon=True).start()
    cli.main(["run", str(_app_script()), *_streamlit_flags(address)], prog_name="streamlit")


def _app_script() -> Path:
    """The path of `app.py`, which a wheel has inside the package and a clone has beside it."""
    package = Path(__file__).parents[2]
    in_wheel = package / "app.py"
    return in_wheel if in_wheel.exists() else package.parent / "app.py"


def _streamlit_flags(address: ServerAddress) -> list[str]:
    """The settings that must hold. As flags, they outrank the environment and any other configuration."""
    return [
        f"--server.address={address.listen}",
        f"--server.port={address.port}",
        *(f"--server.allowedHosts={name}" for name in ("localhost", LOOPBACK, address.host, *address.hosts)),
        f"--browser.serverAddress={address.host}",
        "--browser.gatherUsageStats=false",
        f"--server.baseUrlPath={address.prefix}",
        "--server.headless=true",
        "--logger.hideWelcomeMessage=true",  # its link has no token
    ]


def announce_once() -> None:
    """Print the link if `serve` has not, as under `streamlit run`, whose own welcome is hidden for its advertising."""
    import streamlit as st

    if _is_announced:
        return
    host = st.get_option("browser.serverAddress")
    prefix = st.get_option("server.baseUrlPath").strip("/")
    address = ServerAddress(listen=host, port=st.get_option("server.port"), hosts=(host,), prefix=prefix)
    _announce("Cutline is at", address.link)


def _announce(heading: str, link: str) -> None:
    global _is_announced
    _is_announced = True
    print(f"{heading}:\n  {link}\nKeep this window open while you work. To stop, close it or press Ctrl+C.", flush=True)


def _open_browser(link: str) -> None:
    """Open the link once the server is up."""
    from streamlit import runtime

    while not runtime.exists():  # until then, the port could still be another program's
        time.sleep(0.05)
    if command_line_file:
        _open_by_private_page(link)
    else:
        webbrowser.open(link)


def _open_by_private_page(link: str) -> None:
    """Open a file that leads on to a link with a token. Any user of the machine can read a browser's command line."""
    target = html.escape(link)
    with tempfile.TemporaryDirectory(prefix="cutline-") as folder:
        page = Path(folder) / "open.html"
        page.touch(0o600)
        page.write_text(f'<meta http-equiv="refresh" content="0;url={target}"><a href="{target}">Open Cutline</a>')
        webbrowser.open(str(page) if sys.platform == "win32" else page.as_uri())  # Windows may misread escaped accents
        time.sleep(_SECONDS_FOR_BROWSER_TO_START)
