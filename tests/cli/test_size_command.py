"""The command that gives the size of a study."""

import re
import shlex

import pytest

from scripts.harness import ROOT


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "that you expect"),
        ("--sensitivity 0.9", "Give a minimum"),
        ("--sensitivity 90 --half-width 5%", "at most 100%"),
        ("--sensitivity nan --half-width 5%", "at most 100%"),
        ("--sensitivity high", "such as 0.9 or 90%"),
        ("--sensitivity 0.9 --min-sensitivity 0.9", "must be above its minimum"),
        ("--sensitivity 0.9 --min-sensitivity 0.8999", "over 1,000,000"),
        ("--sensitivity 0.9 --min-sensitivity 0.8 --among-answers", "judged over all cases"),
        ("--sensitivity 0.9 --other-sensitivity 0.8 --only-other 0.2", "do not fit"),
        ("--auc 0.8 --other-auc 0.85", "above the other test's"),
        ("--auc 0.8 --half-width 0.0001", "over 1,000,000"),
    ],
)
def test_an_impossible_plan_is_refused(run, options, message):
    assert message in run("size", "--prevalence", "10%", *options.split(), refused=True)


def test_the_manuals_commands_run(run):
    lines = re.findall("^cutline (size .*)", (ROOT / "docs" / "planning.md").read_text("utf-8"), re.MULTILINE)
    assert "Enrol 1,410 patients, about 141 with the event" in run(*shlex.split(lines[0]))
    assert all(run(*shlex.split(line), "--json")["power"] >= 0.8 for line in lines[1:])
