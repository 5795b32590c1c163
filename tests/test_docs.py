"""The manual's examples run, and its tables match the code."""

import doctest
import re
import shlex
import shutil
import sqlite3

import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.cli import commands
from cutline.tables.size_limits import LIMITS
from scripts.harness import ROOT

PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
MANUAL = "\n".join(PAGES.values())


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "cutline" / "examples", tmp_path / "cutline" / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_commands_run(run):
    lines = re.findall(
        r"^cutline (?:evaluate|compare|figures|report|screen) .*",
        "".join(blocks("sh")).replace("\\\n", ""),
        re.MULTILINE,
    )
    assert len(lines) >= 6 and all(run(*shlex.split(line, comments=True)[1:]) for line in lines)


def test_the_library_examples_print_what_they_show():
    test = doctest.DocTestParser().get_doctest("\n".join(blocks("pycon")), {}, "manual", None, 0)
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried > 10 and not failed


def test_the_query_makes_a_count_table(cohort):
    rows = cohort.rename(columns={"risk": "score"})
    database = sqlite3.connect(":memory:")
    rows.to_sql("predictions", database)
    counted = cutline.load(pd.read_sql(blocks("sql")[0], database), "outcome", "score", event="Poor", count="n")
    database.close()
    assert counted.areas == cutline.load(rows, "outcome", "score", event="Poor").areas


def test_every_option_goal_and_limit_is_documented():
    options = {name for command in commands.commands.values() for option in command.params for name in option.opts}
    assert not [name for name in options if name.startswith("--") and f"`{name}" not in MANUAL]
    assert not [goal for goal in m.GOAL_WORDS if f"`{goal}" not in MANUAL and f",{goal}=" not in MANUAL]
    assert all(f"| {limit:,}" in MANUAL for limit in LIMITS.values())


def test_every_link_leads_somewhere():
    links = [path.parent / link for path, text in PAGES.items() for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    assert links and not [link for link in links if not link.exists()]
