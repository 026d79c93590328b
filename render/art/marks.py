"""QR codes and bar codes."""

import numpy as np

from tashif.render.art.brush import Brush
from tashif.render.canvas import Canvas
from tashif.render.page import Box, Pixels
from tashif.render.shaping import UndrawableError
from tashif.render.style import BLACK

_SMALLEST_MODULE = 2  # pixels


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
