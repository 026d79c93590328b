"""All the geometry of a variant as one invertible map, so that boxes stay exact.

Coordinates are continuous: pixel (0, 0) covers the square from (0, 0) to (1, 1).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.degrade_img.relief import Relief
from tashif.degrade_img.sheet import as_pixels
from tashif.render.page import Pixels

Points = NDArray[np.float64]  # ... x 2
Size = tuple[int, int]

# Bends are smooth, so maps are worked out at every 16th pixel and interpolated.
GRID = 16
CRUMPLED_GRID = 8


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
class Pose:
    angle: float = 0.0  # degrees
    tilt: tuple[float, float] = (0.0, 0.0)  # how much nearer the right and bottom edges are
    bends: tuple[Bend, ...] = ()
    photographed: bool = False  # shrunk into the frame, with its surroundings in sight
    relief: Relief | None = None

    @property
    def is_flat(self) -> bool:
        return not self.bends and self.relief is None

    @property
    def strain(self) -> float:
        """How far from flat and square it is: about 1 for the worst that the effects make."""
        slope = sum(math.hypot(*bend.push) / bend.width for bend in self.bends)
        slope += math.hypot(*self.relief.lean) / 2 if self.relief else 0
        return min(1.0, abs(self.angle) / 20 + math.hypot(*self.tilt) / 0.4 + slope * 2)


class Geometry:
    """Takes the page to a frame (bend, tilt, turn), then scales the frame to the final image."""

    def __init__(self, page: Size, pose: Pose, scale: float = 1.0) -> None:
        self.page = page
        self.pose = pose
        self._matrix, self.frame = _framing(page, pose)
        self.size = (max(1, round(self.frame[0] * scale)), max(1, round(self.frame[1] * scale)))
        self._scale = np.array(self.size) / np.array(self.frame)
        self._grid = CRUMPLED_GRID if pose.relief else GRID

    def to_image(self, points: Points) -> Points:
        unbent = points
        for _ in range(0 if self.pose.is_flat else 7):  # no slope is steep, so this converges fast
            unbent = points - self._shift(unbent)
        return np.asarray(_project(self._matrix, unbent) * self._scale)

    def _from_frame(self, points: Points) -> Points:
        unbent = _project(np.linalg.inv(self._matrix), points)
        return unbent + self._shift(unbent)

    def _shift(self, points: Points) -> Points:
        relief = self.pose.relief
        crumple = relief.shift(points, self.page) if relief else points * 0
        return sum((bend.shift(points, self.page) for bend in self.pose.bends), crumple)

    def warp(self, plane: Pixels, behind: Pixels) -> Pixels:
        """Lays a plane of the page over `behind`, which fills the frame at the same resolution."""
        zoom = np.array(self.frame) / behind.shape[1::-1]
        shrink = np.array(plane.shape[1::-1]) / self.page
        size = behind.shape[1::-1]
        x, y = _dense(lambda points: self._from_frame(points * zoom) * shrink, size, self._grid)
        return as_pixels(
            cv2.remap(plane, x, y, cv2.INTER_LINEAR, behind.copy(), cv2.BORDER_TRANSPARENT)
        )

    def flatten(self, image: Pixels, rows: int | None = None) -> Pixels:
        """The final image with the geometry undone, down to `rows` of the page."""
        rows = rows or self.page[1]
        if self.pose == Pose():
            if self.size == self.page:
                return image[:rows]
            return as_pixels(cv2.resize(image, self.page, interpolation=cv2.INTER_CUBIC)[:rows])
        x, y = _dense(self.to_image, (self.page[0], rows), self._grid)
        return as_pixels(cv2.remap(image, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))

    def outline(self, corners: Points) -> Points:
        """Four corners in the final image; a bent page adds points along the top and bottom."""
        if self.pose.is_flat:
            return self.to_image(corners)
        length = float(np.hypot(*(corners[1] - corners[0])))
        along = np.linspace(0, 1, max(2, math.ceil(length / (2.5 * self._grid)) + 1))[:, None]
        top = corners[0] + along * (corners[1] - corners[0])
        bottom = corners[2] + along * (corners[3] - corners[2])
        return self.to_image(np.concatenate([top, bottom]))


def _project(matrix: NDArray[np.floating], points: Points) -> Points:
    x, y = points[..., 0], points[..., 1]
    u, v, w = (row[0] * x + row[1] * y + row[2] for row in matrix)
    return np.stack([u / w, v / w], axis=-1)


def _framing(page: Size, pose: Pose) -> tuple[Points, Size]:
    width, height = page
    cos, sin = math.cos(math.radians(pose.angle)), math.sin(math.radians(pose.angle))
    centre = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
    tilt = np.array([[1, 0, 0], [0, 1, 0], [-pose.tilt[0] / width, -pose.tilt[1] / height, 1]])
    matrix = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ tilt @ centre

    corners = _project(matrix, np.array([[0, 0], [width, 0], [width, height], [0, height]], float))
    margin = sum(math.hypot(*bend.push) for bend in pose.bends) * width
    margin += pose.relief.reach(page) if pose.relief else 0
    margin += 0.025 * width if pose.photographed else 0
    low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    extent = high - low
    fit = math.sqrt(width * height / extent.prod()) if pose.photographed else 1.0
    place = np.array([[fit, 0, -low[0] * fit], [0, fit, -low[1] * fit], [0, 0, 1]])
    return place @ matrix, (math.ceil(extent[0] * fit - 1e-6), math.ceil(extent[1] * fit - 1e-6))


def _dense(
    mapping: Callable[[Points], Points], size: tuple[int, ...], step: int
) -> tuple[cv2.typing.MatLike, cv2.typing.MatLike]:
    """`mapping` at every pixel, as `cv2.remap` wants it."""
    width, height = size
    # One spare cell on each side: `resize` does not extrapolate past the outer samples.
    columns, rows = width // step + 3, height // step + 3
    grid = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1)
    coarse = (mapping((grid - 0.5) * step) - 0.5).astype(np.float32)
    x, y = (
        cv2.resize(plane, (columns * step, rows * step))[step : step + height, step : step + width]
        for plane in cv2.split(coarse)
    )
    return x, y
