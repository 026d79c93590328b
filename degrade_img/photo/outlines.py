"""Closed outlines, clockwise, and pictures laid inside them with smooth edges."""

import math

import cv2
import numpy as np

from tashif.degrade_img import layers
from tashif.degrade_img.sheet import Points, Size, as_pixels
from tashif.render.page import Pixels

_NEIGHBOURS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])


def rounded(low: tuple[float, float], high: tuple[float, float], radius: float) -> Points:
    """A box with round corners, with points along each side so that a lens can bend it."""
    left, top, right, bottom = low[0] + radius, low[1] + radius, high[0] - radius, high[1] - radius
    centres = np.array([[right, bottom], [left, bottom], [left, top], [right, top]])
    turns = (np.arange(4)[:, None] + np.linspace(0, 1, 12)) * math.pi / 2
    arcs = centres[:, None] + radius * np.stack([np.cos(turns), np.sin(turns)], axis=-1)
    corners = arcs.reshape(-1, 2)
    sides = np.linspace(corners, np.roll(corners, -1, axis=0), 12, endpoint=False, axis=1)
    return sides.reshape(-1, 2)


def filled(size: Size, outline: Points) -> Pixels:
    """255 inside the outline, to the nearest pixel."""
    corners = np.round((outline - 0.5) * 16).astype(np.int32)
    return as_pixels(cv2.fillPoly(layers.blank(size, 0), [corners], (255,), shift=4))


def laid(under: Pixels, over: Pixels | int, outline: Points) -> Pixels:
    """`over` inside the outline. OpenCV's own smoothing leaves steps on a nearly level edge."""
    size = under.shape[1], under.shape[0]
    over = np.full_like(under, over) if isinstance(over, int) else over
    result = as_pixels(cv2.copyTo(over, filled(size, outline), under.copy()))

    closed = np.vstack([outline, outline[:1]])
    lengths = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(closed, axis=0).T))])
    every_pixel = np.linspace(0, lengths[-1], math.ceil(lengths[-1]) + 2)
    edge = np.column_stack([np.interp(every_pixel, lengths, axis) for axis in closed.T])
    along = np.diff(edge, axis=0)
    along /= np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    near = np.clip(edge[:-1, None].astype(int) + _NEIGHBOURS, 0, np.array(size) - 1)
    offset = near + 0.5 - edge[:-1, None]
    inside = offset[..., 1] * along[:, :1] - offset[..., 0] * along[:, 1:]
    x, y = near.reshape(-1, 2).T
    share = np.clip(0.5 + inside, 0, 1).reshape(-1, *[1] * (under.ndim - 2))
    result[y, x] = np.rint(under[y, x] * (1 - share) + over[y, x] * share)
    return result
