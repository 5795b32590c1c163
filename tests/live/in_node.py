"""Running the browser's models in Node.js. `drive_models.js` is the other half."""

import json
import shutil
import subprocess
from pathlib import Path

import playwright

from cutline import metrics as m
from cutline.live.live_data import to_json
from cutline.live.rule_view import view_and_setting

NODE = shutil.which("node", path=Path(playwright.__file__).with_name("driver"))  # so the tests need only pip


def edits(study, steps, most_stops=m.MOST_STOPS, offline=False):
    """A job that takes these steps in the study's live view, and gives the model's state after each."""
    view, setting = view_and_setting(study, most_stops)
    return {"kind": "edit", "view": json.loads(view), "setting": setting, "steps": steps, "offline": offline}


def run(*jobs):
    """The result of each job."""
    command = [NODE, Path(__file__).with_name("drive_models.js")]
    ended = subprocess.run(command, input=to_json(jobs).encode(), capture_output=True, check=False)
    assert ended.returncode == 0, ended.stderr.decode()
    return json.loads(ended.stdout)
