"""A phone's camera over a shaped sheet: the map from the page to the picture, and back."""

import functools
import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.random import default_rng

from tashif.degrade_img.layers import Layer
from tashif.degrade_img.photo.shape import Field, Shape, surface_of
from tashif.degrade_img.sheet import Points, Size, points_of

Setting = Literal["desk", "hand", "screen"]

DISTANCE = 1.2  # from the lens to the sheet, in lengths of the sheet
# The least room around the page, in shares of its shorter side.
MARGINS: dict[Setting, float] = {"desk": 0.02, "hand": 0.04, "screen": 0.1}
WIDEST_FRAME = 2.2  # times the page's own width: people crop a photo of a long till roll
_MOST_ROUNDS, _SETTLED = 12, 0.3  # the second is a change of height, in pixels
_ROW = 1024  # `remap` takes no long rows of points


@dataclass(frozen=True, slots=True)
class View:
    setting: Setting
    pitch: float  # degrees by which the foot of the page is nearer
    yaw: float  # and its right edge
    seed: int  # of the framing, the lamp and the surroundings

    @property
    def strain(self) -> float:
        """By how much nearer one edge is than the other, where two fifths count as 1."""
        return math.sin(math.radians(math.hypot(self.pitch, self.yaw))) / DISTANCE / 0.4


class Camera:
    """A pinhole with a little barrel distortion. The sheet's middle keeps the page's resolution."""

    def __init__(self, page: Size, shape: Shape, view: View, angle: float) -> None:
        rng = default_rng([view.seed, 0])
        self.page, self.view = page, view
        self.surface = surface_of(shape, page)
        bearing = float(rng.uniform(0, 2 * math.pi))
        self.lamp = math.cos(bearing), math.sin(bearing)  # toward it, along the page
        self.distance = DISTANCE * max(page)
        self._barrel = float(rng.uniform(-0.035, -0.01))
        self._level = float(self.surface.heights.mean())
        turn = cv2.Rodrigues(np.radians([0.0, 0.0, angle]))[0]
        self._rotation = turn @ cv2.Rodrigues(np.radians([-view.pitch, view.yaw, 0.0]))[0]
        self._centre = np.zeros(2)

        edge = self.to_frame(self.border())
        low, high = edge.min(axis=0), edge.max(axis=0)
        margin = MARGINS[view.setting] * min(page) + 2
        needed = high - low + 2 * margin + rng.uniform(0, 0.06) * min(page)
        three_to_four = np.array((3, 4) if page[0] <= page[1] else (4, 3))
        frame = np.minimum((needed / three_to_four).max() * three_to_four, WIDEST_FRAME * needed)
        self._centre = margin - low + (frame - (high - low) - 2 * margin) * rng.uniform(0.2, 0.8, 2)
        self.frame: Size = math.ceil(frame[0]), math.ceil(frame[1])

    def border(self, points_a_side: int = 160) -> Points:
        """Points around the page, clockwise from its top left corner."""
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], float) * self.page
        sides = np.linspace(corners[:-1], corners[1:], points_a_side, endpoint=False, axis=1)
        return sides.reshape(-1, 2)

    def at(self, field: Field, x: Layer, y: Layer) -> Field:
        """One of the surface's fields at points of the page. Beyond its edge, the edge's value."""
        columns, rows = (
            np.asarray(place * (samples / side) - 0.5, np.float32)
            for place, samples, side in zip((x, y), field.shape[::-1], self.page, strict=True)
        )
        if columns.ndim != 2 or max(columns.shape) > 16 * _ROW:
            shape = columns.size // _ROW + 1, _ROW
            columns, rows = np.resize(columns, shape), np.resize(rows, shape)
        values = cv2.remap(field, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return np.asarray(values.ravel()[: np.size(x)].reshape(np.shape(x)), np.float32)

    def depths(self, points: Points) -> Layer:
        """How far from the lens the sheet is at points of the frame, where 1 is its middle."""
        x, y = np.moveaxis(self.to_page(points), -1, 0)
        return self._before_lens(x, y, self.at(self.surface.heights, x, y))[2]

    def _before_lens(self, x: Layer, y: Layer, heights: Layer) -> list[Layer]:
        x, y, z = x - self.page[0] / 2, y - self.page[1] / 2, self._level - heights
        u, v, w = ((a * x + b * y + c * z) / self.distance for a, b, c in self._rotation.tolist())
        return [u, v, w + 1]

    def to_frame(self, points: Points, heights: Layer | None = None) -> Points:
        """The points lie on the sheet, unless their heights over the desk are given."""
        x, y = points[..., 0], points[..., 1]
        heights = self.at(self.surface.heights, x, y) if heights is None else heights
        u, v, w = self._before_lens(x, y, heights)
        u, v = u / w, v / w
        # Only this form of distortion has an inverse in closed form.
        bent = 2 / (1 + np.sqrt(1 - 4 * self._barrel * (u * u + v * v))) * self.distance
        return points_of(u * bent + self._centre[0], v * bent + self._centre[1])

    def to_page(self, points: Points) -> Points:
        """Follows each pixel's ray down to the sheet."""
        u, v = (
            ((points[..., axis] - self._centre[axis]) / self.distance).astype(np.float32)
            for axis in (0, 1)
        )
        bent = 1 + self._barrel * (u * u + v * v)
        ray = [a * u + b * v + c * bent for a, b, c in self._rotation.T.tolist()]
        run_x, run_y = ray[0] / ray[2], ray[1] / ray[2]  # along the page, for each pixel of descent
        lens_x, lens_y, lens_z = (-self.distance * self._rotation[2]).tolist()
        descent = self._level - lens_z
        on_desk_x = lens_x + self.page[0] / 2 + run_x * descent
        on_desk_y = lens_y + self.page[1] / 2 + run_y * descent
        x, y = on_desk_x - run_x * self._level, on_desk_y - run_y * self._level
        heights: Layer | float = self._level
        for _ in range(_MOST_ROUNDS):  # no slope is steep, so this converges fast
            heights, before = self.at(self.surface.heights, x, y), heights
            x, y = on_desk_x - run_x * heights, on_desk_y - run_y * heights
            if np.abs(heights - before).max(initial=0) < _SETTLED:
                break
        return points_of(x, y)


camera_for = functools.lru_cache(maxsize=3)(Camera)
