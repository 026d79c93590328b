"""Marks on business papers: emblems, signatures, QR codes and bar codes."""

import math

import numpy as np

from tashif.render import pen
from tashif.render.art.brush import Brush
from tashif.render.canvas import Canvas
from tashif.render.page import Box, Pixels
from tashif.render.shaping import UndrawableError
from tashif.render.style import BLACK

_SMALLEST_MODULE = 2  # pixels


def emblem(canvas: Canvas, box: Box, brush: Brush) -> None:
    """A rosette."""
    rng, size = brush.rng, min(box.width, box.height)
    centre = complex(box.left + box.width / 2, box.top + box.height / 2)
    points, waist = rng.choice((4, 8, 8, 10, 12)), rng.uniform(0.45, 0.8)

    def corner(radius: float, step: float) -> tuple[float, float]:
        angle = 2 * math.pi * step / points
        point = centre + (size / 2 - 2) * radius * complex(math.sin(angle), -math.cos(angle))
        return point.real, point.imag

    def star(radius: float) -> list[tuple[float, float]]:
        return [corner(radius * (waist if n % 2 else 1), n / 2) for n in range(2 * points)]

    canvas.kept_clear.append(box)
    shape = rng.randrange(3)
    if shape == 0:
        square = box.grown((size - box.width) // 2, (size - box.height) // 2)
        canvas.fill(square, brush.stroke, rng.choice((size // 6, size // 2)))
        canvas.polygon(star(0.75), brush.fill)
        canvas.polygon(star(0.35), brush.tint(0.5))
    elif shape == 1:
        for n in range(points):
            petal = [corner(0.12, n), corner(waist, n - 0.4), corner(1, n), corner(waist, n + 0.4)]
            canvas.polygon(petal, brush.tint(0.55) if n % 2 else brush.stroke)
    else:
        for radius, colour in ((1, brush.stroke), (0.72, brush.fill), (0.5, brush.tint(0.55))):
            canvas.polygon(star(radius), colour)


def signature(canvas: Canvas, box: Box, brush: Brush) -> None:
    """It runs across the bottom of its box, where the line to sign on is."""
    rng = brush.rng
    length = int(box.width * rng.uniform(0.55, 0.85))
    left = box.left + rng.randint(0, box.width - length)
    place = Box(left, box.top + box.height // 8, left + length, box.bottom + box.height // 7)
    if min(place.width, place.height) > 8:
        canvas.stencil(*pen.scribble(place, rng), brush.pen)


def qr_code(canvas: Canvas, box: Box, brush: Brush) -> None:
    import segno

    modules = np.array(segno.make_qr(brush.content, error="m").matrix, np.uint8)
    side = max(_SMALLEST_MODULE, min(box.width, box.height) // len(modules))
    _print_code(canvas, box, np.kron(modules, np.full((side, side), 255, np.uint8)), brush)


def bar_code(canvas: Canvas, box: Box, brush: Brush) -> None:
    """Code 128."""
    from barcode import Code128
    from barcode.errors import BarcodeError

    try:
        bars = np.array([bar != "0" for bar in Code128(brush.content).build()[0]], np.uint8)
    except (BarcodeError, IndexError) as error:
        raise UndrawableError(f"A bar code cannot hold {brush.content!r}. Use ASCII.") from error
    size = box.height, max(1, box.width // len(bars))
    _print_code(canvas, box, np.kron(bars, np.full(size, 255, np.uint8)), brush)


def _print_code(canvas: Canvas, box: Box, code: Pixels, brush: Brush) -> None:
    height, width = code.shape
    if width > box.width or height > box.height:
        raise UndrawableError(f"The code for {brush.content!r} needs a larger picture.")
    left, top = box.left + (box.width - width) // 2, box.top + (box.height - height) // 2
    canvas.stencil(Box(left, top, left + width, top + height), code, BLACK)
    canvas.kept_clear.append(box)
