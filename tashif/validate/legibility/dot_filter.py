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
        centre = self.without_tone(gaussian(residue, math.sqrt(self.variance)))
        centre *= self._extent / self.area / (1 - self._discount)
        return centre

    def without_tone(self, patch: Darkness) -> Darkness:
        return np.asarray(patch - cv2.blur(patch, (self.side, self.side)), np.float32)
