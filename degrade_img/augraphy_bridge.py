"""The one place that calls augraphy: seeded, one thread at a time, offline and without files."""

import functools
import importlib
import random
import threading
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from tashif.degrade_img.sheet import as_pixels
from tashif.render.page import Pixels

# augraphy draws from generators that belong to the whole process.
_GLOBAL_STATE = threading.Lock()


@functools.cache
def _augraphy() -> Any:
    """Imported at first use: it takes over a second."""
    augraphy = importlib.import_module("augraphy")
    # Left alone, BleedThrough prints a random page of ./augraphy_cache through this one.
    bleed_through: Any = importlib.import_module("augraphy.augmentations.bleedthrough")
    bleed_through.load_image_from_cache = lambda **_: None
    # ShadowCast's own is compiled by numba, and starts OpenMP, after which a fork is unsafe.
    shadow_cast: Any = importlib.import_module("augraphy.augmentations.shadowcast")
    shadow_cast.smooth = _cut_corners
    return augraphy


def _cut_corners(points: NDArray[np.float64], rounds: int) -> NDArray[np.float64]:
    """Chaikin's smoothing of an open line."""
    for _ in range(rounds):
        cuts = points[:-1, None] + np.diff(points, axis=0)[:, None] * np.array([[0.25], [0.75]])
        points = np.vstack([points[0], cuts.reshape(-1, 2), points[-1]])
    return points


def augment(name: str, image: Pixels, rng: Generator, **parameters: object) -> Pixels:
    """Runs an augraphy effect on a grey image, and puts the caller's generators back.

    Only for effects that move no ink and run no numba code, whose generator is not seeded here.
    """
    seed = int(rng.integers(2**31))
    with _GLOBAL_STATE:
        effect = getattr(_augraphy(), name)
        python_state, numpy_state = random.getstate(), np.random.get_state()
        try:
            random.seed(seed)
            np.random.seed(seed)
            cv2.setRNGSeed(seed)
            result = effect(**parameters)(image, force=True)
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)
    return as_pixels(result if result.ndim == 2 else cv2.cvtColor(result, cv2.COLOR_BGR2GRAY))


def augment_ink(name: str, image: Pixels, rng: Generator, **parameters: object) -> Pixels:
    """`augment` for effects that touch ink alone: blank rows and margins are left out."""
    ink = image < 170
    rows = np.convolve(ink.any(axis=1), np.ones(7))[3:-3] > 0
    columns = np.flatnonzero(ink.any(axis=0))
    if rows.sum() < 16 or columns[-1] - columns[0] < 16:
        return image
    span = slice(max(0, int(columns[0]) - 4), int(columns[-1]) + 5)
    result = image.copy()
    result[rows, span] = augment(name, image[rows, span], rng, **parameters)
    return result
