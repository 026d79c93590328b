"""Fills in the scan of a blank form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cmp_to_key
from itertools import pairwise

from tashif.frozen.business.blank import Blank, load_blank, printed_field
from tashif.frozen.business.cells import ALIGNMENTS, row_cells
from tashif.frozen.business.design import Design
from tashif.frozen.model import Direction, Document, Field
from tashif.render.canvas import Canvas
from tashif.render.markdown import join_blocks, lines_markdown, table_markdown
from tashif.render.page import Box
from tashif.render.paragraph import Align, set_text
from tashif.render.shaping import CLEARANCE, UndrawableError
from tashif.templates.toml_format import SMALLEST_TEXT

# A value keeps clear of its box's edges, where rules run, unless it cannot fit otherwise.
_INSETS = (CLEARANCE + 3, 2)


@dataclass(frozen=True, slots=True)
class _Entry:
    """Values to write in a box, or with `printed`, the index of a line that is there already."""

    box: Box
    fields: tuple[Field, ...]
    printed: int | None = None
    align: Align = "start"


def draw_form(document: Document, design: Design) -> tuple[Canvas, str]:
    blank = load_blank(design.file)
    height, width = blank.image.shape[:2]
    canvas = Canvas(width, height, seed=document.seed, bottom_margin=0)
    canvas.image(blank.image, 0, 0)
    for edges in blank.form.signatures:
        canvas.signature(blank.box(edges), design.style.typefaces.pen)

    cells = table_cells(blank, design.direction)
    table: list[list[list[_Entry]]] = [[[] for _ in row] for row in cells]
    loose = list(_values(document, blank))
    for index, printed in enumerate(blank.form.printed):
        entry = _Entry(blank.box(printed.box), (Field("", "", printed.text),), index)
        x, y = _centre(entry.box)
        homes = (
            table[r][c]
            for r, row in enumerate(cells)
            for c, (_, box) in enumerate(row)
            if box.left <= x < box.right and box.top <= y < box.bottom
        )
        next(homes, loose).append(entry)
    _fill_table(document, design, cells, table)

    def write(entries: Sequence[_Entry]) -> list[list[Field]]:
        lines = _reading_order(entries, design.direction)
        for entry in (entry for line in lines for entry in line):
            if entry.printed is None:
                _write_value(canvas, design, blank, entry)
            else:
                canvas.add_field(printed_field(blank, entry.printed), None)
        return [[field for entry in line for field in entry.fields] for line in lines]

    table_top = cells[0][0][1].top
    above = write([entry for entry in loose if _centre(entry.box)[1] < table_top])
    used = [table[0], *(row for row in table[1:] if any(row))]
    rows = [[[field for line in write(cell) for field in line] for cell in row] for row in used]
    below = write([entry for entry in loose if _centre(entry.box)[1] >= table_top])
    return canvas, join_blocks([lines_markdown(above), table_markdown(rows), lines_markdown(below)])


def table_cells(blank: Blank, direction: Direction) -> list[list[tuple[str, Box]]]:
    """The column and box of each cell in reading order, the row of headings first."""
    table = blank.form.table
    spans = [*table.columns.items(), *(("", span) for span in table.other_columns)]
    spans.sort(key=lambda column: column[1], reverse=direction == "rtl")
    pitch = (table.bottom - table.top) / table.rows
    edges = [table.head, *(round(table.top + row * pitch) for row in range(table.rows + 1))]
    return [
        [(name, blank.box((left, top, right, bottom))) for name, (left, right) in spans]
        for top, bottom in pairwise(edges)
    ]


def _values(document: Document, blank: Blank) -> Iterator[_Entry]:
    boxes: dict[str, tuple[int, ...]] = {
        str(name): edges for name, edges in blank.form.boxes.items()
    }
    contents: dict[str, list[Field]] = {}
    for line in document.lines:
        if line.kind in ("columns", "row", "signature"):
            continue
        for field in line.fields:
            has_own_box = field.role in boxes and field.role != "total"
            name = field.role if has_own_box else line.id
            if field.role != "label" and name in boxes:
                contents.setdefault(name, []).append(field)
    for name, fields in contents.items():
        align: Align = "end" if name in ("subtotal", "vat", "total") else "start"
        yield _Entry(blank.box(boxes[name]), tuple(fields), align=align)


def _fill_table(
    document: Document,
    design: Design,
    cells: list[list[tuple[str, Box]]],
    table: list[list[list[_Entry]]],
) -> None:
    lines = [line for line in document.lines if line.kind == "row"]
    if len(lines) >= len(cells):
        raise UndrawableError(
            f"{document.id} has {len(lines)} rows, and the form in {design.file.name} has "
            f"{len(cells) - 1}. Split it into pages first."
        )
    for line, boxes, entries in zip(lines, cells[1:], table[1:], strict=False):
        row = row_cells(line, [column for column, _ in boxes])
        for (column, box), cell in zip(boxes, entries, strict=True):
            if column in row and not cell:  # a form may have its row numbers printed
                cell.append(_Entry(box, tuple(row[column]), align=ALIGNMENTS.get(column, "start")))


def _write_value(canvas: Canvas, design: Design, blank: Blank, entry: _Entry) -> None:
    style = design.style.by_hand() if blank.form.handwritten else design.style
    for inset in _INSETS:
        room = entry.box.grown(-inset, -inset)
        for size in range(style.size, SMALLEST_TEXT - 1, -1):
            sized = replace(style, size=size, leading=1.1)
            block = set_text(
                entry.fields, sized, room.width, align=entry.align, direction=design.direction
            )
            if not block.words:
                return
            ink = Box.around(member.word.box for member in block.words)
            if ink.height <= room.height and set_text(entry.fields, sized).narrowest <= room.width:
                middle = (block.baselines[0] + block.baselines[-1]) // 2 - round(size * 0.3)
                top = _centre(room)[1] - middle
                canvas.place(
                    block, room.left, max(room.top - ink.top, min(top, room.bottom - ink.bottom))
                )
                return
    text = " ".join(field.text for field in entry.fields)
    raise UndrawableError(
        f"{text!r} does not fit its box in {design.file.name}, even in the smallest text. "
        "Enlarge the box, or raise `form.width` to draw the form larger."
    )


def _reading_order(entries: Sequence[_Entry], direction: Direction) -> list[list[_Entry]]:
    """Entries level with one another make a line."""
    lines: list[list[_Entry]] = []
    for entry in sorted(entries, key=lambda entry: entry.box.top):
        if lines and any(_are_level(entry.box, other.box) for other in lines[-1]):
            lines[-1].append(entry)
        else:
            lines.append([entry])

    def compare(first: _Entry, second: _Entry) -> int:
        a, b = first.box, second.box
        if a.left < b.right and b.left < a.right and not _are_level(a, b):
            return a.top - b.top
        return (a.left - b.left) * (1 if direction == "ltr" else -1)

    return [sorted(line, key=cmp_to_key(compare)) for line in lines]


def _are_level(first: Box, second: Box) -> bool:
    shared = min(first.bottom, second.bottom) - max(first.top, second.top)
    return 2 * shared > min(first.height, second.height)


def _centre(box: Box) -> tuple[int, int]:
    return (box.left + box.right) // 2, (box.top + box.bottom) // 2
