"""Typesets a LaTeX formula as one word, with matplotlib's mathtext."""

import re
from functools import lru_cache
from math import ceil, floor

import numpy as np

from tashif.render.page import Box, Face, Word
from tashif.render.shaping import UndrawableError

FONT_SETS = ("cm", "stix", "stixsans", "dejavuserif")

# Matplotlib's fonts are not in our library. The checks gauge a formula's points by this like one.
_GAUGE_FONT = "LiberationSerif-Regular"
_BORDER = 2
# Where TeX leaves a thin space and mathtext none: before an operator, and before a differential.
_OPERATOR = re.compile(r"(?<=[\w)}])(?= ?\\(?:sin|cos|tan|ln|log|exp|sum|int)(?![a-z])| d[a-z]\b)")


@lru_cache(maxsize=256)
def typeset(latex: str, font_set: str, size: int) -> Word:
    """Its ink starts at x = 0, on baseline 0."""
    # Imported here because it takes longer than drawing any page.
    from matplotlib import rc_context, rcParams, rcParamsDefault
    from matplotlib.backends.backend_agg import RendererAgg
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    # A user's matplotlibrc must not change the pixels.
    with rc_context():
        rcParams.update(rcParamsDefault.find_all("^(mathtext|font|text|path)[.]"))
        font = FontProperties(family="DejaVu Sans", math_fontfamily=font_set)
        try:
            outline = TextPath((0, 0), _for_mathtext(latex), size, font)
        except ValueError as error:
            raise UndrawableError(f"Cannot typeset the formula {latex!r}.") from error
        points = np.asarray(outline.vertices)
        left, low = (floor(value) - _BORDER for value in points.min(axis=0))
        right, high = (ceil(value) + _BORDER for value in points.max(axis=0))
        renderer = RendererAgg(right - left, high - low, 72)  # type: ignore[no-untyped-call]
        context = renderer.new_gc()
        context.set_snap(False)
        context.set_linewidth(0.3)  # the thinnest strokes of Computer Modern would otherwise fade
        shift = Affine2D().translate(-left, -low)
        renderer.draw_path(context, outline, shift, (0, 0, 0))  # type: ignore[no-untyped-call]
    coverage = np.asarray(renderer.buffer_rgba())[..., 3]  # type: ignore[no-untyped-call]
    rows, columns = np.nonzero(coverage)
    inked = Box(int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1)
    box = inked.moved(-inked.left, -high)
    return Word(latex, Face(_GAUGE_FONT, size), box, coverage[inked.slices].copy(), 0)


def _for_mathtext(latex: str) -> str:
    """Mathtext has no display style, and would set an integrand against its sign."""
    spaced = _OPERATOR.sub(r"\\,", latex).replace(r"\int ", r"\int\; ")
    return "$" + spaced.replace(r"\frac", r"\dfrac") + "$"
