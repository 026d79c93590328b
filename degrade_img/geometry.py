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
from tashif.degrade_img.sheet import Points, Size, as_pixels
from tashif.render.page import Pixels

# Maps are smooth, so they are worked out at every 16th pixel and interpolated; for a sheet with
# creases, at every 8th.
GRID = 16
FINE_GRID = 8
BAND = 128  # rows; a multiple of both

Coordinates = cv2.typing.MatLike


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

    def __init__(self, page: Size, pose: Pose, scale: float = 1.0) -> None:
        self.page = page
        self.pose = pose
        self.camera = camera_for(page, pose.shape, pose.view, pose.angle) if pose.view else None
        plane = (pose.warp.projection if pose.warp else Plane)(page, pose.angle)
        self._projection: Camera | Plane = self.camera or plane
        self.frame = self._projection.frame
        self.size = (max(1, round(self.frame[0] * scale)), max(1, round(self.frame[1] * scale)))
        self._scale = np.array(self.size) / np.array(self.frame)
        self._grid = FINE_GRID if self.camera else plane.grid
        self._is_flat = not pose.shape if self.camera else plane.is_flat

    def to_image(self, points: Points) -> Points:
        return np.asarray(self._projection.to_frame(points) * self._scale)

    def sources(self, size: Size, plane: Size) -> tuple[Coordinates, Coordinates]:
        """For each pixel of the frame at `size`, the x and y that it shows of a plane."""
        return _dense(self._to_plane(size, plane), size, self._grid)

    def _to_plane(self, size: Size, plane: Size) -> Callable[[Points], Points]:
        zoom, shrink = np.array(self.frame) / size, np.array(plane) / self.page
        return lambda points: self._projection.to_page(points * zoom) * shrink

    def warp(self, plane: Pixels, behind: Pixels) -> Pixels:
        """Lays a plane of the page over `behind`, which fills the frame at the same resolution."""
        x, y = self.sources((behind.shape[1], behind.shape[0]), (plane.shape[1], plane.shape[0]))
        return as_pixels(
            cv2.remap(plane, x, y, cv2.INTER_LINEAR, behind.copy(), cv2.BORDER_TRANSPARENT)
        )

    def spread(self, plane: Pixels, size: Size) -> Pixels:
        """A plane of the page in the frame at `size`, its edges drawn out to fill the rest."""
        to_plane = self._to_plane(size, (plane.shape[1], plane.shape[0]))
        return _remapped(plane, to_plane, size, self._grid)

    def flatten(self, image: Pixels, rows: int | None = None) -> Pixels:
        """The final image with the geometry undone, down to `rows` of the page."""
        rows = rows or self.page[1]
        if not self.pose.moves_ink:
            if self.size == self.page:
                return image[:rows]
            return as_pixels(cv2.resize(image, self.page, interpolation=cv2.INTER_CUBIC)[:rows])
        return _remapped(image, self.to_image, (self.page[0], rows), self._grid)

    def outline(self, corners: Points) -> Points:
        """Four corners in the final image; a bent page adds points along the top and bottom."""
        if self._is_flat:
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


def _coarse(mapping: Callable[[Points], Points], size: Size, step: int) -> list[Coordinates]:
    """`mapping` at every `step` pixels, as `cv2.remap` wants it."""
    # One spare cell on each side: `resize` does not extrapolate past the outer samples.
    columns, rows = size[0] // step + 3, size[1] // step + 3
    grid = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1)
    return list(cv2.split((mapping((grid - 0.5) * step) - 0.5).astype(np.float32)))


def _fine(coarse: Coordinates, size: Size, step: int) -> Coordinates:
    whole = cv2.resize(coarse, (coarse.shape[1] * step, coarse.shape[0] * step))
    return whole[step : step + size[1], step : step + size[0]]


def _dense(
    mapping: Callable[[Points], Points], size: Size, step: int
) -> tuple[Coordinates, Coordinates]:
    x, y = (_fine(plane, size, step) for plane in _coarse(mapping, size, step))
    return x, y


def _remapped(image: Pixels, mapping: Callable[[Points], Points], size: Size, step: int) -> Pixels:
    """Band by band, so that the maps stay in the processor's cache."""
    coarse, bands = _coarse(mapping, size, step), []
    for top in range(0, size[1], BAND):
        cells = slice(top // step, (top + BAND) // step + 2)
        band = size[0], min(BAND, size[1] - top)
        x, y = (_fine(plane[cells], band, step) for plane in coarse)
        bands.append(cv2.remap(image, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))
    return as_pixels(np.concatenate(bands))
