"""A line of text cut from a page and laid flat, however the page is turned or bent."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.search.results import Polygon

_MARGIN = 0.15  # of the line's height


def straightened(image: NDArray[np.uint8], polygon: Polygon) -> NDArray[np.uint8]:
    """`polygon` runs along the top edge, then back along the bottom through as many points."""
    points = np.asarray(polygon, dtype=np.float64)
    half = len(points) // 2
    top, bottom = points[:half], points[::-1][:half]
    steps = np.linalg.norm(np.diff((top + bottom) / 2, axis=0), axis=1)
    along = np.concatenate([[0], np.cumsum(np.maximum(steps, 1e-6))])
    height = max(float(np.linalg.norm(bottom - top, axis=1).mean()), 1)
    margin = max(2, round(_MARGIN * height))

    # The middle of each new pixel, as a place along an edge's segment and across the line.
    xs = np.arange(-margin, round(along[-1]) + margin) + 0.5
    segment = np.clip(np.searchsorted(along, xs) - 1, 0, half - 2)
    share = ((xs - along[segment]) / np.diff(along)[segment])[:, None]
    upper, lower = (e[segment] + share * (e[segment + 1] - e[segment]) for e in (top, bottom))
    down = ((np.arange(-margin, round(height) + margin) + 0.5) / height)[:, None, None]
    grid = (upper + down * (lower - upper) - 0.5).astype(np.float32)
    flat = cv2.remap(image, grid[..., 0], grid[..., 1], cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
    return np.asarray(flat, dtype=np.uint8)
