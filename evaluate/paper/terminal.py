"""The experiment's tables as plain text."""

import textwrap

from tashif.evaluate.paper.figures import Figures
from tashif.evaluate.paper.tables import Table, tables

_WIDTH = 96


def format_figures(figures: Figures) -> str:
    """The summaries come last, where a terminal leaves them in view."""
    found = tables(figures)
    ordered = sorted(found, key=lambda name: name in ("headline", "spread"))
    return "\n\n".join(_format(found[name]) for name in ordered)


def _format(table: Table) -> str:
    rows = [table.headings, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join((row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:]))) for row in rows
    ]
    body = "\n".join((*lines, *textwrap.wrap(table.note, _WIDTH)))
    return f"{table.title}\n{textwrap.indent(body, '  ')}"
