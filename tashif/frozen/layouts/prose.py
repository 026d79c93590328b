"""Pages of running text, in one, two or three columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, combinations, pairwise

from tashif.frozen.layouts.design import GREY, Design, choose_design, finish
from tashif.frozen.layouts.flow import flow, flow_truth, pieces
from tashif.frozen.layouts.piece import Piece, frame, overlay, stack
from tashif.frozen.look import Look
from tashif.frozen.model import Document, Line
from tashif.render.page import Box, Page

_ABOVE_COLUMNS = ("masthead", "running")


def draw_prose(document: Document, look: Look) -> Page:
    is_dense = document.kind == "dense"
    design, rng = choose_design(document, look, (22, 23) if is_dense else (25, 26, 28, 30))
    width, margin = rng.choice(((1040, 100), (960, 110), (900, 90)))
    if is_dense:
        width, margin = 1280, 70
        design = replace(design, body=replace(design.body, leading=design.body.leading - 0.12))
    content = flow([line for line in document.lines if line.kind != "footer"], design, width)
    is_framed = document.kind == "notice" and rng.random() < 0.5
    if is_framed:
        border = Box(0, 0, width, content.height).grown(margin // 2, margin // 2)
        content = content.over(*frame(border, design.accent, 4))
    variant = "framed" if is_framed else "centred" if design.centred else "flush"
    truth = flow_truth(document.lines)
    foot = _foot(document, design, width)
    return finish(document, content, width, margin, truth, f"{document.kind}-{variant}", foot)


def draw_columns(document: Document, look: Look) -> Page:
    design, rng = choose_design(document, look, (22, 23, 24))
    count = rng.choice((2, 3))
    width, gutter = (1120, 56) if count == 2 else (1280, 46)
    above = [line for line in document.lines if line.kind in _ABOVE_COLUMNS]
    below = [line for line in document.lines if line.kind == "footer"]
    body = [line for line in document.lines if line.kind not in (*_ABOVE_COLUMNS, "footer")]

    span = (width - gutter * (count - 1)) // count
    columns = overlay(
        [
            flow(lines, design, span).moved(design.left_of(i * (span + gutter), span, width), 0)
            for i, lines in enumerate(_balanced(body, count, design, span))
        ]
    )
    if rng.random() < 0.5:
        middles = (i * (span + gutter) - gutter // 2 for i in range(1, count))
        columns = columns.over(*((Box(x, 0, x + 1, columns.height), GREY) for x in middles))
    content = stack([flow(above, design, width), columns], gap=26)
    lines = (*above, *body, *below)
    ordered = replace(document, lines=lines)
    foot = _foot(document, design, width)
    return finish(ordered, content, width, 64, flow_truth(lines), f"columns-{count}", foot)


def _foot(document: Document, design: Design, width: int) -> Piece | None:
    lines = [line for line in document.lines if line.kind == "footer"]
    return flow(lines, design, width) if lines else None


def _balanced(lines: Sequence[Line], count: int, design: Design, span: int) -> list[Sequence[Line]]:
    """Columns of the most even height. A paragraph stays whole, and below its heading."""
    set_lines: list[Piece] = list(pieces(lines, design, span))
    tops = [0, *accumulate(piece.height for piece in set_lines)]
    places = [index for index in range(1, len(lines)) if lines[index - 1].kind != "heading"]
    options = [(0, *cuts, len(lines)) for cuts in combinations(places, min(count - 1, len(places)))]
    best = min(options, key=lambda cuts: sum((tops[b] - tops[a]) ** 2 for a, b in pairwise(cuts)))
    return [lines[first:end] for first, end in pairwise(best)]
