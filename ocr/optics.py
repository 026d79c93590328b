"""The ways that damage reshapes ink as a whole: softer, and thicker or thinner."""

import functools
from typing import NamedTuple, cast

import cv2
import numpy as np

from tashif.ocr.cleaning import Darkness

BLURS = (0.0, 0.55, 0.85, 1.15, 1.45, 1.75, 2.05, 2.4, 2.8, 3.3, 4.0)
SPREADS = (0.0, 0.5, 1.0, -0.4)

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Optics(NamedTuple):
    blur: float = 0.0  # a Gaussian's deviation in pixels
    spread: float = 0.0  # pixels gained on each side of a stroke

    def seen(self, ink: Darkness) -> Darkness:
        return gaussian(thickened(ink, self.spread), self.blur)


def thickened(ink: Darkness, spread: float) -> Darkness:
    if not spread:
        return ink
    whole = cv2.dilate(ink, _CROSS) if spread > 0 else cv2.erode(ink, _CROSS)
    return cast(Darkness, cv2.addWeighted(ink, 1 - abs(spread), whole, abs(spread), 0))


@functools.lru_cache(maxsize=512)
def gaussian_taps(deviation: float) -> Darkness:
    count = 2 * int(deviation * 2.4 + 0.6) + 1
    return cast(Darkness, cv2.getGaussianKernel(count, deviation, cv2.CV_32F).ravel())


def gaussian(ink: Darkness, deviation: float) -> Darkness:
    if not deviation:
        return ink
    taps = gaussian_taps(round(deviation, 2))
    return cast(Darkness, cv2.sepFilter2D(ink, -1, taps, taps))


def coverage(ink: np.typing.NDArray[np.uint8]) -> Darkness:
    return ink.astype(np.float32) / np.float32(255)
