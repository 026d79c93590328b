"""The hills and ridges of a crumpled sheet, and how far they move its print for the eye."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

SAMPLE = 5  # pixels
# The spacing of ridges in samples, and their share of the slope. The judge undoes the bending, so
# the closest ridges stay three letters apart on a page of any width: no letter is bent in itself.
RIDGES = ((62, 0.45), (31, 0.8), (17, 1.0))
ROUNDING = 0.3  # of a ridge, in deviations of the surface that is folded to make it


@dataclass(frozen=True, slots=True)
class Relief:
    seed: int
    lean: tuple[float, float]  # the steepest slope that the print takes, sideways and downward

    def reach(self, size: tuple[int, int]) -> float:
        """The farthest that it moves any point, in pixels."""
        return float(np.abs(surface(self.seed, size)).max() * SAMPLE * np.hypot(*self.lean))

    def shift(self, points: NDArray[np.float64], size: tuple[int, int]) -> NDArray[np.float64]:
        places = (points / SAMPLE - 0.5).astype(np.float32)
        rows = places if places.ndim == 3 else places.reshape(1, -1, 2)
        x, y = cv2.split(rows)
        heights = cv2.remap(
            surface(self.seed, size), x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
        )
        push = np.array(self.lean) * SAMPLE
        return np.asarray(heights.reshape(*points.shape[:-1], 1) * push, np.float64)


@functools.lru_cache(maxsize=16)
def surface(seed: int, size: tuple[int, int]) -> NDArray[np.float32]:
    """Heights over a page of this size, in samples. No slope is steeper than 1."""
    rng = np.random.default_rng(seed)
    shape = size[0] // SAMPLE + 2, size[1] // SAMPLE + 2
    heights = np.zeros(shape[::-1], np.float32)
    for spacing, share in RIDGES:
        knots = rng.standard_normal([side // spacing + 2 for side in heights.shape], np.float32)
        smooth = cv2.resize(knots, None, None, spacing, spacing, cv2.INTER_CUBIC)
        smooth = smooth[: shape[1], : shape[0]]
        # A smooth surface folded at mid height has ridges.
        heights += np.hypot(smooth, ROUNDING) * (share * spacing * rng.choice((-1, 1)))
    steepest = float(np.hypot(*np.gradient(heights)).max())
    return np.asarray((heights - heights.mean()) / max(steepest, 1e-9), np.float32)
