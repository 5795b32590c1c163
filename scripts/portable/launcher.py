"""What Cutline.bat runs: the `cutline` command, writing only in the portable folder."""

import os
import re
import sys
import tempfile
from pathlib import Path


def arguments(call: str, given: list[str]) -> list[str]:
    """Explorer quotes a dropped file's name only if it has a space, and cmd then acts on any &, ^ or % in it.
    So the name is taken from `call`, the command line that cmd was started with.
    """
    dropped = re.search(r'\.bat" +"?([^"]+?)"? *"$', call, re.IGNORECASE)
    return [dropped[1]] if dropped and os.path.isfile(dropped[1]) else given  # noqa: PTH113 (false for any bad name)


def write_only_in(folder: Path) -> None:
    """TEMP and the home folder stay as they are, since the browser inherits them."""
    try:
        folder.mkdir(exist_ok=True)
        (folder / "in-use").touch()
    except OSError:
        sys.exit("Cutline cannot write in its own folder. Copy the folder to one of yours, and open Cutline there.")
    tempfile.tempdir = str(folder)
    os.environ["MPLCONFIGDIR"] = str(folder / "matplotlib")


if __name__ == "__main__":
    write_only_in(Path(__file__).parent.parent / "temp")
    asked = arguments(os.environ.get("CUTLINE_CALL", "") if "CUTLINE_OWN_WINDOW" in os.environ else "", sys.argv[1:])
    if len(asked) < 2:
        print("Starting Cutline. The first time can take a minute.", file=sys.stderr, flush=True)

    from cutline.cli import main

    main(asked)
