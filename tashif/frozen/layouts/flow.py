"""Sets lines of running text, heads and lists one below another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from tashif.frozen.layouts.design import Design, blocks_of
from tashif.frozen.layouts.piece import Piece, abreast, rule, stack, text
from tashif.frozen.model import Field, Line
from tashif.render.markdown import join_blocks, line_markdown, lines_markdown
from tashif.render.paragraph import Align
from tashif.render.style import Style


class Setting(NamedTuple):
    scale: float = 1
    strong: bool = False  # bold, in the accent colour
    align: Literal["start", "end", "center", "head", "paragraph"] = "start"
    before: float = 0.7  # the space above, in ems of the body
    grouped: bool = False  # its lines follow one another closely, like those of an address
    ruled: bool = False
    italic: bool = False


_SETTINGS: Mapping[str, Setting] = {
    "letterhead": Setting(1.5, True, "head"),
    "contact": Setting(0.88, False, "head", 0.1, grouped=True, ruled=True),
    "dateline": Setting(align="end", before=1, grouped=True),
    "recipient": Setting(grouped=True),
    "salutation": Setting(before=1.2),
    "closing": Setting(before=1.2, grouped=True),
    "issuer": Setting(align="end", before=1.2, grouped=True),
    "masthead": Setting(2.7, True, "center"),
    "label": Setting(2, True, "center", ruled=True),
    "running": Setting(0.88, before=0.3, ruled=True),
    "title": Setting(1.6, True, "head", 1),
    "caption": Setting(1.1, True, "head"),
    "byline": Setting(0.92, False, "head", 0.3, grouped=True, italic=True),
    "lead": Setting(1.12, before=1),
    "heading": Setting(1.18, True, before=1.1),
    "paragraph": Setting(align="paragraph", before=0.55),
    "bullet": Setting(before=0.35),
    "note": Setting(0.9, grouped=True),
    "footer": Setting(0.88, align="center", before=1.4),
}


def flow(lines: Sequence[Line], design: Design, width: int) -> Piece:
    return stack(pieces(lines, design, width))


def pieces(lines: Sequence[Line], design: Design, width: int) -> Iterator[Piece]:
    """A piece for each line, with the space above it. The first has none."""
    for index, line in enumerate(lines):
        setting = _SETTINGS.get(line.kind, Setting())
        piece = _set_line(line, setting, design, width)
        follows = index > 0 and lines[index - 1].kind == line.kind
        is_last = index + 1 == len(lines) or lines[index + 1].kind != line.kind
        if setting.ruled and design.ruled and is_last:
            piece = stack([piece, rule(width, design.accent)])
        close = index == 0 or (follows and setting.grouped)
        space = 0 if close else setting.before
        if follows and line.kind == "paragraph" and design.indent:
            space = 0.15
        yield piece.padded(round(space * design.body.size), 0) if piece.height else piece


def flow_truth(lines: Sequence[Line]) -> str:
    """A paragraph is one line of the truth, however many it takes on the page."""
    return join_blocks(
        join_blocks(line_markdown(line.fields) for line in block)
        if kind == "paragraph"
        else lines_markdown(line.fields for line in block)
        for kind, block in blocks_of(lines)
    )


def spread(
    first: Sequence[Field], last: Sequence[Field], style: Style, design: Design, width: int
) -> Piece:
    """Two texts at the two ends of a line."""
    room = min(design.set(last, style).width + 1, width * 3 // 5)
    rest = width - room - style.size
    return abreast(
        [
            (design.set(first, style, rest), design.left_of(0, rest, width)),
            (design.set(last, style, room, "end"), design.left_of(width - room, room, width)),
        ]
    )


def _set_line(line: Line, setting: Setting, design: Design, width: int) -> Piece:
    style = design.style(setting.scale, setting.strong, setting.strong)
    style = replace(style, italic=setting.italic and design.is_latin)
    first, rest = line.fields[:1], line.fields[1:]
    if line.kind == "running":
        return spread(first, rest, style, design, width)
    if line.kind in ("bullet", "declaration"):
        marker = design.set(first, style)
        hang = max(marker.width + style.size // 2, style.size * (2 if marker.width > 16 else 1))
        body = design.set(rest, style, width - hang)
        return abreast(
            [
                (marker, design.left_of(0, marker.width, width)),
                (body, design.left_of(hang, body.width, width)),
            ]
        )
    if setting.align == "paragraph":
        return text(design.set(line.fields, style, width, design.align, design.indent))
    head: Align = "center" if design.centred else "start"
    align = head if setting.align == "head" else setting.align
    return text(design.set(line.fields, style, width, align))
