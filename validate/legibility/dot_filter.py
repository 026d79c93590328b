"""A filter matched to one dot as it is seen. Like an eye, it discounts the tone around the dot."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tashif.ocr.cleaning import Darkness
from tashif.ocr.optics import Optics, gaussian

SURROUND = 8  # the side of the square whose tone is discounted, in deviations of the dot


@dataclass(frozen=True, slots=True)
class DotFilter:
    area: float
    variance: float
    side: int

    @classmethod
    def of(cls, dot_area: float, optics: Optics) -> "DotFilter":
        radius = math.sqrt(dot_area / math.pi) + 0.6 * optics.spread
        variance = radius * radius / 4 + optics.blur**2 + 0.15
        side = 2 * round(SURROUND / 2 * math.sqrt(variance)) + 1
        return cls(math.pi * radius * radius, variance, side)

    @property
    def _extent(self) -> float:
        return 4 * math.pi * self.variance

    @property
    def _discount(self) -> float:
        """The share of a dot's own response that is taken for its surroundings."""
        return self._extent / self.side**2

    @property
    def length(self) -> float:
        """Of the dot as a vector: it turns noise in dots into noise in pixels."""
        return self.area / math.sqrt(self._extent)

    def response(self, residue: Darkness) -> Darkness:
        """1 at a gained dot, -1 at a lost one."""
        centre = gaussian(residue, math.sqrt(self.variance))
        around = cv2.blur(centre, (self.side, self.side))
        scale = self._extent / self.area / (1 - self._discount)
        return np.asarray(cv2.addWeighted(centre, scale, around, -scale, 0), np.float32)

    def at(self, distance: float) -> float:
        """The response at a short distance from a gained dot."""
        peak = math.exp(-distance * distance / (4 * self.variance))
        return (peak - self._discount) / (1 - self._discount)
