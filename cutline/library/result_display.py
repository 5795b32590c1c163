"""Results are plain data that also display as tables and convert to data frames.

A notebook keeps what it displays, so they display only what a report without live data would hold.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from cutline.document.blocks import Grid, Note, Row, Section
from cutline.document.table_cells import Cell, Quoted
from cutline.report.html_report import without_figures
from cutline.report.section_html import templates
from cutline.report.section_text import printable

if TYPE_CHECKING:
    import pandas as pd

_NAMING = ("score", "name", "first", "second")


def _public(cell: Cell) -> str:
    return cell.public if isinstance(cell, Quoted) else str(cell)


def _in_words(section: Section) -> Section:
    """With no hold on the study, so that a kept or pickled result has no rows behind it."""
    blocks: list[Note | Grid] = []
    for part in section.parts:
        if isinstance(part, Note):
            blocks.append(Note("".join(map(_public, part.parts)), part.tone))
        elif isinstance(part, Grid):
            rows = [Row(list(map(_public, row.cells))) for row in part.rows]
            blocks.append(Grid(part.title, part.header, rows, part.text_columns))
    return Section(section.heading, "", blocks)


class _Shown:
    _line: str
    _open: Sequence[Section]
    _folded: Sequence[Section]

    def show(self, line: str, sections: Iterable[Section], folded: Iterable[Section] = ()) -> None:
        """Those that are `folded` away still open if they hold a caution."""
        self._line = printable(line)
        self._open, self._folded = (
            list(map(_in_words, filter(None, map(without_figures, each)))) for each in (sections, folded)
        )

    def __repr__(self) -> str:
        return f"<{self._line}>"

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        page = templates().get_template("tables.html")
        return page.render(line=self._line, sections=[*self._open, *self._folded], unfolded=len(self._open))


class Result(_Shown, dict[str, Any]):
    """The command line's JSON, as a dictionary."""

    def to_frame(self, key: str = "") -> "pd.DataFrame":
        """Every number on a row of its own, with its interval. With a `key`, only that part; one that is a list, such
        as "tiers" or "ranking", has a row for each entry.
        """
        import pandas as pd

        if key and isinstance(self[key], list):
            return _wide(self[key])
        rows = _numbers({key: self[key]} if key else self, ())
        frame = pd.DataFrame(rows, columns=["part", "name", "value", "low", "high", "note"])
        return frame.astype(dict.fromkeys(["value", "low", "high"], float))


class Results(_Shown, list[dict[str, Any]]):
    """The same for a list."""

    def to_frame(self) -> "pd.DataFrame":
        return _wide(self)


def _wide(entries: list[dict[str, Any]]) -> "pd.DataFrame":
    import pandas as pd

    return pd.json_normalize(list(entries)).rename(columns=lambda name: name.removesuffix(".value").replace(".", "_"))


def _numbers(found: Any, path: tuple[str, ...]) -> Iterator[tuple[object, ...]]:
    """Lists of bare numbers, such as the rows left out, are no results."""
    where = (".".join(path[:-1]), "".join(path[-1:]))
    if isinstance(found, dict) and found.keys() >= {"value", "low", "high"}:
        yield *where, found["value"], found["low"], found["high"], found.get("note", "")
    elif isinstance(found, dict):
        for name, each in found.items():
            yield from _numbers(each, (*path, name))
    elif isinstance(found, list):
        for place, each in enumerate(found):
            if isinstance(each, dict):
                names = [each[name] for name in _NAMING if isinstance(each.get(name), str)]
                yield from _numbers(each, (*path, " vs ".join(names) or str(place)))
    elif isinstance(found, int | float) and not isinstance(found, bool):
        yield *where, found, None, None, ""
