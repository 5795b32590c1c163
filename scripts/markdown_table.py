"""Tables as the docs have them, for the simulations and the benchmarks to print."""

from collections.abc import Iterable, Sequence


def markdown_row(cells: Iterable[str]) -> str:
    """One line of a Markdown table."""
    return f"| {' | '.join(cells)} |"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]] = ()) -> str:
    """A Markdown table, with no line break at its end."""
    return "\n".join(map(markdown_row, [header, ["---"] * len(header), *rows]))
