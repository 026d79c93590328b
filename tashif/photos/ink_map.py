"""An upright page at a standard size of print, parted into ground, ink and the sheet of paper."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.degrade_img.sheet import as_pixels, grey
from tashif.photos.letters import FEWEST_LETTERS, Floats, Letters, scaled
from tashif.render.page import Pixels

Mask = NDArray[np.bool_]

_LETTER = 11  # pixels
_MOST_PIXELS = 2_500_000
_FAINT_INK, _FULL_INK = 0.22, 0.6  # of the usual letter's darkness
_LEAST_DARKNESS = 0.06
_DIMMEST_PAPER, _MOST_TINT = 0.55, 0.14  # against the usual paper


@dataclass(frozen=True, slots=True, eq=False)
class InkMap:
    letter: float  # the usual height, in pixels
    ground: Pixels  # RGB, without the ink
    paper: Floats  # the usual colour behind a letter
    contrast: float  # the share of the light that the usual letter takes
    darkness: Floats  # against the ground; 1 is the usual letter's
    ink: Mask
    letters: Mask  # the ink that has a letter's shape, however faint
    text: Mask  # of that, what is dark, stands in a row and lies on the sheet
    sheet: Mask

    def grown(self, mask: Mask, across: float, down: float | None = None) -> Mask:
        """By so many letters."""
        return cv2.dilate(mask.view(np.uint8), self.window(across, down)).astype(bool)

    def thick(self, mask: Mask, letters: float) -> Mask:
        """The parts that are at least so many letters across."""
        radius = letters * self.letter / 2
        outside_core = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3) <= radius
        return mask & (cv2.distanceTransform(outside_core.view(np.uint8), cv2.DIST_L2, 3) <= radius)

    def window(self, across: float, down: float | None = None) -> Pixels:
        return _window(across * self.letter, (across if down is None else down) * self.letter)


def map_ink(image: Pixels, found: Letters) -> InkMap | None:
    """None where too few letters stand in rows."""
    zoom = min(_LETTER / found.height, math.sqrt(_MOST_PIXELS / found.luma.size), 1.5)
    letter = found.height * zoom
    small = scaled(~image if found.is_inverted else image, zoom)
    smooth = cv2.GaussianBlur(small if small.ndim == 3 else np.dstack([small] * 3), (3, 3), 0.7)
    ground = as_pixels(cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, _window(letter / 2, letter / 2)))
    light = grey(ground)
    floor = max(1, int(0.5 * np.percentile(found.paper, 90)))  # or a dark desk's grain were ink
    below = cv2.subtract(light, grey(as_pixels(smooth)))
    darkness = np.asarray(below / np.maximum(light, floor, dtype="f4"), np.float32)
    darkness -= np.median(darkness[::5, ::5])  # what noise alone gives
    x, y = (found.places * zoom).astype(int).clip(0, np.array(light.shape[::-1]) - 1).T
    usual = float(np.median(cv2.dilate(darkness, _window(letter / 2, letter / 2))[y, x]))
    ink = darkness > max(_FAINT_INK * usual, _LEAST_DARKNESS)
    darkness /= max(usual, _LEAST_DARKNESS)

    count, blobs, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    labels = np.asarray(blobs, np.int32)
    widths, heights = stats[:, 2] / letter, stats[:, 3] / letter
    is_letter = (heights > 0.5) & (heights < 2.6) & (widths < 14)
    is_letter[0] = False
    is_dark = np.bincount(labels[darkness > _FULL_INK], minlength=count) > 0
    dark_letters = (is_letter & is_dark)[labels].view(np.uint8)
    rows = cv2.morphologyEx(dark_letters, cv2.MORPH_CLOSE, _window(0.5 * letter, 0))
    rows = cv2.morphologyEx(rows, cv2.MORPH_OPEN, _window(0.9 * letter, 0.15 * letter))
    text = (as_pixels(rows) & dark_letters).astype(bool)
    if np.count_nonzero(text) < FEWEST_LETTERS * letter:
        return None
    paper = np.median(ground[text][::5], axis=0).astype(np.float32)
    sheet = _sheet(ground, paper, text, letter)
    return InkMap(
        letter, ground, paper, usual, darkness, ink, is_letter[labels], text & sheet, sheet
    )


def _sheet(ground: Pixels, paper: Floats, text: Mask, letter: float) -> Mask:
    """The stretch of paper that holds most of the text, with its bands and pictures."""
    step = 4
    shares = ground[::step, ::step] / np.maximum(paper, 1)
    red, green, blue = cv2.split(shares)
    level = (red + green + blue) / 3
    tint = np.maximum(np.abs(red - level), np.abs(blue - level))
    is_paper = ((level > _DIMMEST_PAPER) & (tint < _MOST_TINT * level)).view(np.uint8)
    bridge = _window(letter / step, 2 * letter / step)
    _, labels = cv2.connectedComponents(cv2.morphologyEx(is_paper, cv2.MORPH_CLOSE, bridge))
    held = np.bincount(labels[text[::step, ::step]], minlength=2)
    main = (labels == 1 + held[1:].argmax()).view(np.uint8)
    return np.asarray(cv2.resize(main, text.shape[::-1], interpolation=cv2.INTER_NEAREST), bool)


def _window(across: float, down: float) -> Pixels:
    return np.ones((2 * round(down) + 1, 2 * round(across) + 1), np.uint8)
