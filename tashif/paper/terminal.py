"""The experiment's tables as plain text."""

import textwrap

from tashif.messages import table, wrapped
from tashif.paper.figures import Figures
from tashif.paper.tables import ResultTable, tables


def format_figures(figures: Figures) -> str:
    """The summaries come last, where a terminal leaves them in view."""
    found = tables(figures)
    ordered = sorted(found, key=lambda name: name in ("headline", "spread"))
    return "\n\n".join(_format(found[name]) for name in ordered)


def _format(shown: ResultTable) -> str:
    body = "\n".join([table([shown.headings, *shown.rows]), *wrapped(shown.note)])
    return f"{shown.title}\n{textwrap.indent(body, '  ')}"
