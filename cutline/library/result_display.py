"""Results are plain data that also display as tables and convert to data frames.

A notebook keeps what it displays, so they display only what a report without live data would hold.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cutline.document.blocks import Grid, Note, Row, Section
from cutline.document.table_cells import Cell, Quoted
from cutline.report.report_contents import without_figures
from cutline.report.section_html import templates
from cutline.report.section_text import printable

if TYPE_CHECKING:
    import pandas as pd

_KEYS_THAT_NAME_AN_ENTRY = ("class", "score", "name", "first", "second")


class _NumberRow(NamedTuple):
    """A row of `Result.to_frame`: one number, where it lies in the JSON, and its interval."""

    part: str
    name: str
    value: float | None
    low: float | None = None
    high: float | None = None
    note: str = ""


class _Displayed:
    """What lets a result display as a one-line summary in a terminal, and as tables in a notebook."""

    _summary: str
    _unfolded: Sequence[Section]
    _folded: Sequence[Section]

    def set_display(self, summary: str, unfolded: Iterable[Section], folded: Iterable[Section] = ()) -> None:
        """Say what the result displays. A `folded` section still opens if it holds a caution."""
        self._summary = printable(summary)
        self._unfolded = _public_sections(unfolded)
        self._folded = _public_sections(folded)

    def __repr__(self) -> str:
        return f"<{self._summary}>"

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        page = templates().get_template("tables.html")
        return page.render(line=self._summary, sections=[*self._unfolded, *self._folded], unfolded=len(self._unfolded))


class Result(_Displayed, dict[str, Any]):
    """The command line's JSON, as a dictionary."""

    def to_frame(self, key: str = "") -> "pd.DataFrame":
        """A data frame with every number on a row of its own, beside its interval.

        With a `key`, it has only that part. A part that is a list, such as "tiers" or "ranking", has a row an entry.
        """
        import pandas as pd

        if key and isinstance(self[key], list):
            return _frame_of_entries(self[key])
        part = {key: self[key]} if key else self
        frame = pd.DataFrame(_number_rows(part, path=()), columns=list(_NumberRow._fields))
        return frame.astype({"value": float, "low": float, "high": float})


class ResultList(_Displayed, list[dict[str, Any]]):
    """A part of the command line's JSON that is a list."""

    def to_frame(self) -> "pd.DataFrame":
        """A data frame with a row for each entry."""
        return _frame_of_entries(self)


def _public_sections(sections: Iterable[Section]) -> list[Section]:
    """The sections as plain text, without their figures. One that has nothing else is left out."""
    stripped = [without_figures(section) for section in sections]
    return [_as_plain_text(section) for section in stripped if section]


def _as_plain_text(section: Section) -> Section:
    """A copy that has no hold on the study, so that a kept or pickled result has no rows behind it."""
    blocks: list[Note | Grid] = []
    for part in section.parts:
        if isinstance(part, Note):
            blocks.append(Note("".join(map(_public_text, part.parts)), part.tone))
        elif isinstance(part, Grid):
            rows = [Row(list(map(_public_text, row.cells))) for row in part.rows]
            blocks.append(Grid(part.title, part.header, rows, part.text_columns))
    return Section(section.heading, "", blocks)


def _public_text(cell: Cell) -> str:
    return cell.public if isinstance(cell, Quoted) else str(cell)


def _frame_of_entries(entries: list[dict[str, Any]]) -> "pd.DataFrame":
    """A data frame with a row for each entry. An estimate becomes columns such as auc, auc_low and auc_high."""
    import pandas as pd

    frame = pd.json_normalize(list(entries))
    return frame.rename(columns=lambda name: name.removesuffix(".value").replace(".", "_"))


def _number_rows(node: Any, path: tuple[str, ...]) -> Iterator[_NumberRow]:
    """A row for each number under a node of the JSON. Lists of bare numbers, such as rows left out, are no results."""
    part = ".".join(path[:-1])
    name = path[-1] if path else ""
    if isinstance(node, dict) and node.keys() >= {"value", "low", "high"}:
        yield _NumberRow(part, name, node["value"], node["low"], node["high"], note=node.get("note", ""))
    elif isinstance(node, dict):
        for key, child in node.items():
            yield from _number_rows(child, (*path, key))
    elif isinstance(node, list):
        for place, entry in enumerate(node):
            if isinstance(entry, dict):
                yield from _number_rows(entry, (*path, _entry_name(entry) or str(place)))
    elif isinstance(node, int | float) and not isinstance(node, bool):
        yield _NumberRow(part, name, node)


def _entry_name(entry: dict[str, Any]) -> str:
    """What an entry of a list is about, such as a score, or "old vs new" for a pair. Empty if it does not say."""
    names = [entry[key] for key in _KEYS_THAT_NAME_AN_ENTRY if isinstance(entry.get(key), str)]
    return " vs ".join(names)
