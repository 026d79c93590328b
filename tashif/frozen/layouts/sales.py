"""Invoices on paper, and receipts from a till."""

from collections.abc import Sequence
from dataclasses import replace

from tashif.frozen.layouts.design import Design, blocks_of, choose_design, finish
from tashif.frozen.layouts.flow import flow, flow_truth, spread
from tashif.frozen.layouts.piece import Piece, abreast, rule, stack, text
from tashif.frozen.layouts.tables import RULINGS, Table, split_at_table
from tashif.frozen.look import Look
from tashif.frozen.model import Document, Line
from tashif.render.markdown import join_blocks
from tashif.render.page import Box, Page
from tashif.render.style import BLACK

_TOTALS_WIDTH = 460
_NAME_COLUMNS = ("sku", "item")


def draw_invoice(document: Document, look: Look) -> Page:
    design, rng = choose_design(document, look, (24, 25, 27))
    name = rng.choice(look.stock.rulings or list(RULINGS))
    above, inside, below = split_at_table(document.lines)
    table = Table(inside, design)
    widths = table.widths(1080, 1100)
    width = sum(widths)

    def part(kind: str, lines: Sequence[Line]) -> Piece:
        if kind == "meta":
            return _labelled(lines, design, width)
        if kind == "total":
            return _totals(lines, design, _TOTALS_WIDTH).moved(width - _TOTALS_WIDTH - 16, 0)
        return flow(lines, design, width)

    head = [line for line in above if line.kind != "meta"]
    meta = [line for line in above if line.kind == "meta"]
    parts = [
        part("head", head),
        part("meta", meta),
        table.set(widths, RULINGS[name], rng.choice((7, 11))),
        *(part(kind, lines) for kind, lines in blocks_of(below)),
    ]
    truth = join_blocks([flow_truth([*head, *meta]), table.truth, flow_truth(below)])
    ordered = replace(document, lines=(*head, *meta, *inside, *below))
    return finish(ordered, stack(parts, gap=28), width, 70, truth, f"invoice-{name}")


def draw_receipt(document: Document, look: Look) -> Page:
    is_mono = document.seed % 4 > 0
    design, rng = choose_design(document, look, (24, 26), "mono" if is_mono else "sans")
    design = replace(design, accent=BLACK, body=replace(design.body, leading=1.3))
    is_stacked = rng.random() < 0.5
    width = design.body.size * (21 if is_stacked else 30 if is_mono else 25)
    dash = rng.choice((6, 12, width))
    dashes = (Box(x, 12, min(x + dash, width), 14) for x in range(0, width, dash + 6))
    divider = Piece(26, shapes=tuple((box, BLACK) for box in dashes))

    parts: list[Piece] = []
    for kind, lines in blocks_of(document.lines):
        if kind == "row":
            rows = (_sold(line, design, width, is_stacked) for line in lines)
            parts += [divider, stack(rows, gap=4), divider]
        elif kind == "total":
            parts += [_totals(lines, design, width), Piece(8)]
        elif kind in ("meta", "payment"):
            parts += (spread(x.fields[:1], x.fields[1:], design.body, design, width) for x in lines)
        else:
            style = design.style(
                1.3 if kind == "letterhead" else 1, kind in ("letterhead", "title")
            )
            centred = (text(design.set(line.fields, style, width, "center")) for line in lines)
            parts.append(stack(centred).padded(20 if kind == "note" else 0, 12))
    layout = "receipt-stacked" if is_stacked else "receipt-wide"
    return finish(document, stack(parts), width, 36, flow_truth(document.lines), layout)


def _labelled(lines: Sequence[Line], design: Design, width: int) -> Piece:
    bold = design.style(bold=True)
    tab = min(max((design.set(x.fields[:1], bold).width for x in lines), default=0) + 1, width // 3)
    return stack(
        abreast(
            [
                (design.set(line.fields[:1], bold, tab), 0),
                (design.set(line.fields[1:], width=width - tab - 24), tab + 24),
            ]
        )
        for line in lines
    )


def _totals(lines: Sequence[Line], design: Design, width: int) -> Piece:
    *sums, total = lines
    return stack(
        [
            *(
                spread(line.fields[:1], line.fields[1:], design.body, design, width)
                for line in sums
            ),
            rule(width, design.accent, 2, 6) if design.ruled else Piece(),
            spread(total.fields[:1], total.fields[1:], design.style(1.15, True), design, width),
        ]
    )


def _sold(line: Line, design: Design, width: int, is_stacked: bool) -> Piece:
    """An item on one line, or with its figures on a second."""
    amount = [field for field in line.fields if field.column == "amount"]
    rest = [field for field in line.fields if field.column != "amount"]
    if not is_stacked:
        return spread(rest, amount, design.body, design, width)
    name = [field for field in rest if field.column in _NAME_COLUMNS]
    figures = [field for field in rest if field.column not in _NAME_COLUMNS]
    indent = design.body.size
    second = spread(figures, amount, design.body, design, width - indent).moved(indent, 0)
    return stack([text(design.set(name, width=width)), second])
