"""The shape of a sheet, as its height over the desk. Print moves and light falls by this alone."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

from tashif.degrade_img import layers
from tashif.degrade_img.sheet import Size

Field = NDArray[np.float32]
# Gives heights over a grid of a size, in that grid's own units, with slopes of up to about 1.
Relief = Callable[[Size, Generator], layers.Layer]

SAMPLE = 3  # pixels of the page between heights
STEEPEST = 0.55  # of all bends together; a camera then sees every part of the sheet
_TILE = 900  # samples
_CREASES = ((45, 330), (200, 140), (700, 60), (1100, 26))  # in the tile: how many, and how long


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


@functools.lru_cache(maxsize=3)
def surface_of(shape: Shape, page: Size) -> Surface:
    size = max(4, math.ceil(page[0] / SAMPLE)), max(4, math.ceil(page[1] / SAMPLE))
    heights = np.zeros(size[::-1], np.float32)
    for bend in shape:
        heights += _heights(bend.relief, bend.seed, size) * np.float32(bend.slope)
    smooth = np.asarray(
        cv2.GaussianBlur(heights, (9, 9), 2.0, borderType=cv2.BORDER_REPLICATE), np.float32
    )
    steepest = float(cv2.magnitude(*_slopes(smooth)).max())
    eased = np.float32(min(1.0, STEEPEST / max(steepest, 1e-6)))
    heights *= eased
    hollows = np.asarray(cv2.Laplacian(heights, cv2.CV_32F), np.float32)
    hollows[[0, -1]] = hollows[:, [0, -1]] = 0
    lifted = np.asarray((smooth - smooth.min()) * (eased * SAMPLE), np.float32)
    return Surface(lifted, *_slopes(heights), hollows)


@functools.lru_cache(maxsize=8)
def _heights(relief: Relief, seed: int, size: Size) -> layers.Layer:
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
    small = layers.clouds((size[0] // 4 + 2, size[1] // 4 + 2), rng, across, 2)
    return np.asarray(cv2.resize(small, size), np.float32)


def _from_centre(size: Size) -> tuple[layers.Layer, layers.Layer]:
    x, y = (np.arange(side, dtype=np.float32) - side / 2 for side in size)
    return x[None, :], y[:, None]


def waves(size: Size, rng: Generator) -> layers.Layer:
    """The slack of paper that has been picked up and put down."""
    x, y = _from_centre(size)
    heights = np.zeros(size[::-1], np.float32)
    for period in (1.3, 0.8, 0.5, 0.3):  # in lengths of the sheet
        bearing, phase = rng.uniform(0, 2 * math.pi, 2).tolist()
        radian = period * max(size) / (2 * math.pi)
        across, down = x * (math.cos(bearing) / radian), y * (math.sin(bearing) / radian) + phase
        # The sine of a sum, from one row and one column.
        heights += np.sin(across) * (np.cos(down) * (0.4 * radian))
        heights += np.cos(across) * (np.sin(down) * (0.4 * radian))
    return heights


def curl(size: Size, rng: Generator) -> layers.Layer:
    """Both ends lift, unequally, along a line near the sheet's length; so does one corner."""
    x, y = _from_centre(size)
    slant, first, second, corner = rng.uniform((-0.35, 0.3, 0.3, 0), (0.35, 1, 1, 4)).tolist()
    reach = size[1] / 2
    along = (y * math.cos(slant) + x * math.sin(slant)) / reach
    ends = np.where(along > 0, np.float32(first), np.float32(second)) * np.abs(along) * along**2
    right, below = ((1, 1), (1, -1), (-1, 1), (-1, -1))[int(corner)]
    flap = 0.4 * min(size)
    lifted = np.maximum(right * x + below * y - sum(size) / 2 + flap, 0)
    return np.asarray(ends * (reach / 4) + lifted * lifted / (5 * flap), np.float32)


def folds(size: Size, rng: Generator) -> layers.Layer:
    """In half or in three, and often in half again, which turns the second fold's sense."""
    x, y = _from_centre(size)
    wander = (_patches(size, rng, 5) - 0.5) * 1.6

    def ridge(distance: layers.Layer, relaxing: float) -> layers.Layer:
        return np.asarray(np.exp(np.abs(distance + wander) / -relaxing) * relaxing)

    is_roll = size[1] > 2 * size[0]
    places = (-0.25, 0, 0.25) if is_roll else ((0,), (0,), (-1 / 6, 1 / 6))[rng.integers(3)]
    heights, sense = np.zeros(size[::-1], np.float32), float(rng.choice((-1, 1)))
    for place in places:
        slant, off = rng.uniform(-1, 1, 2).tolist()
        distance = y + x * slant * (0.1 if is_roll else 0.02) - (place + 0.012 * off) * size[1]
        heights += ridge(distance, 0.16 * size[1]) * sense * float(rng.uniform(0.6, 0.9))
        sense = -sense
    if not is_roll and rng.random() < 0.65:
        slant, off = rng.uniform(-0.015, 0.015, 2).tolist()
        turning = np.tanh((y - places[0] * size[1]) / (0.12 * size[1]))
        heights += ridge(x + y * slant - off * size[0], 0.07 * size[0]) * turning * (0.6 * sense)
    return np.asarray(heights + crumple(size, rng) * 0.1)


def crumple(size: Size, rng: Generator) -> layers.Layer:
    """Cut from a fixed tile at any angle, place and scale, and deeper in some parts."""
    angle, scale, left, top = rng.uniform((0, 0.8, 0, 0), (360, 1.25, _TILE, _TILE)).tolist()
    cut = cv2.getRotationMatrix2D((0, 0), angle, 1 / scale) + np.array([[0, 0, left], [0, 0, top]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    heights = cv2.warpAffine(_creased_tile(), cut, size, None, flags, cv2.BORDER_WRAP)
    depth = (0.45 + 0.75 * _patches(size, rng, 2)) * (scale * float(rng.choice((-1, 1))))
    return np.asarray(heights * depth, np.float32)


@functools.cache
def _creased_tile() -> Field:
    """Paper cannot stretch, so it crumples into flat facets between straight, sharp creases."""
    rng = default_rng(0)
    tile = np.zeros((2 * _TILE, 2 * _TILE), np.float32)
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
            crease = tent * tent / (tent + 0.25) * min(left, right) * float(rng.normal())
            row, column = rng.integers(_TILE, size=2)
            tile[row : row + side, column : column + side] += crease
    tile = tile.reshape(2, _TILE, 2, _TILE).sum(axis=(0, 2))  # so that it repeats without a seam
    return np.asarray(tile / np.percentile(np.hypot(*_slopes(tile)), 98), np.float32)
