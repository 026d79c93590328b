"""A delivery note or purchase order in a layout: its blocks, from the top of the page down."""

import random
from collections.abc import Callable, Sequence
from itertools import groupby

from tashif.documents.seeds import derive_seed
from tashif.frozen.business.design import Design
from tashif.frozen.business.labels import Labels, relabel
from tashif.frozen.business.letterhead import draw_letterhead, draw_title
from tashif.frozen.business.sheet import Sheet
from tashif.frozen.business.table import draw_table, draw_totals
from tashif.frozen.model import Document, Line
from tashif.render.canvas import Canvas
from tashif.render.markdown import join_blocks, lines_markdown
from tashif.render.paragraph import TextBlock
from tashif.templates.toml_format import Layout

_BLOCK_GAP = 22
_GUTTER = 40
_SIGNATURE_ROOM = 96


def draw_paper(document: Document, design: Design, layout: Layout) -> tuple[Canvas, str]:
    canvas = Canvas(layout.width, layout.height, layout.paper, seed=document.seed)
    sheet = Sheet(canvas, design, layout, document.seed)
    labels: Labels = {str(name): texts for name, texts in design.template.labels.items()}
    top, truths = min(layout.margin, 56), []
    for draw, lines in groupby(
        relabel(document, labels), lambda line: _BLOCKS.get(line.kind, _draw_notes)
    ):
        bottom, truth = draw(sheet, list(lines), top)
        top = bottom + _BLOCK_GAP
        truths.append(truth)
    return canvas, join_blocks(truths)


def _draw_details(sheet: Sheet, lines: Sequence[Line], top: int) -> tuple[int, str]:
    """Labelled values. Number and date share a row where they fit; the others have one each."""
    look = sheet.layout.details
    inset = 16 if look == "boxed" else 0
    inner = sheet.width - 2 * inset
    style = sheet.strong()
    labels = [
        sheet.set([f for f in line.fields if f.role == "label"], style, inner // 3)
        for line in lines
    ]
    values = [[field for field in line.fields if field.role != "label"] for line in lines]
    label_width = max(150, *(label.text_width for label in labels)) + 24
    half = (inner - _GUTTER) // 2

    def is_short(index: int) -> bool:
        width = sheet.set(values[index], sheet.style, inner).text_width
        return lines[index].id in ("number", "date") and label_width + width <= half

    y, index = top, 0
    while index < len(lines):
        paired = index + 1 < len(lines) and is_short(index) and is_short(index + 1)
        starts = (inset, inset + half + _GUTTER) if paired else (inset,)
        width = (half if paired else inner) - label_width
        blocks: list[tuple[TextBlock, int]] = []
        for start in starts:
            value = sheet.set(values[index], sheet.style, width)
            blocks += [(labels[index], start), (value, start + label_width)]
            index += 1
        bottom = sheet.put_row(blocks, y, 11)
        if look == "boxed":
            sheet.canvas.outline(sheet.box(0, y, sheet.width, bottom - y + 2), sheet.tint(0.85))
            if paired:
                sheet.canvas.fill(sheet.box(sheet.width // 2, y, 2, bottom - y), sheet.tint(0.85))
        elif look == "dotted":
            for start in starts:
                sheet.dotted(start + label_width, bottom - 2, width)
        y = bottom
    return y + 6, lines_markdown(line.fields for line in lines)


def _draw_notes(sheet: Sheet, lines: Sequence[Line], top: int) -> tuple[int, str]:
    for line in lines:
        top = sheet.put(sheet.set(line.fields, sheet.style, sheet.width), 0, top)
    return top, lines_markdown(line.fields for line in lines)


def _draw_signatures(sheet: Sheet, lines: Sequence[Line], top: int) -> tuple[int, str]:
    rng = random.Random(derive_seed(sheet.seed, "signatures"))
    width = min(320, sheet.width // len(lines) - _GUTTER)
    # Signatures stand near the foot of the page, so they stay put when the text above changes.
    rule = max(top + _SIGNATURE_ROOM, sheet.layout.height * 7 // 8 - 20)
    bottom = rule
    for number, line in enumerate(lines):
        start = (sheet.width - width) * number // max(1, len(lines) - 1)
        if sheet.layout.details == "dotted":
            sheet.dotted(start, rule, width)
        else:
            sheet.rule(start, rule, width, sheet.tint(0.85))
        bottom = max(
            bottom, sheet.put(sheet.set(line.fields, sheet.style, width, "center"), start, rule + 8)
        )
        if rng.random() < 0.75:
            length, height = int(width * rng.uniform(0.5, 0.75)), rng.randint(56, 84)
            place = sheet.box(start + rng.randint(0, width - length), rule - height, length, height)
            sheet.canvas.signature(place, sheet.style.typefaces.pen)
    return bottom, lines_markdown(line.fields for line in lines)


_BLOCKS: dict[str, Callable[[Sheet, Sequence[Line], int], tuple[int, str]]] = {
    "letterhead": draw_letterhead,
    "title": draw_title,
    "meta": _draw_details,
    "columns": draw_table,
    "row": draw_table,
    "total": draw_totals,
    "signature": _draw_signatures,
}
