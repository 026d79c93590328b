"""Tables and groups of labelled values: cells with spans, on a grid that may be ruled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from tashif.documents.format import Format
from tashif.documents.model import Block
from tashif.render.layout.boxes import backdrop
from tashif.render.layout.frame import Frame, Placed, holding, offset
from tashif.render.layout.setting import Setting
from tashif.render.layout.widths import Extent, shared_out, side_by_side

_CELL_PADDING = (0.2, 0.4)
_SHRINKING = (1, 0.94, 0.88, 0.82, 0.76, 0.68, 0.6)  # of the text
_SMALLEST_FOR_WORDS = 0.82  # a word is cut sooner than that; a figure never is


@dataclass(frozen=True, slots=True)
class GridRow:
    block: Block
    head: Block | None  # the `thead` that it is in


@dataclass(frozen=True, slots=True)
class GridCell:
    block: Block
    row: int
    column: int
    rows: int
    columns: int


def rows_of(table: Block) -> list[GridRow]:
    return [
        GridRow(row, part if part.tag == "thead" else None)
        for part in table.blocks
        for row in (part.blocks if part.tag == "thead" else [part])
    ]


def cells_of(rows: list[GridRow]) -> Iterator[GridCell]:
    """Each cell takes the first place in its row that no cell above reaches into, as in HTML."""
    taken: set[tuple[int, int]] = set()
    for y, row in enumerate(rows):
        x = 0
        for cell in row.block.blocks:
            while (y, x) in taken:
                x += 1
            down, across = min(cell.format.rowspan, len(rows) - y), cell.format.colspan
            taken.update((y + j, x + i) for j in range(down) for i in range(across))
            yield GridCell(cell, y, x, down, across)
            x += across


class Grid:
    """A cell may hold any block, so the caller says how blocks are measured and arranged."""

    def __init__(
        self,
        table: Block,
        setting: Setting,
        width: int,
        measure: Callable[[Block, Setting, int], Extent],
        arrange: Callable[[Block, Setting, int], Frame],
    ) -> None:
        self._format, self._width, self._arrange = table.format, width, arrange
        self.rows = rows_of(table)
        self.cells = [replace(c, block=self._padded(c.block)) for c in cells_of(self.rows)]
        setting = replace(setting, style=replace(setting.style, even_lines=True))
        for factor in _SHRINKING:
            self._setting = setting.scaled(factor)
            self._row_settings = [self._row_setting(row) for row in self.rows]
            self._extents = self._column_extents(measure)
            if (self.extent.least if factor > _SMALLEST_FOR_WORDS else self.extent.firm) <= width:
                break

    @property
    def extent(self) -> Extent:
        return side_by_side(self._extents)

    @cached_property
    def widths(self) -> list[int]:
        extents, shares = self._extents, self._format.shares
        if len(shares) == len(extents) and any(shares):
            wanted = (self._width * share // sum(shares) for share in shares)
            extents = [
                Extent(e.least, m, False, e.firm) for e, m in zip(extents, wanted, strict=True)
            ]
        if all(e.is_fixed for e in extents):
            extents = [e._replace(is_fixed=False) for e in extents]
        return shared_out(extents, self._width)

    @cached_property
    def heights(self) -> list[int]:
        heights = [
            setting.across(row.block.format.height)
            for row, setting in zip(self.rows, self._row_settings, strict=True)
        ]
        cells = zip(self.cells, self._contents, strict=True)
        for cell, (top, content) in sorted(cells, key=lambda pair: pair[0].rows):
            lacking = top + content.height - sum(heights[cell.row : cell.row + cell.rows])
            heights[cell.row + cell.rows - 1] += max(0, lacking)
        return heights

    def frame(self, least_height: int = 0) -> Frame:
        """Spare height goes under the last row of the body, where upright rules run on."""
        heights, body = list(self.heights), self._body_rows()
        spare = max(0, least_height - sum(heights)) if body else 0
        lefts = [0, *accumulate(self.widths)]
        tops = [0, *accumulate(h + spare * (y in body[-1:]) for y, h in enumerate(heights))]
        grounds: list[Placed] = []
        rules: list[Placed] = []
        for y, row in enumerate(self.rows):
            formats = [row.block.format, *([row.head.format] if row.head else [])]
            fill = next((format.fill for format in formats if format.fill), None)
            if self._format.ruling == "striped" and y in body[1::2]:
                fill = fill or self._format.stripe
            band = backdrop(Format(fill=fill), self._setting)
            grounds.append((0, tops[y], Frame(self._width, heights[y], paint=band)))
            border = backdrop(replace(row.block.format, fill=None), self._row_settings[y])
            rules.append((0, tops[y], Frame(self._width, tops[y + 1] - tops[y], paint=border)))
        texts: list[Placed] = []
        for cell, (top, content) in zip(self.cells, self._contents, strict=True):
            x, y, format = lefts[cell.column], tops[cell.row], cell.block.format
            setting = self._row_settings[cell.row].within(format)
            whole = Frame(content.width, tops[cell.row + cell.rows] - y)
            grounds.append((x, y, replace(whole, paint=backdrop(format, setting))))
            ruled = backdrop(self._rules(cell, body), self._setting)
            rules.append((x, y, replace(whole, paint=ruled)))
            room = sum(heights[cell.row : cell.row + cell.rows]) - content.height
            texts.append((x, y + top + offset(self._valign(cell), room), content))
        whole = holding([*grounds, *rules, *texts], self._width, tops[-1], self._setting.direction)
        return replace(whole, paint=backdrop(self._format, self._setting))

    def _body_rows(self) -> list[int]:
        return [
            y
            for y, row in enumerate(self.rows)
            if not row.head and row.block.role != "total" and not row.block.format.carry
        ]

    def _rules(self, cell: GridCell, body: list[int]) -> Format:
        ruling, y, below = self._format.ruling, cell.row, cell.row + cell.rows
        if ruling in ("plain", "striped"):
            return Format()
        is_ruled = ruling in ("grid", "rows") or y not in body
        return Format(
            border=(
                *(("top",) if is_ruled or y == 0 else ()),
                *(("bottom",) if is_ruled or below == len(self.rows) else ()),
                *(("start", "end") if ruling in ("grid", "columns") else ()),
            )
        )

    def _valign(self, cell: GridCell) -> str | None:
        row = self.rows[cell.row]
        given = cell.block.format.valign or row.block.format.valign or self._format.valign
        return given or ("middle" if row.head or cell.rows > 1 else None)

    def _padded(self, cell: Block) -> Block:
        pad = cell.format.pad or self._format.pad or _CELL_PADDING
        return replace(cell, format=replace(cell.format, pad=pad))

    def _row_setting(self, row: GridRow) -> Setting:
        setting = self._setting.within(row.head.format) if row.head else self._setting
        return setting.within(row.block.format)

    def _column_extents(self, measure: Callable[[Block, Setting, int], Extent]) -> list[Extent]:
        count = max((cell.column + cell.columns for cell in self.cells), default=0)
        least, most, firm, fixed = [0] * count, [0] * count, [0] * count, [False] * count
        for cell in sorted(self.cells, key=lambda cell: cell.columns):
            own = measure(cell.block, self._row_settings[cell.row], self._width)
            span = range(cell.column, cell.column + cell.columns)
            # A heading wraps before it widens its column.
            wanted = own.least if self.rows[cell.row].head and not own.is_fixed else own.most
            for widths, needed in ((least, own.least), (most, wanted), (firm, own.firm)):
                lacking = max(0, needed - sum(widths[x] for x in span))
                for x in span:
                    widths[x] += -(-lacking // cell.columns)
            fixed[cell.column] |= own.is_fixed and cell.columns == 1
        return list(map(Extent, least, most, fixed, firm))

    @cached_property
    def _contents(self) -> list[tuple[int, Frame]]:
        """Each cell's content, and how far it is lowered to share its row's baseline."""
        frames = []
        for cell in self.cells:
            format = replace(cell.block.format, fill=None, border=(), art=None)
            setting = self._row_settings[cell.row].within(format)
            width = sum(self.widths[cell.column : cell.column + cell.columns])
            frames.append(self._arrange(replace(cell.block, format=format), setting, width))
        baselines = [0] * len(self.rows)
        shared = [
            frame.baseline if self._valign(cell) is None else None
            for cell, frame in zip(self.cells, frames, strict=True)
        ]
        for cell, baseline in zip(self.cells, shared, strict=True):
            baselines[cell.row] = max(baselines[cell.row], baseline or 0)
        return [
            (baselines[cell.row] - baseline if baseline else 0, frame)
            for cell, frame, baseline in zip(self.cells, frames, shared, strict=True)
        ]
