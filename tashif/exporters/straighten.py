"""A line of text cut from a page and laid flat, however the page is turned or bent."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.search.results import Polygon

_MARGIN = 0.15  # of the line's height


class _Measures(NamedTuple):
    top: NDArray[np.float64]
    bottom: NDArray[np.float64]
    along: NDArray[np.float64]  # each point's distance from the line's left end
    height: float
    margin: int


def straightened(image: NDArray[np.uint8], polygon: Polygon) -> NDArray[np.uint8]:
    """`polygon` runs along the top edge, then back along the bottom through as many points."""
    top, bottom, along, height, margin = _measured(polygon)

    # The middle of each new pixel, as a place along an edge's segment and across the line.
    xs = np.arange(-margin, round(along[-1]) + margin) + 0.5
    segment = np.clip(np.searchsorted(along, xs) - 1, 0, len(top) - 2)
    share = ((xs - along[segment]) / np.diff(along)[segment])[:, None]
    upper, lower = (e[segment] + share * (e[segment + 1] - e[segment]) for e in (top, bottom))
    down = ((np.arange(-margin, round(height) + margin) + 0.5) / height)[:, None, None]
    grid = (upper + down * (lower - upper) - 0.5).astype(np.float32)
    flat = cv2.remap(image, grid[..., 0], grid[..., 1], cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
    return np.asarray(flat, dtype=np.uint8)


def columns_of(words: Sequence[Polygon], line: Polygon) -> list[list[float]]:
    """Where each word begins and ends in the straightened image of its line."""
    top, bottom, along, _, margin = _measured(line)
    middle = (top + bottom) / 2
    steps, lengths = np.diff(middle, axis=0), np.diff(along)
    sides = np.array([(w[n], w[-1 - n]) for w in words for n in (0, len(w) // 2 - 1)])
    offsets = sides.mean(axis=1)[:, None] - middle[:-1]  # of each end, from each segment
    shares = np.clip((offsets * steps).sum(axis=2) / lengths**2, 0, 1)
    nearest = np.linalg.norm(offsets - shares[..., None] * steps, axis=2).argmin(axis=1)
    columns = margin + along[nearest] + shares[np.arange(len(sides)), nearest] * lengths[nearest]
    return [sorted(pair) for pair in columns.reshape(-1, 2).tolist()]


def _measured(polygon: Polygon) -> _Measures:
    points = np.asarray(polygon, dtype=np.float64)
    half = len(points) // 2
    top, bottom = points[:half], points[::-1][:half]
    steps = np.linalg.norm(np.diff((top + bottom) / 2, axis=0), axis=1)
    along = np.concatenate([[0], np.cumsum(np.maximum(steps, 1e-6))])
    height = max(float(np.linalg.norm(bottom - top, axis=1).mean()), 1)
    return _Measures(top, bottom, along, height, max(2, round(_MARGIN * height)))
