"""The first release's geometry: print pushed about in the plane, then tilted."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.geometry import FINE_GRID, GRID, Plane, Pose
from tashif.degrade_img.retired.relief import Relief
from tashif.degrade_img.sheet import Points, Size, as_pixels, resized
from tashif.render.page import Pixels

# Brightness, Cb and Cr: two woods, grey laminate, a dark mat.
DESKS = ((104, 104, 152), (150, 106, 146), (132, 130, 127), (58, 132, 125))


@dataclass(frozen=True, slots=True)
class Bend:
    """A push that varies along one direction of the page. Lengths are shares of its width."""

    direction: float  # radians
    position: float  # of the fold, or of the wave's crest, from the page's centre
    width: float
    push: tuple[float, float]
    fold: bool  # a sharp ridge; otherwise a wave

    def across(self, points: Points, size: Size) -> Points:
        """Each point's distance from the fold or crest."""
        x = points[..., 0] - size[0] / 2
        y = points[..., 1] - size[1] / 2
        distance = x * math.cos(self.direction) + y * math.sin(self.direction)
        return distance / size[0] - self.position

    def shift(self, points: Points, size: Size) -> Points:
        phase = self.across(points, size) / self.width
        lift = np.exp(-np.sqrt(phase * phase + 0.02)) if self.fold else np.cos(phase)
        return np.asarray(lift[..., None] * (np.array(self.push) * size[0]))


@dataclass(frozen=True, slots=True)
class Warp:
    tilt: tuple[float, float] = (0.0, 0.0)  # how much nearer the right and bottom edges are
    bends: tuple[Bend, ...] = ()
    photographed: bool = False  # shrunk into the frame, with its surroundings in sight
    relief: Relief | None = None

    @property
    def strain(self) -> float:
        slope = sum(math.hypot(*bend.push) / bend.width for bend in self.bends)
        slope += math.hypot(*self.relief.lean) / 2 if self.relief else 0
        return math.hypot(*self.tilt) / 0.4 + slope * 2

    def projection(self, page: Size, angle: float) -> Plane:
        return _BentPlane(page, angle, self)

    def desk(self, frame: Size, rng: Generator) -> tuple[Pixels, list[int]] | None:
        if not self.photographed:
            return None
        level, *colour = DESKS[rng.integers(len(DESKS))]
        wood = layers.clouds((240, 6), rng, 40, 2)
        return resized(as_pixels(level * (0.85 + 0.3 * wood)), frame), colour


def warp_of(pose: Pose) -> Warp:
    return pose.warp if isinstance(pose.warp, Warp) else Warp()


class _BentPlane(Plane):
    def __init__(self, page: Size, angle: float, warp: Warp) -> None:
        margin = sum(math.hypot(*bend.push) for bend in warp.bends) * page[0]
        margin += warp.relief.reach(page) if warp.relief else 0
        margin += 0.025 * page[0] if warp.photographed else 0
        super().__init__(page, angle, warp.tilt, margin, warp.photographed)
        self._page, self._warp = page, warp
        self.is_flat = not warp.bends and warp.relief is None
        self.grid = FINE_GRID if warp.relief else GRID

    def to_frame(self, points: Points) -> Points:
        unbent = points
        for _ in range(0 if self.is_flat else 7):  # no slope is steep, so this converges fast
            unbent = points - self._shift(unbent)
        return super().to_frame(unbent)

    def to_page(self, points: Points) -> Points:
        unbent = super().to_page(points)
        return unbent + self._shift(unbent)

    def _shift(self, points: Points) -> Points:
        relief = self._warp.relief
        crumple = relief.shift(points, self._page) if relief else points * 0
        return sum((bend.shift(points, self._page) for bend in self._warp.bends), crumple)
