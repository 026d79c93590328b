"""A filter matched to one dot as it is seen. Like an eye, it discounts the tone around the dot."""

import functools
import math
from typing import NamedTuple

from tashif.ocr.cleaning import Darkness
from tashif.ocr.optics import Optics, gaussian_taps
from tashif.validate.legibility import kernels
from tashif.validate.legibility.limits import DOT_SURROUND


class DotFilter(NamedTuple):
    taps: kernels.Taps
    side: int  # of the square whose tone is discounted
    gain: float
    length: float  # of the dot as a vector: it turns noise in dots into noise in pixels

    def response(self, residue: Darkness) -> Darkness:
        """1 at a gained dot, -1 at a lost one."""
        return kernels.without_tone(residue, self.taps, self.side, self.gain)


@functools.lru_cache(maxsize=1024)
def dot_filter(dot_area: float, optics: Optics) -> DotFilter:
    radius = math.sqrt(dot_area / math.pi) + 0.6 * optics.spread
    variance = radius * radius / 4 + optics.blur**2 + 0.15
    side = 2 * round(DOT_SURROUND / 2 * math.sqrt(variance)) + 1
    area, extent = math.pi * radius * radius, 4 * math.pi * variance
    discount = extent / side**2  # the share of a dot's own response taken for its surroundings
    taps = gaussian_taps(round(math.sqrt(variance), 2))
    return DotFilter(taps, side, extent / area / (1 - discount), area / math.sqrt(extent))
