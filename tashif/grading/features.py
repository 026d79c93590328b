"""What an image shows of its own damage. Lengths are taken against the height of its letters."""

import math
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from tashif.photos.letters import Floats, Letters, find_letters, scaled
from tashif.render.page import Pixels

_LETTER = 18  # the height of a letter in a patch, in pixels
_PATCH = 56, 32
_MOST_PATCHES = 120
_AMPLE_LETTER = 16  # pixels; more resolution than this adds nothing
_BANDS = (0.7, 1.4, 2.8, 5.6)
_TINY = 1e-3


@dataclass(frozen=True, slots=True, eq=False)
class Features:
    page: dict[str, float]
    patches: dict[str, Floats]  # a value for each patch
    places: Floats

    @property
    def names(self) -> list[str]:
        return [*self.page, *self.patches]

    def of_each_patch(self) -> np.ndarray:
        """A row for each: its measures, how they differ from the page's usual, and the page's."""
        own = np.column_stack(list(self.patches.values()))
        shared = np.tile(list(self.page.values()), (len(own), 1))
        return np.hstack([own, own - np.median(own, axis=0), shared])

    def of_whole(self) -> np.ndarray:
        quantiles = np.percentile(np.array(list(self.patches.values())), (5, 50, 95), axis=1)
        return np.concatenate([list(self.page.values()), quantiles.ravel()])


def measure(luma: Pixels) -> Features | None:
    """None where no text is found."""
    found = find_letters(luma)
    return features_of(found) if found else None


def features_of(found: Letters) -> Features:
    places = found.some_places(_MOST_PATCHES)
    return Features(_of_page(found), _of_patches(found.patches(places, _PATCH, _LETTER)), places)


def _of_page(found: Letters) -> dict[str, float]:
    darkest, usual, lightest = np.percentile(found.paper, (3, 50, 97)).tolist()
    return {
        "letter_height": math.log(min(found.height, _AMPLE_LETTER)),
        "specks": math.log(found.specks + 0.05),
        "unevenness": (lightest - usual) / (lightest + 1),
        "surround": (usual - darkest) / (usual + 1),
        "skew": _skew(found.page),
    }


def _skew(page: Pixels) -> float:
    """The turn, in degrees, at which the rows of text stand out most."""
    small = scaled(page, min(1.0, 400 / max(page.shape)))
    strokes = cv2.morphologyEx(small, cv2.MORPH_BLACKHAT, np.ones((5, 5), np.uint8))
    rows, columns = np.nonzero(strokes > np.percentile(strokes, 94))
    if not len(rows):
        return 0.0

    def crispness(degrees: float) -> float:
        heights = rows + columns * math.tan(math.radians(degrees))
        profile = np.bincount((heights - heights.min() + 0.5).astype(int))
        return float(np.square(np.diff(profile)).sum())

    level_first = [sign * half / 2 for half in range(21) for sign in (1, -1)]
    return abs(max(level_first, key=crispness))


def _of_patches(luma: Floats) -> dict[str, Floats]:
    smooth = _blurred(luma, 1.0)
    ink, paper = np.percentile(smooth[:, ::2, ::2], (2, 75), axis=(1, 2)).astype(np.float32)
    contrast = np.maximum(paper - ink, 2)
    dark = (paper[:, None, None] - luma) / contrast[:, None, None]
    levels = [dark, *(_blurred(dark, sigma) for sigma in _BANDS)]
    soft: Floats = levels[1]
    strokes = soft > 0.5
    near = _blurred(strokes.astype(np.float32), 1.5) > 0.04
    measures = {"contrast": np.log(contrast), "paper": paper / 255}

    bands: list[Floats] = [finer - coarser for finer, coarser in pairwise(levels)]
    coarsest = _log_rms(bands[-1], near)
    for number, band in enumerate(bands):
        measures[f"noise_{number}"] = _log_rms(band, ~near)
        if band is not bands[-1]:
            measures[f"detail_{number}"] = _log_rms(band, near) - coarsest

    down, across = (np.asarray(np.gradient(soft, axis=axis), np.float32) for axis in (1, 2))
    slope = np.hypot(down, across)
    edges = np.abs(soft - 0.5) < 0.15
    sides = _log_rms(down, edges), _log_rms(across, edges)
    ridges = strokes & (bands[1] > 0.05)
    ridge_level = _mean(soft, ridges)
    hardened = _blurred(np.clip(4 * soft - 1.5, 0, 1), 1.0)
    return measures | {
        "edge_slope": np.log(_mean(slope, edges) + _TINY),
        "smear": np.abs(sides[0] - sides[1]),
        "stroke_width": np.log((_mean(strokes, near) + _TINY) / (_mean(slope, near) + _TINY)),
        "ink_share": strokes.mean(axis=(1, 2), dtype=np.float32),
        "midtones": _mean(np.abs(dark - 0.5) < 0.3, near),
        "mottling": _log_rms(soft - ridge_level[:, None, None], ridges),
        "halo": _log_rms(np.minimum(soft, 0), near),
        "raggedness": _log_rms(bands[0] - _blurred(bands[0], 0.8), edges),
        "likeness": np.log(1.001 - _correlation(_blurred(dark, 1.0), hardened)),
    }


def _blurred(patches: Floats, sigma: float) -> Floats:
    """Each patch by itself: as channels of one image they take a single call."""
    channels = np.ascontiguousarray(patches.transpose(1, 2, 0))
    blurred = np.asarray(cv2.GaussianBlur(channels, (0, 0), sigma), np.float32)
    return np.ascontiguousarray(blurred.transpose(2, 0, 1))


def _mean(values: np.ndarray, where: np.ndarray) -> Floats:
    total = (values * where).sum(axis=(1, 2), dtype=np.float32)
    return np.asarray(total / np.maximum(where.sum(axis=(1, 2)), 1), np.float32)


def _log_rms(values: Floats, where: np.ndarray) -> Floats:
    return np.log(np.sqrt(_mean(values * values, where)) + 3 * _TINY)


def _correlation(first: Floats, second: Floats) -> Floats:
    one, other = (each - each.mean(axis=(1, 2), keepdims=True) for each in (first, second))
    lengths = np.sqrt((one * one).sum(axis=(1, 2)) * (other * other).sum(axis=(1, 2)))
    return np.asarray((one * other).sum(axis=(1, 2)) / (lengths + _TINY), np.float32)
