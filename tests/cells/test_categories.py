"""Cells as groups, and as values to filter by."""

import pytest

from cutline import InputError
from tests.files.common import cases, left_out, load


def test_a_subset_ignores_what_is_wrong_outside_it():
    content = "outcome,score,site\n0,1,A\n1,2,a \nunknown,3,B\n1,4,C\n"
    assert left_out(load(content, where={"Site": ["A", "C"]})) == {"outside the subset": [4]}
    with pytest.raises(InputError, match="no value “D”"):
        load(content, where={"site": "D"})


@pytest.mark.parametrize(
    ("sites", "groups"),
    [
        ("1.1 1.10 1.1 1.10", ["1.1", "1.10"]),
        ("1 1.0 2 2.00", ["1", "2"]),
        ("NA EU NA APAC", ["APAC", "EU", "NA"]),
        ("NA RM MI NA", ["MI", "NA", "RM"]),
        ("NA M F NA", ["F", "M", "(missing)"]),
        ("NA North South NA", ["North", "South", "(missing)"]),
    ],
)
def test_groups_as_they_are_written(sites, groups):
    content = "outcome,score,site\n" + "".join(f"{row // 2},{row},{site}\n" for row, site in enumerate(sites.split()))
    assert list(load(content).changed(group="site").groups()) == groups


def test_a_filter_tells_sites_apart_under_a_name_with_an_equals_sign():
    content = "outcome,score,site (a=b)\n0,1,1.1\n1,2,1.1\n0,3,1.10\n1,4,1.10\n"
    assert cases(load(content, where=["site (a=b)=1.10"]))[1] == [3, 4]
    assert cases(load(content, where={"site (a=b)": "1.1"}))[1] == [1, 2]
