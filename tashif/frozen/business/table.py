"""The table of line items, ruled or not, and the totals under it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from tashif.frozen.business.cells import ALIGNMENTS, NAME_COLUMNS, Row, row_cells
from tashif.frozen.business.sheet import Sheet
from tashif.frozen.model import Field, Line
from tashif.render.markdown import lines_markdown, table_markdown
from tashif.render.paragraph import Align, TextBlock, set_text
from tashif.render.style import Style

_PADDING = 12
_CROWDED = 8  # columns, from which the text is set a little smaller
_SHARES = {
    "index": 6,
    "sku": 14,
    "item": 25,
    "item_ar": 22,
    "quantity": 13,
    "unit": 12,
    "price": 16,
}
_OTHER_SHARE = 15


def draw_table(sheet: Sheet, lines: Sequence[Line], top: int) -> tuple[int, str]:
    rows = [row_cells(line, sheet.layout.columns) for line in lines]
    present = dict.fromkeys(column for row in rows for column in row)
    columns = [c for c in sheet.layout.columns or present if c in present]
    if not columns:
        return top, ""
    size = min(sheet.style.size, 26) if len(columns) >= _CROWDED else sheet.style.size
    body, heading = replace(sheet.style, size=size), sheet.strong(size)
    styles = [heading if line.kind == "columns" else body for line in lines]
    widths = _column_widths(columns, rows, styles, sheet.width)
    starts = list(accumulate(widths, initial=0))

    edges = [top]
    for row, style in zip(rows, styles, strict=True):
        blocks: list[tuple[TextBlock, int]] = []
        for column, start, width in zip(columns, starts, widths, strict=False):
            align = _alignment(sheet, column, columns)
            block = sheet.set(row.get(column, ()), style, width - 2 * _PADDING, align)
            blocks.append((block, start + _PADDING))
        edges.append(sheet.put_row(blocks, edges[-1], 12))
    _draw_rules(sheet, starts, edges)

    cells = [[row.get(column, []) for column in columns] for row in rows]
    if lines[0].kind != "columns":
        cells.insert(0, [[] for _ in columns])
    return edges[-1], table_markdown(cells)


def draw_totals(sheet: Sheet, lines: Sequence[Line], top: int) -> tuple[int, str]:
    width = sheet.width * 5 // 11
    start, label_width = sheet.width - width, width * 2 // 5
    value_width = width - label_width - 3 * _PADDING
    for line in lines:
        is_last = line is lines[-1]
        style = replace(sheet.style, bold=is_last)
        labels = [field for field in line.fields if field.role == "label"]
        values = [field for field in line.fields if field.role != "label"]
        blocks = [
            (sheet.set(labels, style, label_width), start + _PADDING),
            (sheet.set(values, style, value_width, "end"), sheet.width - _PADDING - value_width),
        ]
        bottom = sheet.put_row(blocks, top, 9)
        frame = sheet.box(start, top, width, bottom - top + 2)
        if is_last and sheet.layout.table in ("grid", "striped"):
            sheet.canvas.fill(frame, sheet.tint(0.12))
        if sheet.layout.table in ("grid", "columns"):
            sheet.canvas.outline(frame, sheet.tint(0.85))
        elif is_last and sheet.layout.table == "rows":
            sheet.rule(start, bottom, width, sheet.layout.accent)
        top = bottom
    return top, lines_markdown(line.fields for line in lines)


def _alignment(sheet: Sheet, column: str, columns: Sequence[str]) -> Align:
    if column in NAME_COLUMNS and not all(name in columns for name in NAME_COLUMNS):
        return "start"
    # With no rule between them, neighbours set against each other would read as one cell.
    crowds = column in NAME_COLUMNS or (sheet.design.direction == "rtl" and column != "quantity")
    if crowds and sheet.layout.table not in ("grid", "columns"):
        return "start"
    return ALIGNMENTS.get(column, "start")


def _column_widths(
    columns: Sequence[str], rows: Sequence[Row], styles: Sequence[Style], total: int
) -> list[int]:
    """Fixed shares, so that an edit seldom moves a column, widened where the text needs it."""

    def extent(fields: list[Field], style: Style, wrapped: bool) -> int:
        block = set_text(fields, style)
        return block.narrowest if wrapped else block.width

    for wrapping in ((), NAME_COLUMNS, columns):
        needs = [
            2 * _PADDING
            + max(
                40,
                *(
                    extent(r.get(c, []), s, c in wrapping)
                    for r, s in zip(rows, styles, strict=True)
                ),
            )
            for c in columns
        ]
        if sum(needs) <= total:
            break
    while sum(needs) > total:  # words will be cut, the longest first
        needs[needs.index(max(needs))] -= 1

    shares = [_SHARES.get(column, _OTHER_SHARE) for column in columns]
    spare = [
        max(0, total * share // sum(shares) - n) for share, n in zip(shares, needs, strict=True)
    ]
    left = total - sum(needs)
    widths = [n + left * s // max(1, sum(spare)) for n, s in zip(needs, spare, strict=True)]
    widths[-1] += total - sum(widths)
    return widths


def _draw_rules(sheet: Sheet, starts: Sequence[int], edges: Sequence[int]) -> None:
    look, canvas, colour = sheet.layout.table, sheet.canvas, sheet.tint(0.85)

    def shade(row: int, strength: float) -> None:
        band = sheet.box(0, edges[row], sheet.width, edges[row + 1] - edges[row])
        canvas.fill(band, sheet.tint(strength))

    if look in ("grid", "striped"):
        shade(0, 0.14)
    if look == "striped":
        for row in range(2, len(edges) - 1, 2):
            shade(row, 0.06)
    if look == "rows":
        for edge in edges[2:-1]:
            sheet.rule(0, edge, sheet.width, sheet.tint(0.4), 1)
    if look in ("grid", "rows", "columns"):
        for edge in edges if look == "grid" else (edges[0], edges[1], edges[-1]):
            sheet.rule(0, edge, sheet.width, colour)
    if look in ("grid", "columns"):
        for start in starts:
            upright = sheet.box(min(start, sheet.width - 2), edges[0], 2, edges[-1] - edges[0])
            canvas.fill(upright, colour)
