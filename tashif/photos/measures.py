"""Takes the measures of a scan or photo."""

import io
import math
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from PIL import Image, JpegImagePlugin

from tashif.degrade_img.sheet import NEUTRAL
from tashif.photos.letters import Floats, Letters, ink_of, scaled
from tashif.photos.look import LOSSLESS, Measures
from tashif.render.page import Pixels

_PLACES = 80
_TILE = 8  # pixels
_WIDEST_SKEW = 25  # degrees
_SKEW_POINTS = 12_000
_LEAST_COLOUR = 6  # levels of Cb or Cr
_DARKEST_SHADE = 0.55
_DESK_SHARE = 0.4  # of the frame's rim


def measures_of(upright: Pixels, letters: Letters, quality: int, turns: int) -> Measures:
    """Of a grey or RGB image, whose letters have been found."""
    # The lightest ground nearby, so that a table's shaded band does not count as shade.
    shrink = letters.paper.shape[1] / letters.luma.shape[1]
    reach = 2 * round(2 * letters.height * shrink) + 1
    ground = cv2.dilate(letters.paper, np.ones((reach, reach), np.uint8))
    x, y = (letters.places * shrink).astype(int).clip(0, np.array(ground.shape[::-1]) - 1).T
    # The grain of a desk passes for letters too.
    on_paper = ground[y, x] >= _DARKEST_SHADE * np.percentile(ground[y, x], 75)
    darkest, lightest = np.percentile(ground[y, x][on_paper], (8, 92))
    places = replace(letters, places=letters.places[on_paper]).some_places(_PLACES)
    blur, contrast = _edges(letters, places)
    level, noise = _blank_paper(letters, places)
    blueness, redness, has_colour = _colour(upright, places)
    rim = np.concatenate([ground[0], ground[-1], ground[:, 0], ground[:, -1]])
    return Measures(
        round(letters.height, 2),
        round(blur, 3),
        round(noise, 2),
        round(level, 1),
        round(contrast, 3),
        round(float(1 - darkest / max(lightest, 1)), 3),
        round(_skew(letters), 2),
        blueness,
        redness,
        quality,
        90 * turns,
        has_colour,
        bool(np.mean(np.abs(rim / max(level, 1) - 1) > 0.25) > _DESK_SHARE),
    )


def jpeg_quality(image: Image.Image) -> int:
    """Of an image as it was opened: the usual encoder's setting that is as coarse as its own."""
    if not isinstance(image, JpegImagePlugin.JpegImageFile) or not image.quantization:
        return LOSSLESS
    own = _coarseness(image)
    return min(range(100, 0, -1), key=lambda quality: abs(_usual_coarseness(quality) - own))


def _coarseness(image: JpegImagePlugin.JpegImageFile) -> float:
    return float(np.log(np.maximum(next(iter(image.quantization.values())), 1)).mean())


@cache
def _usual_coarseness(quality: int) -> float:
    file = io.BytesIO()
    Image.new("L", (8, 8)).save(file, "JPEG", quality=quality)
    return _coarseness(JpegImagePlugin.JpegImageFile(io.BytesIO(file.getvalue())))


def _own_pixels(letters: Letters, places: Floats, side: int) -> Floats:
    return letters.patches(places, (side, side), letters.height)


def _edges(letters: Letters, places: Floats) -> tuple[float, float]:
    """The width of the edges, as their height over their slope, and the contrast."""
    patches = _own_pixels(letters, places, max(8, round(2 * letters.height)))
    smooth = np.array([cv2.GaussianBlur(patch, (3, 3), 0.5) for patch in patches])
    ink, paper = np.percentile(smooth, (2, 80), axis=(1, 2))
    down, across = np.diff(smooth, axis=1)[:, :, 1:], np.diff(smooth, axis=2)[:, 1:]
    slopes = np.percentile(np.hypot(down, across), 98, axis=(1, 2))
    widths, contrasts = (paper - ink) / np.maximum(slopes, 1), 1 - ink / np.maximum(paper, 1)
    return float(np.median(widths)), float(np.median(contrasts))


def _blank_paper(letters: Letters, places: Floats) -> tuple[float, float]:
    """The level and the deviation of the blankest tiles among the print."""
    count = max(6, round(5 * letters.height / _TILE))
    patches = _own_pixels(letters, places, count * _TILE)
    tiles = patches.reshape(len(patches), count, _TILE, count, _TILE)
    levels, deviations = tiles.mean(axis=(2, 4)), tiles.std(axis=(2, 4))
    level = np.median(np.percentile(levels, 85, axis=(1, 2)))
    return float(level), float(np.median(np.percentile(deviations, 15, axis=(1, 2))))


def _colour(image: Pixels, places: Floats) -> tuple[float, float, bool]:
    if image.ndim == 2:
        return 0.0, 0.0, False
    shrink = min(1.0, 300 / max(image.shape))
    chroma = cv2.cvtColor(scaled(image, shrink), cv2.COLOR_RGB2YCrCb)[:, :, 1:] - float(NEUTRAL)
    left, top, width, height = cv2.boundingRect((places * shrink).astype(np.int32))
    among = chroma[max(top - 1, 0) : top + height, max(left - 1, 0) : left + width]
    redness, blueness = np.median(among, axis=(0, 1)).tolist()
    has_colour = np.percentile(np.abs(chroma), 99.8) >= _LEAST_COLOUR or blueness or redness
    return blueness, redness, bool(has_colour)


def _skew(letters: Letters) -> float:
    """The angle at which the rows of ink stand out most."""
    rows, columns = np.nonzero(ink_of(letters.page, letters.paper))
    some = np.random.default_rng(0).permutation(len(rows))[:_SKEW_POINTS]
    # Off the pixels' grid, which would favour an angle of 0.
    y, x = rows[some] + np.linspace(0, 1, len(some)), columns[some]

    def crispness(degrees: float) -> float:
        heights = (y - x * math.tan(math.radians(degrees))) / 2
        profile = np.bincount((heights - heights.min()).astype(int))
        return float(np.square(profile[2:] - profile[:-2]).sum())

    rough = max(np.arange(-_WIDEST_SKEW, _WIDEST_SKEW + 0.1, 0.5).tolist(), key=crispness)
    return float(max((rough + step / 20 for step in sorted(range(-8, 9), key=abs)), key=crispness))
