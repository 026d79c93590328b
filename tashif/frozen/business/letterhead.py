"""The top of a paper document: logo, company, title."""

import math
import random
from collections.abc import Sequence

import numpy as np

from tashif.documents.seeds import derive_seed
from tashif.frozen.business.design import EMBLEM, asset_named
from tashif.frozen.business.sheet import Sheet
from tashif.frozen.model import Line
from tashif.render.assets import picture_size, scaled_picture
from tashif.render.markdown import line_markdown, lines_markdown
from tashif.render.page import Box
from tashif.render.paragraph import Align

_LOGO_HEIGHT = 104
_LOGO_WIDTH = 280
_GUTTER = 28


def draw_letterhead(sheet: Sheet, lines: Sequence[Line], top: int) -> tuple[int, str]:
    arrangement = sheet.layout.letterhead
    names = [field for line in lines for field in line.fields if field.role == "supplier"]
    others = [field for line in lines for field in line.fields if field.role != "supplier"]
    logo_width, logo_height = _logo_size(sheet)
    middle = (sheet.width - logo_width) // 2
    align: Align = "center" if arrangement == "centered" else "start"
    start, width, logo_start, y = 0, sheet.width, middle, top
    if arrangement == "centered":
        y += logo_height + 10 * bool(logo_height)
    elif arrangement == "split" and len(names) == 2:
        width = middle - _GUTTER
    elif logo_width:
        start, logo_start = logo_width + _GUTTER, 0
        width -= start
    if logo_width:
        _draw_logo(sheet, sheet.box(logo_start, top, logo_width, logo_height))

    if arrangement == "split" and len(names) == 2:
        first = sheet.set(names[0], sheet.strong(34), width)
        second = sheet.set(names[1], sheet.strong(34), width, "end")
        y = sheet.put_row([(first, 0), (second, sheet.width - width)], y, 14)
    else:
        for number, name in enumerate(names):
            style = sheet.strong(30 if number else 38)
            y = sheet.put(sheet.set(name, style, width, align), start, y)
    for field in others:
        y = sheet.put(sheet.set(field, sheet.style, width, align), start, y)

    y = max(y, top + logo_height) + 14
    sheet.rule(0, y, sheet.width, sheet.layout.accent, 4 if sheet.layout.logo else 2)
    if arrangement == "centered":
        sheet.rule(0, y + 8, sheet.width, sheet.layout.accent, 1)
    return y + 10, lines_markdown([field] for field in names + others)


def draw_title(sheet: Sheet, lines: Sequence[Line], top: int) -> tuple[int, str]:
    look, style = sheet.layout.title, sheet.strong(36)
    fields = [field for line in lines for field in line.fields if field.text or field.struck]
    if not fields:
        return top, ""
    gap, padding = 36, 28
    share = (sheet.width - 2 * padding + gap) // len(fields) - gap
    widths = [sheet.set(field, style, share).text_width for field in fields]
    span = sum(widths) + gap * (len(fields) - 1)
    first = 0 if look == "plain" else (sheet.width - span) // 2
    starts = [first + sum(widths[:n]) + gap * n for n in range(len(fields))]
    if look == "band" and len(fields) == 2:
        starts = [padding, sheet.width - padding - widths[1]]
    blocks = [sheet.set(field, style, width) for field, width in zip(fields, widths, strict=True)]
    bottom = sheet.put_row(list(zip(blocks, starts, strict=True)), top, 18)
    if look == "band":
        sheet.canvas.fill(sheet.box(0, top, sheet.width, bottom - top), sheet.tint(0.12))
    elif look == "boxed":
        frame = sheet.box(first - padding, top, span + 2 * padding, bottom - top)
        sheet.canvas.outline(frame, sheet.layout.accent)
    elif look == "underlined":
        sheet.rule(first, bottom - 2, span, sheet.layout.accent)
    return bottom, line_markdown(fields)


def _logo_size(sheet: Sheet) -> tuple[int, int]:
    if sheet.layout.logo is None:
        return 0, 0
    if sheet.layout.logo == EMBLEM:
        return _LOGO_HEIGHT, _LOGO_HEIGHT
    width, height = picture_size(asset_named(sheet.design.file, sheet.layout.logo))
    scale = min(_LOGO_WIDTH / width, _LOGO_HEIGHT / height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def _draw_logo(sheet: Sheet, box: Box) -> None:
    if sheet.layout.logo in (None, EMBLEM):
        _draw_emblem(sheet, box)
        return
    asset = asset_named(sheet.design.file, sheet.layout.logo or "")
    on_white = scaled_picture(asset, box.width, box.height)
    on_paper = on_white.astype(np.uint16) * np.array(sheet.layout.paper, np.uint16) // 255
    sheet.canvas.image(on_paper.astype(np.uint8), box.left, box.top)


def _draw_emblem(sheet: Sheet, box: Box) -> None:
    """A rosette. It has no lettering, which would belong in the truth."""
    rng = random.Random(derive_seed(sheet.seed, "emblem"))
    centre = complex(box.left + box.width / 2, box.top + box.height / 2)
    points, waist = rng.choice((4, 8, 8, 10, 12)), rng.uniform(0.45, 0.8)

    def corner(radius: float, step: float) -> tuple[float, float]:
        angle = 2 * math.pi * step / points
        point = centre + (box.width / 2 - 2) * radius * complex(math.sin(angle), -math.cos(angle))
        return point.real, point.imag

    def star(radius: float) -> list[tuple[float, float]]:
        return [corner(radius * (waist if n % 2 else 1), n / 2) for n in range(2 * points)]

    canvas, accent = sheet.canvas, sheet.layout.accent
    shape = rng.randrange(3)
    if shape == 0:
        canvas.fill(box, accent, rng.choice((16, box.width // 2)))
        canvas.polygon(star(0.75), sheet.layout.paper)
        canvas.polygon(star(0.35), sheet.tint(0.5))
    elif shape == 1:
        for n in range(points):
            petal = [corner(0.12, n), corner(waist, n - 0.4), corner(1, n), corner(waist, n + 0.4)]
            canvas.polygon(petal, sheet.tint(0.55) if n % 2 else accent)
    else:
        for radius, colour in ((1, accent), (0.72, sheet.layout.paper), (0.5, sheet.tint(0.55))):
            canvas.polygon(star(radius), colour)
