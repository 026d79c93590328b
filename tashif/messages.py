"""Counts, lists and tables as text for a user. Like `errors`, it is open to every folder."""

import textwrap
from collections.abc import Sequence

_WIDTH = 96


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def some_of(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def listing(heading: str, lines: Sequence[str], most: int = 40) -> str:
    more = [f"... and {len(lines) - most:,} more"] if len(lines) > most else []
    return "\n  ".join([heading, *lines[:most], *more])


def wrapped(prose: str) -> list[str]:
    return textwrap.wrap(prose, _WIDTH)


def table(rows: Sequence[Sequence[str]], gap: int = 2) -> str:
    """The first column to the left and the others to the right. Cells may hold anything."""
    rows = [["".join(c if c.isprintable() else "?" for c in cell) for cell in row] for row in rows]
    widths = [max(len(row[i]) for row in rows if i < len(row)) for i in range(len(rows[0]))]
    return "\n".join(
        (" " * gap).join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )
