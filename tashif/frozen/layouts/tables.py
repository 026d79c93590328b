"""Tables: ruled, striped or bare, with wrapped cells. Their truth is Markdown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tashif.frozen.layouts.design import GREY, Design, choose_design, finish
from tashif.frozen.layouts.flow import flow, flow_truth
from tashif.frozen.layouts.piece import Piece, Shape, abreast, stack
from tashif.frozen.look import Look
from tashif.frozen.model import Document, Field, Line
from tashif.render.markdown import join_blocks, table_markdown
from tashif.render.page import Box, Page
from tashif.render.paragraph import Align
from tashif.render.style import BLACK, Style

TABLE_LINES = ("columns", "row", "sum")

_PADDING = 16
_FIGURE = re.compile(r"[-+]?\d[\d,.]*%?")


class Ruling(NamedTuple):
    outer: bool = False  # above, below, and under the head
    rows: bool = False
    upright: bool = False
    shaded_head: bool = False
    striped: bool = False


RULINGS: Mapping[str, Ruling] = {
    "grid": Ruling(outer=True, rows=True, upright=True),
    "shaded": Ruling(outer=True, rows=True, upright=True, shaded_head=True),
    "book": Ruling(outer=True),
    "lined": Ruling(outer=True, rows=True),
    "striped": Ruling(shaded_head=True, striped=True),
    "bare": Ruling(),
}


class Table:
    def __init__(self, lines: Sequence[Line], design: Design) -> None:
        columns = list(dict.fromkeys(field.column for line in lines for field in line.fields))
        self._kinds = [line.kind for line in lines]
        self._cells = [
            [[field for field in line.fields if field.column == column] for column in columns]
            for line in lines
        ]
        self._design = design
        self._leading = min(design.body.leading, 1.4)
        self._em = design.body.size

    @property
    def truth(self) -> str:
        return table_markdown(self._cells)

    def widths(self, least: int, most: int) -> list[int]:
        """Within the two limits in all, unless a word would have to be cut."""
        wide, narrow = [], []
        for column in zip(*self._cells, strict=True):
            cells = zip(column, self._kinds, strict=True)
            blocks = [self._design.set(cell, self._style(kind)) for cell, kind in cells]
            # Short texts stay whole: Chinese could otherwise shrink to a character a line.
            whole = [b.width for b in blocks if b.width < 7 * self._em]
            wide.append(max(block.width for block in blocks) + 2 * _PADDING + 1)
            narrow.append(max(*whole, *(b.narrowest for b in blocks), 0) + 2 * _PADDING + 1)
        if sum(wide) <= most:
            return [width + max(0, least - sum(wide)) // len(wide) for width in wide]
        narrow = [max(n, min(w, 8 * self._em)) for n, w in zip(narrow, wide, strict=True)]
        share = max(0, most - sum(narrow)) / max(1, sum(wide) - sum(narrow))
        return [n + int((w - n) * share) for n, w in zip(narrow, wide, strict=True)]

    def set(self, widths: Sequence[int], ruling: Ruling, room: int) -> Piece:
        edges = [sum(widths[:index]) for index in range(len(widths) + 1)]
        aligns = [_alignment(column[1:]) for column in zip(*self._cells, strict=True)]
        fills: list[Shape] = []
        rules: list[Shape] = []
        rows: list[Piece] = []
        top = 0
        for number, (cells, kind) in enumerate(zip(self._cells, self._kinds, strict=True)):
            row = abreast(
                (self._design.set(cell, self._style(kind), w - 2 * _PADDING, align), x + _PADDING)
                for cell, w, x, align in zip(cells, widths, edges, aligns, strict=False)
            ).padded(room + 2, room)
            if (ruling.shaded_head and number == 0) or (ruling.striped and number % 2 == 0):
                fills.append((Box(0, top, edges[-1], top + row.height), self._design.tint))
            if ruling.outer and (number < 2 or kind == "sum"):
                rules.append((Box(0, top, edges[-1], top + 2), BLACK))
            elif ruling.rows:
                rules.append((Box(0, top, edges[-1], top + 1), GREY))
            rows.append(row)
            top += row.height
        if ruling.outer:
            rules.append((Box(0, top, edges[-1], top + 2), BLACK))
        if ruling.upright:
            rules += ((Box(x, 0, x + 1, top + 2), BLACK) for x in edges)
        return stack(rows).padded(0, 2).over(*fills, *rules)

    def _style(self, kind: str) -> Style:
        return replace(self._design.style(bold=kind != "row"), leading=self._leading)


def _alignment(cells: Sequence[Sequence[Field]]) -> Align:
    texts = (field.text for cell in cells for field in cell if field.text)
    return "end" if all(map(_FIGURE.fullmatch, texts)) else "start"


def split_at_table(lines: Sequence[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    """The lines above the table, in it and below it."""
    first = next(index for index, line in enumerate(lines) if line.kind in TABLE_LINES)
    inside = [line for line in lines if line.kind in TABLE_LINES]
    return list(lines[:first]), inside, [x for x in lines[first:] if x.kind not in TABLE_LINES]


def draw_table_page(document: Document, look: Look) -> Page:
    design, rng = choose_design(document, look, (23, 24, 26))
    name = rng.choice(look.stock.rulings or list(RULINGS))
    above, inside, below = split_at_table(document.lines)
    table = Table(inside, design)
    widths = table.widths(rng.choice((760, 900)), rng.choice((900, 1000, 1160)))
    width = sum(widths)
    body = table.set(widths, RULINGS[name], rng.choice((6, 8, 12)))
    content = stack([flow(above, design, width), body, flow(below, design, width)], gap=18)
    truth = join_blocks([flow_truth(above), table.truth, flow_truth(below)])
    ordered = replace(document, lines=(*above, *inside, *below))
    return finish(ordered, content, width, 56, truth, f"table-{name}")
