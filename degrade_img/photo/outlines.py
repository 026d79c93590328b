"""Closed outlines, clockwise, and pictures laid inside them with smooth edges."""

import math

import cv2
import numpy as np

from tashif.degrade_img import layers
from tashif.degrade_img.sheet import Points, Size, as_pixels
from tashif.render.page import Pixels

_TURNS = (np.arange(4)[:, None] + np.linspace(0, 1, 12)) * math.pi / 2
_ARCS = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=-1)
_QUARTERS = np.arange(4)[:, None] / 4
_NEIGHBOURS = np.array([[-1], [0], [1]])


def rounded(low: tuple[float, float], high: tuple[float, float], radius: float) -> Points:
    """A box with round corners, with points along each side so that a lens can bend it."""
    left, top, right, bottom = low[0] + radius, low[1] + radius, high[0] - radius, high[1] - radius
    centres = np.array([[right, bottom], [left, bottom], [left, top], [right, top]])
    corners = (centres[:, None] + radius * _ARCS).reshape(-1, 1, 2)
    following = np.concatenate([corners[1:], corners[:1]])
    return np.asarray(corners + (following - corners) * _QUARTERS).reshape(-1, 2)


def filled(size: Size, outline: Points) -> Pixels:
    """255 inside the outline, to the nearest pixel."""
    corners = np.round((outline - 0.5) * 16).astype(np.int32)
    return as_pixels(cv2.fillPoly(layers.blank(size, 0), [corners], (255,), shift=4))


def paint_inside(image: Pixels, outline: Points, level: float | tuple[float, ...]) -> None:
    """Changes the image in place."""
    corners = np.round((outline - 0.5) * 16).astype(np.int32)
    cv2.fillPoly(image, [corners], np.atleast_1d(level).tolist(), cv2.LINE_AA, shift=4)


def lay(under: Pixels, over: Pixels, outline: Points) -> Pixels:
    """Paints `over` on `under` inside the outline, in place.

    OpenCV's own smoothing leaves steps on a nearly level edge.
    """
    closed = np.vstack([outline, outline[:1]])
    lengths = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(closed, axis=0).T))])
    every_pixel = np.linspace(0, lengths[-1], math.ceil(lengths[-1]) + 2)
    edge = np.column_stack([np.interp(every_pixel, lengths, axis) for axis in closed.T])
    along = np.diff(edge, axis=0).T
    along /= np.maximum(np.hypot(*along), 1e-9)
    (x, y), (height, width) = edge[:-1].T, under.shape[:2]
    # The pixels on the edge, and their neighbours across it.
    is_level = np.abs(along[0]) > np.abs(along[1])
    columns = (x.astype(int) + _NEIGHBOURS * ~is_level).clip(0, width - 1)
    rows = (y.astype(int) + _NEIGHBOURS * is_level).clip(0, height - 1)
    inside = (rows + 0.5 - y) * along[0] - (columns + 0.5 - x) * along[1]
    share = np.clip(0.5 + inside, 0, 1).reshape(*rows.shape, *[1] * (under.ndim - 2))
    rim = np.rint(under[rows, columns] * (1 - share) + over[rows, columns] * share)
    cv2.copyTo(over, filled((width, height), outline), under)
    under[rows, columns] = rim
    return under
