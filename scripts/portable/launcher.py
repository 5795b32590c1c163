"""What Cutline.bat runs: the `cutline` command, writing only in the portable folder."""

import os
import re
import sys
import tempfile
from pathlib import Path


def arguments(command_line: str, as_split: list[str]) -> list[str]:
    """Cutline's arguments: the name of a file that was dropped on Cutline.bat, or else those that cmd split.

    Explorer quotes a dropped file's name only if it has a space, and cmd then acts on any &, ^ or % in it.
    So the name is taken from the command line that cmd was started with.
    """
    dropped = re.search(r'\.bat" +"?([^"]+?)"? *"$', command_line, re.IGNORECASE)
    if dropped and os.path.isfile(dropped[1]):  # noqa: PTH113 (false for any bad name)
        return [dropped[1]]
    return as_split


def write_only_in(folder: Path) -> None:
    """Send temporary files and Matplotlib's cache to a folder, or exit if it cannot be written in.

    TEMP and the home folder stay as they are, since the browser inherits them.
    """
    try:
        folder.mkdir(exist_ok=True)
        (folder / "in-use").touch()
    except OSError:
        sys.exit("Cutline cannot write in its own folder. Copy the folder to one of yours, and open Cutline there.")
    tempfile.tempdir = str(folder)
    os.environ["MPLCONFIGDIR"] = str(folder / "matplotlib")


if __name__ == "__main__":
    write_only_in(Path(__file__).parent.parent / "temp")
    has_own_window = "CUTLINE_OWN_WINDOW" in os.environ
    cutline_arguments = arguments(os.environ.get("CUTLINE_CALL", "") if has_own_window else "", sys.argv[1:])
    if len(cutline_arguments) < 2:  # nothing, or one file, opens the dashboard
        print("Starting Cutline. The first time can take a minute.", file=sys.stderr, flush=True)

    from cutline.cli import main

    main(cutline_arguments)
