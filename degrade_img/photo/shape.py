"""The shape of a sheet, as its height over the desk. Print moves and light falls by this alone."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

from tashif.degrade_img import layers
from tashif.degrade_img.sheet import Size

Field = NDArray[np.float32]

SAMPLE = 4  # pixels of the page between heights
STEEPEST = 0.55  # of all bends together; a camera then sees every part of the sheet
_TILE = 720  # samples
_CREASES = ((45, 260), (200, 110), (700, 48), (1100, 21))  # in the tile: how many, and how long
_SHARP_REACH, _SHARP_DEPTH = 30, 0.75  # from these on, a crease breaks the fibres
_NO_CREASES = np.zeros((3, 0), np.float32)


class Bends(NamedTuple):
    """Over a grid, in that grid's own units."""

    heights: layers.Layer  # with slopes of up to about 1
    creases: layers.Layer = _NO_CREASES  # x, y and depth, at each pixel along the sharp ones


Relief = Callable[[Size, Generator], Bends]


@dataclass(frozen=True, slots=True)
class Buckle:
    relief: Relief
    slope: float  # about the steepest
    seed: int


Shape = tuple[Buckle, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    """At every SAMPLE pixels of the page."""

    heights: Field  # in pixels, without the finest creases, which are too low to move print
    across: Field  # slopes
    down: Field
    hollows: Field  # the curvature: above 0 in a valley, below it on a ridge
    creases: layers.Layer  # x, y and depth, at each pixel along them

    @property
    def is_creased(self) -> bool:
        return bool(self.creases.size)

    def facing(self, lamp: tuple[float, float]) -> Field:
        """The slope toward a lamp."""
        return np.asarray(
            cv2.addWeighted(self.across, -lamp[0], self.down, -lamp[1], 0), np.float32
        )


@functools.lru_cache(maxsize=3)
def surface_of(shape: Shape, page: Size) -> Surface:
    size = max(4, math.ceil(page[0] / SAMPLE)), max(4, math.ceil(page[1] / SAMPLE))
    heights = np.zeros(size[::-1], np.float32)
    creases = [_NO_CREASES]
    for bend in shape:
        bends = _bends(bend.relief, bend.seed, size)
        cv2.scaleAdd(bends.heights, bend.slope, heights, heights)
        units = [[page[0] / size[0]], [page[1] / size[1]], [0.25 + 1.5 * bend.slope]]
        creases.append(bends.creases * np.array(units, np.float32))
    smooth = np.asarray(
        cv2.GaussianBlur(heights, (7, 7), 1.5, borderType=cv2.BORDER_REPLICATE), np.float32
    )
    steepest = float(cv2.magnitude(*_slopes(smooth[::2, ::2])).max()) / 2
    eased = np.float32(min(1.0, STEEPEST / max(steepest, 1e-6)))
    heights *= eased
    hollows = np.asarray(cv2.Laplacian(heights, cv2.CV_32F), np.float32)
    hollows[[0, -1]] = hollows[:, [0, -1]] = 0
    smooth -= smooth.min()
    smooth *= eased * SAMPLE
    return Surface(smooth, *_slopes(heights), hollows, np.hstack(creases))


@functools.lru_cache(maxsize=8)
def _bends(relief: Relief, seed: int, size: Size) -> Bends:
    """Kept, since a search changes a bend's slope more often than its seed."""
    return relief(size, default_rng(seed))


def _slopes(heights: layers.Layer) -> tuple[Field, Field]:
    across, down = (
        np.asarray(cv2.Sobel(heights, cv2.CV_32F, *order, ksize=1, scale=0.5), np.float32)
        for order in ((1, 0), (0, 1))
    )
    across[:, [0, -1]], down[[0, -1]] = across[:, [1, -2]], down[[1, -2]]
    return across, down


def _patches(size: Size, rng: Generator, across: int) -> layers.Layer:
    """Smooth noise from 0 to 1, made small and enlarged."""
    small = layers.clouds((size[0] // 8 + 2, size[1] // 8 + 2), rng, across, 2)
    return np.asarray(cv2.resize(small, size), np.float32)


def _from_centre(size: Size) -> tuple[layers.Layer, layers.Layer]:
    x, y = (np.arange(side, dtype=np.float32) - side / 2 for side in size)
    return x[None, :], y[:, None]


def waves(size: Size, rng: Generator) -> Bends:
    """The slack of paper that has been picked up and put down."""
    x, y = _from_centre(size)
    rows, columns = [], []
    for period in (1.3, 0.8, 0.5, 0.3):  # in lengths of the sheet
        bearing, phase = rng.uniform(0, 2 * math.pi, 2).tolist()
        radian = period * max(size) / (2 * math.pi)
        across, down = x * (math.cos(bearing) / radian), y * (math.sin(bearing) / radian) + phase
        # The sine of a sum, from one row and one column.
        rows += [np.sin(across), np.cos(across)]
        columns += [np.cos(down) * (0.4 * radian), np.sin(down) * (0.4 * radian)]
    return Bends(np.einsum("yk,kx->yx", np.hstack(columns), np.vstack(rows)))


def curl(size: Size, rng: Generator) -> Bends:
    """Both ends lift, unequally, along a line near the sheet's length; so does one corner."""
    x, y = _from_centre(size)
    slant, first, second, corner = rng.uniform((-0.35, 0.3, 0.3, 0), (0.35, 1, 1, 4)).tolist()
    reach = size[1] / 2
    along = (y * math.cos(slant) + x * math.sin(slant)) / reach
    ends = np.where(along > 0, np.float32(first), np.float32(second)) * np.abs(along) * along**2
    right, below = ((1, 1), (1, -1), (-1, 1), (-1, -1))[int(corner)]
    flap = 0.4 * min(size)
    lifted = np.maximum(right * x + below * y - sum(size) / 2 + flap, 0)
    return Bends(np.asarray(ends * (reach / 4) + lifted * lifted / (5 * flap), np.float32))


def folds(size: Size, rng: Generator) -> Bends:
    """In half or in three, and often in half again, which turns the second fold's sense."""
    x, y = _from_centre(size)
    heights, creases = crumple(size, rng, sharp=False).heights * np.float32(0.1), []

    def fold(axis: int, place: float, slant: float, relaxing: float) -> layers.Layer:
        """A ridge along an axis. Its crest wanders a little, and is broken in places."""
        along = np.arange(0, size[axis], 1 / SAMPLE, dtype=np.float32)

        def wavering(span: float) -> layers.Layer:
            knots = np.arange(0, size[axis] + span, span)
            return np.interp(along, knots, rng.uniform(-1, 1, len(knots))).astype(np.float32)

        crest = place * size[1 - axis] + slant * (along - size[axis] / 2) + 0.5 * wavering(60)
        line = along, crest + size[1 - axis] / 2 + 0.5 + 0.12 * wavering(2)
        creases.append([line[axis], line[1 - axis], 0.6 + 0.3 * wavering(25) + 0.25 * wavering(1)])
        distance = x - crest[::SAMPLE, None] if axis else y - crest[::SAMPLE]
        return np.asarray(cv2.exp(np.abs(distance) / -relaxing + math.log(relaxing)))

    is_roll = size[1] > 2 * size[0]
    places = (-0.25, 0, 0.25) if is_roll else ((0,), (0,), (-1 / 6, 1 / 6))[rng.integers(3)]
    sense = float(rng.choice((-1, 1)))
    for place in places:
        slant, off, depth = rng.uniform((-1, -1, 0.6), (1, 1, 0.9)).tolist()
        ridge = fold(0, place + 0.012 * off, slant * (0.1 if is_roll else 0.02), 0.16 * size[1])
        heights += ridge * (sense * depth)
        sense = -sense
    if not is_roll and rng.random() < 0.65:
        slant, off = rng.uniform(-0.015, 0.015, 2).tolist()
        turning = np.tanh((y - places[0] * size[1]) / (0.12 * size[1]))
        heights += fold(1, off, slant, 0.07 * size[0]) * (turning * (0.6 * sense))
    return Bends(heights, np.hstack(creases))


def crumple(size: Size, rng: Generator, sharp: bool = True) -> Bends:
    """Cut from a fixed tile at any angle, place and scale, and deeper in some parts."""
    angle, scale, left, top = rng.uniform((0, 0.8, 0, 0), (360, 1.25, _TILE, _TILE)).tolist()
    cut = cv2.getRotationMatrix2D((0, 0), angle, 1 / scale)
    # Its middle lies well inside four tiles, since OpenCV is slow to wrap around an edge.
    cut[:, 2] = np.array([left, top]) + _TILE / 2 - cut[:, :2] @ size / 2
    flags, tile = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, _creased_tile()
    heights = cv2.warpAffine(tile.heights, cut, size, None, flags, cv2.BORDER_WRAP)
    depth = _patches(size, rng, 2) * 0.75 + 0.45
    heights = cv2.multiply(heights, depth, scale=scale * float(rng.choice((-1, 1))))
    if not sharp:
        return Bends(np.asarray(heights, np.float32))
    # Of each crest's repeats, the one that is nearest to the sheet's middle.
    middle = np.array([[size[0] / 2], [size[1] / 2]], np.float32)
    apart = tile.creases[:2] - (cut[:, :2] @ middle + cut[:, 2:]).astype(np.float32)
    apart -= np.rint(apart / _TILE) * _TILE
    back = np.linalg.inv(cut[:, :2]).astype(np.float32)
    points = back[:, :1] * apart[0] + back[:, 1:] * apart[1]
    creases = np.vstack([points + middle + 0.5, tile.creases[2]])
    return Bends(np.asarray(heights, np.float32), creases[:, (np.abs(points) < middle).all(axis=0)])


@functools.cache
def _creased_tile() -> Bends:
    """Paper cannot stretch, so it crumples into flat facets between straight, sharp creases."""
    rng = default_rng(0)
    tile, crests = np.zeros((2 * _TILE, 2 * _TILE), np.float32), []
    for count, usual_length in _CREASES:
        for _ in range(count):
            reach = usual_length * float(rng.uniform(0.3, 0.7))
            bearing, kink, apex = rng.uniform((0, -0.2, -0.5), (math.pi, 0.2, 0.5)).tolist()
            left, right = (reach * rng.uniform(0.12, 0.5, 2)).tolist()
            side = 2 * math.ceil(reach * 1.1)
            x, y = _from_centre((side, side))
            along = (x * math.cos(bearing) + y * math.sin(bearing)) / reach
            beside = y * math.cos(bearing) - x * math.sin(bearing)
            beside = beside + kink * reach * np.abs(along - apex)
            taper = np.maximum((along - apex) / (1 - apex), (apex - along) / (1 + apex))
            tent = np.maximum(1 - taper - np.maximum(beside / right, -beside / left), 0)
            # The foot of a crease is rounded, and its crest sharp.
            depth = float(rng.normal())
            crease = tent * tent / (tent + 0.25) * (min(left, right) * depth)
            row, column = rng.integers(_TILE, size=2)
            tile[row : row + side, column : column + side] += crease
            if reach > _SHARP_REACH and abs(depth) > _SHARP_DEPTH:
                run = np.arange(-0.85, 0.85, 1 / (SAMPLE * reach))
                crest = (run - 1j * kink * np.abs(run - apex)) * reach * np.exp(1j * bearing)
                crest += complex(column + side / 2, row + side / 2)
                shown = min(abs(depth) / 2, 0.8) * (1 - run * run) * rng.uniform(0.6, 1, len(run))
                crests.append([crest.real, crest.imag, shown])
    tile = tile.reshape(2, _TILE, 2, _TILE).sum(axis=(0, 2))  # so that it repeats without a seam
    heights = np.asarray(tile / np.percentile(np.hypot(*_slopes(tile))[::3, ::3], 98), np.float32)
    return Bends(np.tile(heights, (2, 2)), np.hstack(crests).astype(np.float32))
