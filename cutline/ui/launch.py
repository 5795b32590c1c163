"""Start the dashboard, and hold the file that was named on the command line."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from cutline.reading.files import File
from cutline.reading.table import Layout
from cutline.study import Study
from cutline.study.opening import guessed, read

LOOPBACK = "127.0.0.1"
RUN = secrets.token_hex(8)  # tells a reload from a visit to a server that was started anew


@dataclass(frozen=True)
class Address:
    """`hosts` are the names under which others may connect; with none, only this machine can."""

    port: int | None = None
    hosts: tuple[str, ...] = ()
    listen: str | None = None
    prefix: str = ""


@dataclass(frozen=True)
class Opening:
    """The named file. When the dashboard is shared, only a visitor with the token gets it."""

    file: File
    study: Study
    token: str | None

    def admits(self, token: str) -> bool:
        return self.token is None or secrets.compare_digest(token.encode(), self.token.encode())


opening: Opening | None = None


def serve(address: Address, file: File | None, study: Study | None, browser: bool) -> None:
    from streamlit.web import cli

    global opening
    if file:
        token = secrets.token_urlsafe(24) if address.hosts else None
        opening = Opening(file, study or guessed(read(file), Layout()), token)
    package = Path(__file__).parent.parent
    app = next(folder / "app.py" for folder in (package, package.parent) if (folder / "app.py").exists())
    host = address.hosts[0] if address.hosts else LOOPBACK
    # Flags outrank the environment and any other configuration, so these hold whatever those say.
    flags = [
        f"--server.address={(address.listen or '0.0.0.0') if address.hosts else LOOPBACK}",
        *(f"--server.allowedHosts={name}" for name in ("localhost", LOOPBACK, *address.hosts)),
        f"--browser.serverAddress={host}",
        "--browser.gatherUsageStats=false",
        f"--server.baseUrlPath={address.prefix}",
        *(["--server.headless=true"] if not browser or address.hosts else []),
    ]
    port = address.port or (8501 if address.hosts else None)
    if opening and opening.token:
        link = f"http://{host}:{port}/{address.prefix}{'/' * bool(address.prefix)}?token={opening.token}"
        print(f"Anyone with this link can see {opening.file.name}:\n  {link}", flush=True)
    cli.main(["run", str(app), *flags, *([f"--server.port={port}"] if port else [])], prog_name="streamlit")
