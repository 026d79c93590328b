"""All the geometry of a variant as one invertible map, so that boxes stay exact.

Coordinates are continuous: pixel (0, 0) covers the square from (0, 0) to (1, 1).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from tashif.degrade_img.photo.camera import Camera, View, camera_for
from tashif.degrade_img.photo.shape import Shape
from tashif.degrade_img.sheet import Points, Size, as_pixels, points_of
from tashif.degrade_img.warping import Coordinates, enlarged, remapped, remapped_as_released
from tashif.render.page import Pixels

# Maps are smooth, so they are worked out at every 16th pixel and interpolated; for a sheet with
# creases, at every 8th.
GRID = 16
FINE_GRID = 8


class Plane:
    """Takes a flat page to the frame that holds it, turned by `angle` degrees."""

    is_flat = True
    grid = GRID

    def __init__(
        self,
        page: Size,
        angle: float,
        tilt: tuple[float, float] = (0.0, 0.0),
        margin: float = 0.0,
        keeps_area: bool = False,
    ) -> None:
        """`tilt` is how much nearer the right and bottom edges are."""
        width, height = page
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        centre = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
        lean = np.array([[1, 0, 0], [0, 1, 0], [-tilt[0] / width, -tilt[1] / height, 1]])
        matrix = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ lean @ centre

        corners = _project(matrix, np.array([[0, 0], [width, 0], page, [0, height]], float))
        low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
        extent = high - low
        fit = math.sqrt(width * height / extent.prod()) if keeps_area else 1.0
        place = np.array([[fit, 0, -low[0] * fit], [0, fit, -low[1] * fit], [0, 0, 1]])
        self._matrix = place @ matrix
        self.frame = math.ceil(extent[0] * fit - 1e-6), math.ceil(extent[1] * fit - 1e-6)

    def to_frame(self, points: Points) -> Points:
        return _project(self._matrix, points)

    def to_page(self, points: Points) -> Points:
        return _project(np.linalg.inv(self._matrix), points)


class RetiredWarp(Protocol):
    """The geometry of the retired effects, which old recipes still ask for."""

    @property
    def strain(self) -> float: ...

    def projection(self, page: Size, angle: float) -> Plane: ...

    def desk(self, frame: Size, rng: Generator) -> tuple[Pixels, list[int]] | None:
        """The brightness and the colour around the page, unless that is a scanner's lid."""


@dataclass(frozen=True, slots=True)
class Pose:
    angle: float = 0.0  # degrees
    shape: Shape = ()  # a scanner's lid presses it flat, and leaves only its shading
    view: View | None = None  # None on a scanner
    warp: RetiredWarp | None = None  # a view takes its place

    @property
    def moves_ink(self) -> bool:
        return bool(self.angle or self.view or self.warp)

    @property
    def strain(self) -> float:
        """How far from flat and square it is: about 1 for the worst that the effects make."""
        strain = abs(self.angle) / 20
        if self.view:
            strain += self.view.strain + sum(bend.slope for bend in self.shape)
        elif self.warp:
            strain += self.warp.strain
        return min(1.0, strain)


class Geometry:
    """Takes the page to a frame, by a camera or a scanner, then scales that to the final image."""

    def __init__(
        self, page: Size, pose: Pose, scale: float = 1.0, as_released: bool = True
    ) -> None:
        """`as_released` rounds the pixels of a scan as the first release did, which is slower."""
        self.page = page
        self.pose = pose
        self.camera = camera_for(page, pose.shape, pose.view, pose.angle) if pose.view else None
        plane = (pose.warp.projection if pose.warp else Plane)(page, pose.angle)
        self._projection: Camera | Plane = self.camera or plane
        self.as_released = as_released and self.camera is None
        self.frame = self._projection.frame
        self.size = (max(1, round(self.frame[0] * scale)), max(1, round(self.frame[1] * scale)))
        self._scale = np.array(self.size) / np.array(self.frame)
        self._grid = (
            (FINE_GRID if self.camera.surface.is_creased else GRID) if self.camera else plane.grid
        )
        self._is_flat = not pose.shape if self.camera else plane.is_flat

    def to_image(self, points: Points) -> Points:
        return np.asarray(self.to_frame(points) * self._scale)

    def to_frame(self, points: Points) -> Points:
        return self._projection.to_frame(points)

    def sources(self, size: Size, plane: Size) -> tuple[Coordinates, Coordinates]:
        """For each pixel of the frame at `size`, the x and y that it shows of a plane."""
        x, y = _coarse(self._to_plane(size, plane), size, self._grid)
        return enlarged(x, size, self._grid), enlarged(y, size, self._grid)

    def _to_plane(self, size: Size, plane: Size) -> Callable[[Points], Points]:
        zoom, shrink = np.array(self.frame) / size, np.array(plane) / self.page
        return lambda points: self._projection.to_page(points * zoom) * shrink

    def warp(self, plane: Pixels, behind: Pixels) -> Pixels:
        """Lays a plane of the page over `behind`, which fills the frame at the same resolution."""
        x, y = self.sources((behind.shape[1], behind.shape[0]), (plane.shape[1], plane.shape[0]))
        return as_pixels(
            cv2.remap(plane, x, y, cv2.INTER_LINEAR, behind.copy(), cv2.BORDER_TRANSPARENT)
        )

    def spread(self, plane: Pixels, size: Size, around: int | None = None) -> Pixels:
        """A plane of the page in the frame at `size`, on a level, or with its edges drawn out."""
        coarse = _coarse(self._to_plane(size, (plane.shape[1], plane.shape[0])), size, self._grid)
        if around is not None:
            framed = cv2.copyMakeBorder(plane, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(around,) * 2)
            plane, coarse = as_pixels(framed), [axis + np.float32(1) for axis in coarse]
        return remapped(plane, coarse, size, self._grid)

    def flatten(self, image: Pixels, rows: int | None = None) -> Pixels:
        """The final image with the geometry undone, down to `rows` of the page."""
        rows = rows or self.page[1]
        if not self.pose.moves_ink:
            if self.size == self.page:
                return image[:rows]
            return as_pixels(cv2.resize(image, self.page, interpolation=cv2.INTER_CUBIC)[:rows])
        size, remap = (self.page[0], rows), remapped_as_released if self.as_released else remapped
        return remap(image, _coarse(self.to_image, size, self._grid), size, self._grid)

    def outline(self, corners: Points) -> Points:
        """Four corners in the final image; a bent page adds points along the top and bottom."""
        return self.outlines(corners[None])[0]

    def outlines(self, boxes: Points) -> list[Points]:
        """`outline` for each of many, which costs little more than one."""
        if self._is_flat or not len(boxes):
            return list(self.to_image(boxes.reshape(-1, 4, 2)))
        lengths = np.hypot(*(boxes[:, 1] - boxes[:, 0]).T)
        counts = np.maximum(2, np.ceil(lengths / (2.5 * self._grid)).astype(int) + 1)
        outlines: dict[int, Points] = {}
        for count in np.unique(counts).tolist():
            (alike,) = np.nonzero(counts == count)
            starts, ends = boxes[alike, 0::2, None], boxes[alike, 1::2, None]
            sides = starts + np.linspace(0, 1, count)[:, None] * (ends - starts)
            moved = self.to_image(sides.reshape(len(alike), -1, 2))
            outlines.update(zip(alike.tolist(), moved, strict=True))
        return [outlines[place] for place in range(len(boxes))]


def _project(matrix: NDArray[np.floating], points: Points) -> Points:
    x, y = points[..., 0], points[..., 1]
    u, v, w = (row[0] * x + row[1] * y + row[2] for row in matrix)
    return points_of(u / w, v / w)


def _coarse(mapping: Callable[[Points], Points], size: Size, step: int) -> list[Coordinates]:
    """`mapping` at every `step` pixels, as `cv2.remap` wants it."""
    # One spare cell on each side: `resize` does not extrapolate past the outer samples.
    columns, rows = size[0] // step + 3, size[1] // step + 3
    # Each coordinate is a plane of its own in memory, which halves the cost of the arithmetic.
    grid = np.empty((2, rows, columns))
    grid[0], grid[1] = (np.arange(columns) - 0.5) * step, (np.arange(rows)[:, None] - 0.5) * step
    mapped = mapping(np.moveaxis(grid, 0, -1))
    return [(mapped[..., axis] - 0.5).astype(np.float32) for axis in (0, 1)]
