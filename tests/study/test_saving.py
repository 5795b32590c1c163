"""`saved/` keeps a file of every format version, for good. Never edit one."""

import json
from dataclasses import is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import msgspec
import pytest

import cutline
from cutline.study import saved
from cutline.study.analysis import Analysis
from cutline.study.saved.version_2 import SavedAnalysis
from cutline.study.standing import discarded_data

SAVED = Path(__file__).with_name("saved")


def without_signs(data):
    return json.loads(json.dumps(data).replace(', "sign": "="', ""))


def test_version_1_opens_whole():
    old = json.loads((SAVED / "version-1.json").read_bytes())["analysis"]
    now = json.loads(saved.dump(saved.load((SAVED / "version-1.json").read_bytes())))["analysis"]
    assert all(now[key] == old[key] for key in old.keys() - {"entries", "pins", "judged", "selection", "source"})
    assert old["source"].items() <= now["source"].items()
    assert old["selection"].pop("outcome").items() <= now["selection"]["outcome"].items()
    assert old["selection"].items() <= without_signs(now["selection"]).items()
    assert all(
        entry["score"].items() <= score.items() for entry, score in zip(old["entries"], now["scores"], strict=True)
    )
    for before, pin in zip(old["pins"], now["pins"], strict=True):
        assert (pin["name"], pin["note"], pin["reason"]) == (before["name"], before["note"], before.get("reason", ""))
        assert (pin["rule"]["rule"], without_signs(pin["where"])) == (
            before["stated"]["rule"] | dict.fromkeys(["inner", "names", "per_group", "second_test"]),
            old["selection"]["where"],
        )


def test_version_1_keeps_its_verdicts_tries_and_discarded_files(run, tmp_path):
    command = ("evaluate", SAVED / "version-1.csv", "--analysis", SAVED / "version-1-tried.json", "--json")
    found = run(*command, "--save", tmp_path / "2.json")
    screen, downward = found["pins"]
    assert found["rule"]["origin"].startswith("Tested on version-1-second.csv, where it missed its target.")
    assert (screen["note"], screen["reason"], screen["is_decision"]) == ("Synthetic.", "Few missed", True)
    assert downward["figures"]["rule"]["text"] == "Positive if marker ≤ 2"
    assert discarded_data(saved.load((tmp_path / "2.json").read_bytes())) == ["first try.csv"]
    again = run(*command, "--validate", SAVED / "version-1-second.csv")["validation"]
    assert (again["verdict"], again["tries"], again["counts"]["tp"]) == ("missed", 2, 1)


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.json")), ids=lambda path: path.name)
def test_saving_again_changes_nothing(path):
    analysis = saved.load(path.read_bytes())
    assert saved.load(saved.dump(analysis)) == analysis


def test_version_2_opens_although_fields_have_been_added(run):
    found = run("evaluate", SAVED / "version-1.csv", "--analysis", SAVED / "version-2.json", "--json")
    assert [pin["name"] for pin in found["pins"]] == ["Screen", "Downward"] and "missed its" in found["rule"]["origin"]


@pytest.mark.parametrize("field", ["pins", "record", "where", "trials", "note"])
def test_a_lost_field_is_damage_and_not_a_default(field):
    data = json.loads((SAVED / "version-2.json").read_bytes(), object_hook=lambda d: {k: d[k] for k in d if k != field})
    with pytest.raises(cutline.InputError, match="damaged"):
        saved.load(json.dumps(data).encode())


def test_version_1_gives_its_decision_on_the_command_line(run):
    printed = run("evaluate", SAVED / "version-1.csv", "--analysis", SAVED / "version-1.json", "--json")
    assert printed["rule"]["text"] == "Negative if marker < 2, positive if ≥ 5, equivocal between"
    assert printed["counts"] == {"tp": 3, "fp": 1, "fn": 0, "tn": 4, "equivocal_events": 2, "equivocal_non_events": 3}
    assert printed["validation"]["cases"]["used"] == 4
    assert not any("other data" in caution for caution in printed["cautions"])


def test_a_corrected_file_holds_the_same_patients_until_told(run, tmp_path):
    (other := tmp_path / "other.csv").write_text((SAVED / "version-1.csv").read_text().replace(",7,", ",8,"))
    arguments = ("evaluate", other, "--analysis", SAVED / "version-1-tried.json", "--json")
    assumed, same, others = (run(*arguments, *said) for said in ([], ["--patients", "same"], ["--patients", "other"]))
    assert "Explored on these data" in assumed["rule"]["origin"] == same["rule"]["origin"]
    assert "same patients?" in str(assumed["cautions"]) and "made on" not in str(same["cautions"])
    assert "Set on other data" in others["rule"]["origin"] and "made on other data" in str(others["cautions"])
    assert "other patients" in run(*arguments, "--validate", SAVED / "version-1.csv", refused=True)


def test_an_analysis_holds_no_rows(cohort):
    data = saved.dump(cutline.load(cohort, "outcome", "marker", event="Poor").pinned("a").analysis)
    assert b"MRN" not in data and len(data) < 8000


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[1, 2]", "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer"),
        (lambda text: text.replace('"low": 2', '"low": 9'), "damaged"),
        (lambda text: text.replace('"low": 2.0', '"low": "two"'), "damaged"),
        (lambda text: text.replace('"decision": "Band"', '"decision": "Gone"'), "damaged"),
        (lambda text: text.replace('"pins"', '"pi ns"').replace('"decision"', '"deci sion"'), "damaged"),
        (lambda text: text + " " * 2_000_000, "too large"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(edit, cause):
    with pytest.raises(cutline.InputError, match=cause):
        saved.load(edit((SAVED / "version-1.json").read_text("utf-8")).encode())


def types_within(annotation):
    """The dataclasses or structs that an annotation holds, as `Pin` in `tuple[Pin, ...] | None`."""
    if isinstance(annotation, type) and (is_dataclass(annotation) or issubclass(annotation, msgspec.Struct)):
        return [annotation]
    return [inner for argument in get_args(annotation) for inner in types_within(argument)]


def unsaved_fields(live, stored):
    """The fields of a live type, and of those within it, that the saved type lacks."""
    stored_fields = get_type_hints(stored)
    for name, annotation in get_type_hints(live).items():
        if name not in stored_fields:
            yield f"{stored.__name__}.{name}"
            continue
        for live_part, stored_part in zip(types_within(annotation), types_within(stored_fields[name]), strict=False):
            yield from unsaved_fields(live_part, stored_part)


def test_format_2_has_every_field_of_an_analysis():
    lacking = sorted(set(unsaved_fields(Analysis, SavedAnalysis)))
    assert not lacking, f"Add {', '.join(lacking)} to study/saved/version_2.py, with a default."
