"""Our figures beside the published ones, as tables for the terminal and the report."""

import json
import textwrap
from collections.abc import Iterable
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

from tashif.messages import table, wrapped
from tashif.paper.figures import Figures
from tashif.search.transcript_settings import RUNGS

PERCENT, COUNT, TENTHS, RATIO = ".1%", ",.0f", ".1f", ".2f"

_SCALARS = {
    "documents": ("Documents", COUNT),
    "clean_recoverable": ("Clean documents recoverable", COUNT),
    "clean_characters": ("Characters in a clean document", COUNT),
    "items_per_document": ("Items in a document", TENTHS),
    "children": ("Children", COUNT),
    "recoverable_share": ("Children recoverable", PERCENT),
    "competed_share": ("Also plausible and new", PERCENT),
    "applications": ("Operator applications", COUNT),
    "restorations": ("Restorations at the budget", COUNT),
    "random_variants": ("Random variants", COUNT),
    "hardest_cer_evolved": ("Hardest CER, evolved", PERCENT),
    "hardest_cer_random": ("Hardest CER, random", PERCENT),
    "cer_ratio": ("Evolved over random", RATIO),
    "evolved_wins_by_cer": ("Evolved wins by CER", COUNT),
    "evolved_wins_by_fitness": ("Evolved wins by fitness", COUNT),
    "random_recoverable_first": ("Random recoverable, one operator", PERCENT),
    "random_recoverable_last": ("Random recoverable, full budget", PERCENT),
    "cells": ("Archive cells", COUNT),
    "cells_filled": ("Cells filled", COUNT),
}


class ResultTable(NamedTuple):
    title: str
    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]
    note: str = ""


class Column(NamedTuple):
    heading: str
    key: str | None  # None: the row is the value
    style: str = PERCENT


@cache
def published() -> Figures:
    """Under the same keys as ours. A series of which it gives only points is a map by index."""
    text = resources.files(__package__).joinpath("published.json").read_text(encoding="utf-8")
    figures: Figures = json.loads(text)
    return figures


def value_at(figures: Any, *path: str | int | None) -> Any:
    for step in path:
        if step is not None and figures is not None:
            figures = figures[int(step)] if isinstance(figures, list) else figures.get(str(step))
    return figures


def shown(value: float | None, style: str = PERCENT) -> str:
    return "-" if value is None else format(value, style)


def rung_labels(budget: int) -> list[str]:
    ends = [budget * rung // RUNGS for rung in range(RUNGS + 1)]
    return [f"{ends[rung] + 1}-{ends[rung + 1]}" for rung in range(RUNGS)]


def _compare(
    figures: Figures,
    series: str,
    title: str,
    heading: str,
    labels: Iterable[str] | None,
    *columns: Column,
    note: str = "",
) -> ResultTable:
    """A row for each entry of a series. A column is followed by the paper's, if it has any."""
    ours = figures[series]
    steps = list(ours) if isinstance(ours, dict) else list(range(len(ours)))
    headings, cells = [heading], [list(labels or map(str, steps))]
    for column in columns:
        for source, name in ((figures, column.heading), (published(), "paper")):
            values = [value_at(source, series, step, column.key) for step in steps]
            if source is figures or any(value is not None for value in values):
                headings.append(name)
                cells.append([shown(value, column.style) for value in values])
    return ResultTable(title, tuple(headings), list(zip(*cells, strict=True)), note)


def tables(figures: Figures) -> dict[str, ResultTable]:
    search = figures["settings"]["search"]

    def counted(count: int) -> Iterable[str]:
        return map(str, range(1, count + 1))

    found = {
        "headline": ResultTable(
            "Headline figures",
            ("", "ours", "paper"),
            [
                (label, shown(figures[key], style), shown(published()[key], style))
                for key, (label, style) in _SCALARS.items()
            ],
        ),
        "generations": _compare(
            figures,
            "by_generation",
            "Difficulty by generation",
            "generation",
            counted(search["generations"]),
            Column("hardest CER", "hardest_cer"),
            Column("archive", "archive_cer"),
            Column("median", "archive_median_cer"),
            Column("edits", "hardest_applications", TENTHS),
            Column("recoverable", "recoverable_share"),
            note="Edits: applications carried by the hardest variants. "
            "In the paper 86.5% to 90.3% of each generation was recoverable.",
        ),
        "levels": _compare(
            figures,
            "random_recoverable",
            "Random variants that stay recoverable",
            "operators",
            counted(search["budget"]),
            Column("ours", None),
        ),
        "operators": _compare(
            figures,
            "operators",
            "What selection kept, and what breaks a document",
            "operator",
            None,
            Column("proposed", "proposed"),
            Column("in archive", "archive"),
            Column("in hardest", "hardest"),
            Column("alone", "applied_alone", COUNT),
            Column("breaks", "breaks"),
            note="Breaks: children made by this operator alone that lost their answer. The paper "
            "proposed each 8.8% to 9.3% of the time; code_switch, correction and arabizi were "
            "60.9% of its hardest variants.",
        ),
        "lost": _compare(
            figures,
            "lost_fields",
            f"Fields lost by the {figures['rejected']:,} unrecoverable children",
            "field",
            None,
            Column("ours", None),
            note="A child can lose more than one.",
        ),
        "ladder": _compare(
            figures,
            "ladder_cer",
            "The ladder: mean CER in the final archive",
            "applications",
            rung_labels(search["budget"]),
            Column("ours", None),
        ),
        "templates": _compare(
            figures,
            "by_template",
            "By template",
            "template",
            None,
            Column("characters", "characters", COUNT),
            Column("hardest CER", "hardest_cer"),
        ),
        "whole_text": ResultTable(
            "CER line by line and over the whole text",
            ("variants", "line by line", "paper", "whole text", "paper"),
            [
                (
                    group,
                    *(
                        shown(source[series][group])
                        for series in ("line_wise_cer", "whole_text_cer")
                        for source in (figures, published())
                    ),
                )
                for group in ("archive", "hardest")
            ],
        ),
    }
    if "spread" in figures:
        found["spread"] = _spread(figures["spread"])
    return found


def _spread(spread: Figures) -> ResultTable:
    rows = []
    for key, summary in spread["figures"].items():
        label, style = _SCALARS[key]
        fine = TENTHS if style == COUNT else style
        centre = (shown(summary["mean"], fine), shown(summary["deviation"], fine))
        ends = (summary["min"], summary["max"], published()[key])
        rows.append((label, *centre, *(shown(value, style) for value in ends)))
    seeds = spread["seeds"]
    title = f"Over {len(seeds)} seeds, {seeds[0]} to {seeds[-1]}"
    return ResultTable(title, ("", "mean", "deviation", "min", "max", "paper"), rows)


def format_figures(figures: Figures) -> str:
    """The summaries come last, where a terminal leaves them in view."""
    found = tables(figures)
    ordered = sorted(found, key=lambda name: name in ("headline", "spread"))
    return "\n\n".join(_as_text(found[name]) for name in ordered)


def _as_text(each: ResultTable) -> str:
    body = "\n".join([table([each.headings, *each.rows]), *wrapped(each.note)])
    return f"{each.title}\n{textwrap.indent(body, '  ')}"
