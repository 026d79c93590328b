"""Breaks a document into pages, and arranges one page between its header and its footer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import zip_longest

import regex

from tashif.documents.format import Paper
from tashif.documents.model import Block, Document, Field
from tashif.documents.wording import written_like
from tashif.render.assets import Asset, asset_named, picture_size
from tashif.render.layout.blocks import arrange, boxed, extent, stacked
from tashif.render.layout.boxes import backdrop
from tashif.render.layout.frame import Frame, holding
from tashif.render.layout.setting import Setting
from tashif.render.layout.table import Grid

_MARGINS = ("header", "footer")
_ROOM_FOR_EDITS = 1.5  # ems that a full page keeps free: a correction by hand may wrap a row


def sized(paper: Paper, assets: tuple[Asset, ...]) -> Paper:
    """Paper with a background is as tall as that."""
    if paper.background is None:
        return paper
    across, down = picture_size(asset_named(assets, paper.background))
    return replace(paper, height=round(down * (paper.width / across)))


def page_frame(page: Block, outer: Setting) -> Frame:
    """A page that holds too much grows. One with a height of its own starts from that."""
    paper, setting = outer.paper, outer.within(page.format)
    width, gap = paper.width - 2 * paper.margin, page.format.gap
    body = [block for block in page.blocks if block.tag != "footer"]
    feet = [block for block in page.blocks if block.tag == "footer"]
    foot = stacked(feet, [arrange(block, setting, width) for block in feet], setting, 0, width)
    frames = [arrange(block, setting, width) for block in body]
    used = stacked(body, frames, setting, gap, width).height + 2 * paper.margin
    used += foot.height and foot.height + setting.down(gap)
    height = max(setting.across(page.format.height) or paper.height, used)
    for place, block in enumerate(body):
        if block.format.stretch:
            frames[place] = arrange(block, setting, width, frames[place].height + height - used)
            break
    content = stacked(body, frames, setting, gap, width)
    height = max(height, content.height + foot.height + 2 * paper.margin)
    placed = [
        (paper.margin, paper.margin, content),
        (paper.margin, height - paper.margin - foot.height, foot),
    ]
    art = backdrop(replace(page.format, fill=page.format.art and page.format.fill), setting)
    return replace(holding(placed, paper.width, height), paint=art)


def paginate(document: Document, assets: tuple[Asset, ...] = ()) -> Document:
    """Each page gets its own headers and footers, and a broken table its head and carried sums.

    The breaks are final: a variant of a page holds the same rows, however it is edited or set.
    """
    paper = sized(document.paper, assets)
    outer = Setting.of(paper, assets, document.seed, document.languages)
    broken = [
        (page, body)
        for page in document.pages
        for body in (_bodies(page, outer) if paper.paged and paper.height else [_unbroken(page)])
    ]
    pages = []
    before: list[Field] = []
    for number, (page, body) in enumerate(broken, 1):
        heads, feet = (_shown(page, tag, number == 1, number == len(broken)) for tag in _MARGINS)
        whole = replace(page, children=(*heads, *body, *feet))
        pages.append(_filled_in(whole, before, number, len(broken)))
        before += whole.fields()
    return replace(document, pages=tuple(pages), paper=replace(document.paper, paged=False))


def _shown(page: Block, tag: str, is_first: bool, is_last: bool) -> list[Block]:
    shown = {"every": True, "first": is_first, "later": not is_first, "last": is_last}
    return [
        replace(block, format=replace(block.format, on="every"))
        for block in page.blocks
        if block.tag == tag and shown[block.format.on]
    ]


def _unbroken(page: Block) -> list[Block]:
    return [_part(b, None, False, False) for b in page.blocks if b.tag not in _MARGINS]


def _bodies(page: Block, outer: Setting) -> Iterator[list[Block]]:
    paper, setting = outer.paper, outer.within(page.format)
    width, gap = paper.width - 2 * paper.margin, page.format.gap

    def space(block: Block) -> int:
        return setting.down(gap + block.format.above)

    def height(block: Block) -> int:
        own = arrange(block, setting, width).height
        return own and own + space(block)

    def room_on(is_first: bool) -> int:
        """With the footers of a last page, which any page may turn out to be."""
        margins = (b for tag in _MARGINS for b in _shown(page, tag, is_first, True))
        free = 2 * paper.margin + setting.across(_ROOM_FOR_EDITS)
        return paper.height - free - sum(map(height, margins))

    later_room, room = room_on(False), room_on(True)
    body: list[Block] = []
    blocks = [block for block in page.blocks if block.tag not in _MARGINS]
    for block, following in zip_longest(blocks, blocks[1:]):
        if block.tag != "table":
            needed = height(block)
            if needed > room and body:
                yield body
                body, room = [], later_room
            body.append(block)
            room -= needed
            continue
        own_width = min(width, extent(block, setting, width).most) if block.format.width else width
        table = _LongTable(
            block, Grid(block, setting.within(block.format), own_width, extent, boxed)
        )
        # Totals never stand alone on a page: the last row goes with them.
        tail = height(following) if following and following.tag != "table" else 0
        while not table.is_placed:
            if part := table.take(room - space(block), not body, tail * (2 * tail < later_room)):
                body.append(part[0])
                room -= part[1] + space(block)
            if not table.is_placed:
                yield body
                body, room = [], later_room
    yield body


class _LongTable:
    """A table's rows, handed out a page at a time. Its columns stay as wide on every page."""

    def __init__(self, table: Block, grid: Grid) -> None:
        self._table = replace(table, format=replace(table.format, shares=tuple(grid.widths)))
        self._heights: dict[str | None, int] = {"head": 0, "in": 0, "out": 0}
        self._bands: list[tuple[list[Block], int]] = []  # rows that no break may part
        joined = {y for cell in grid.cells for y in range(cell.row + 1, cell.row + cell.rows)}
        for y, (row, height) in enumerate(zip(grid.rows, grid.heights, strict=True)):
            if row.head or row.block.format.carry:
                self._heights["head" if row.head else row.block.format.carry] += height
            elif self._bands and (y in joined or row.block.role == "total"):
                rows, above = self._bands.pop()
                self._bands.append(([*rows, row.block], above + height))
            else:
                self._bands.append(([row.block], height))
        self._taken = 0
        self.is_placed = False

    def take(self, room: int, must: bool, tail: int) -> tuple[Block, int] | None:
        """As many rows as fit, and their height. A page that `must` take one grows for it.

        The last row needs `tail` pixels below it.
        """
        left, continued = self._bands[self._taken :], self._taken > 0
        used = self._heights["head"] + self._heights["in"] * continued
        count = len(left)
        if used + sum(height for _, height in left) + tail > room:
            count, free = 0, room - used - self._heights["out"]
            while count < len(left) - 1 and (free := free - left[count][1]) >= 0:
                count += 1
            if not count and not must:
                return None
            count = min(max(count, 1), len(left))
        self._taken += count
        self.is_placed = count == len(left)
        rows = [row for band, _ in left[:count] for row in band]
        used += sum(height for _, height in left[:count])
        return _part(self._table, rows, continued, not self.is_placed), used


def _part(table: Block, rows: Sequence[Block] | None, continued: bool, continues: bool) -> Block:
    """Some rows of a table, or all, under its head and between the sums that are carried."""
    if table.tag != "table":
        return table
    blocks = table.blocks
    own = [b for b in blocks if b.tag == "tr" and not b.format.carry] if rows is None else rows
    children = (
        *(block for block in blocks if block.tag == "thead"),
        *(block for block in blocks if block.format.carry == "in" and continued),
        *own,
        *(block for block in blocks if block.format.carry == "out" and continues),
    )
    return replace(table, children=children)


def _filled_in(page: Block, before: Sequence[Field], number: int, count: int) -> Block:
    """With its number, and each `sum` of the values that are printed before it."""
    seen = list(before)

    def filled(field: Field) -> list[Field]:
        seen.append(field)
        if field.role == "#sum":
            pattern = regex.compile(regex.escape(field.means).replace(r"\*", r"\d+"))
            figures = (f for f in seen if f.value and f.kind in ("number", "money"))
            values = {f.path: f.value for f in figures if pattern.fullmatch(f.path)}
            total = sum(map(Decimal, values.values()), Decimal(0))
            return [replace(field, role="carried", means="", text=written_like(field.text, total))]
        if field.role in ("#page", "#pages"):
            value = Decimal(number if field.role == "#page" else count)
            return [replace(field, role="text", text=written_like(field.text, value))]
        return [field]

    return page.with_fields(filled)
