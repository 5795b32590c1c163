"""How a header's names are made unique, and how a user's name finds its column."""

import pyarrow as pa
import pytest

from cutline import InputError
from cutline.tables.column_names import name_columns
from cutline.tables.table import Table


def named(header, columns):
    return name_columns(header, lambda place: pa.chunked_array([columns[place]], pa.string()))


def test_copies_and_blank_columns_are_dropped():
    assert named(["a", " a ", "", ""], [["1"], ["1"], [None], ["2"]]) == {"a": 0, "Column 4": 3}


def test_a_repeated_name_gets_a_number_that_no_other_column_has():
    assert named(["a", "a (1)", "a"], [["1"], ["2"], ["3"]]) == {"a (2)": 0, "a (1)": 1, "a (3)": 2}


def test_columns_with_names_of_their_own_are_not_read():
    assert named(["a", "b"], columns=[]) == {"a": 0, "b": 1}


def test_letter_case_matters_only_where_it_tells_columns_apart():
    table = Table(pa.table({"Risk score": [1], "AGE": [2], "age": [3]}))
    assert table.find("risk_score") == "Risk score"
    assert table.find("AGE") == "AGE"
    with pytest.raises(InputError, match="More than one column"):
        table.find("Age")
