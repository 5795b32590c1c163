"""What can be known of the Windows folder without building it. `scripts.portable.check_archive` uses it under Wine."""

import re

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts.portable import launcher, lock
from scripts.portable.__main__ import is_kept


def test_the_lock_covers_the_requirements_with_names_versions_and_hashes_only():
    wheel, package = r"([\w-]+)==(\S+) --hash=sha256:[0-9a-f]{64}", r"[\w-]+=[\w.]+=\w+ sha256:[0-9a-f]{64}"
    assert all(re.fullmatch(package, line) for line in lock.entries(lock.PYTHON_LOCK))
    locked = dict(re.fullmatch(wheel, line).groups() for line in lock.entries(lock.WHEEL_LOCK))
    for need in map(Requirement, lock.entries(lock.ROOT / "requirements.txt")):
        version = locked.get(canonicalize_name(need.name))
        assert version and version in need.specifier, f"{need} is not locked: python -m scripts.portable.lock"


def test_pruning_keeps_licences_and_all_of_cutline():
    packages = "Cutline/python/Lib/site-packages"
    own = [path for name in ("cutline", "metrics", "pages") for path in (lock.ROOT / name).rglob("*.*")]
    own = [path.relative_to(lock.ROOT).as_posix() for path in own if path.suffix != ".pyc"]
    assert own and all(is_kept(f"{packages}/cutline/{name}") for name in own)
    assert is_kept(f"{packages}/streamlit-1.69.0.dist-info/RECORD")  # the report finds its typeface by it
    assert is_kept(f"{packages}/scipy/tests/LICENSE.txt") and not is_kept(f"{packages}/scipy/tests/test_a.py")


@pytest.mark.parametrize("name", ["R&D.csv", "a%OS%b!OS!^.csv", "two words & é.csv", "a,b;c=d.csv"])
def test_a_dropped_file_keeps_its_name_whatever_cmd_made_of_it(name, tmp_path):
    (path := tmp_path / name).touch()
    call = 'C:\\WINDOWS\\system32\\cmd.exe /c ""C:\\R&D é\\Cutline.bat" {}"'.format
    assert launcher.arguments(call(f'"{path}"' if " " in name else path), ["mangled"]) == [str(path)]
    assert launcher.arguments(call(""), []) == []
    assert launcher.arguments(call(f'evaluate "{path}"'), ["evaluate", "a"]) == ["evaluate", "a"]
