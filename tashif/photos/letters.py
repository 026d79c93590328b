"""Finds the letters of an unknown page, and cuts patches around them at a standard size."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.degrade_img.sheet import Size, as_pixels
from tashif.render.page import Pixels

Floats = NDArray[np.float32]

FEWEST_LETTERS = 4

_SEARCHED_PIXELS = 1_500_000
_FAINTEST_INK = 0.06


@dataclass(frozen=True, slots=True, eq=False)
class Letters:
    luma: Pixels  # the whole image; dark on light
    places: Floats  # x and y in it: one for each few letters, from the top down
    height: float  # of the usual letter, in its pixels
    page: Pixels  # `luma`, reduced
    paper: Pixels  # its background, reduced further
    specks: float  # blobs too small to be a letter, for each letter
    is_inverted: bool  # the image itself is light on dark

    def some_places(self, most: int) -> Floats:
        count = len(self.places)
        return self.places.take(np.linspace(0, count - 1, min(count, most)).astype(int), axis=0)

    def patches(self, places: Floats, size: Size, letter: float) -> Floats:
        """Patch x row x column, scaled so that the usual letter is `letter` pixels high."""
        zoom = self.height / letter
        return np.array([_patch(self.luma, x, y, size, zoom) for x, y in places.tolist()], "f4")


def find_letters(luma: Pixels, *, any_way_up: bool = False) -> Letters | None:
    """None where nothing looks like text. Unless `any_way_up`, lines must run across the image."""
    zoom = min(1.0, math.sqrt(_SEARCHED_PIXELS / luma.size))
    page = scaled(luma, zoom)
    if min(page.shape) < 8 or max(page.shape) < 100:
        return None
    if is_inverted := _is_light_on_dark(page):
        luma, page = ~luma, ~page
    paper = _paper(page)
    _, _, stats, centres = cv2.connectedComponentsWithStats(ink_of(page, paper))
    widths, heights, areas = stats[1:, 2:].T
    shaped = areas >= 0.12 * widths * heights
    if any_way_up:
        shorter, widths = np.minimum(widths, heights), np.maximum(widths, heights)
        heights = np.minimum(widths, 1.5 * shorter)
    shaped &= (heights >= 4) & (widths <= 8 * heights) & (heights <= 6 * widths)
    shaped &= heights <= max(page.shape) / 5
    if shaped.sum() < FEWEST_LETTERS:
        return None
    height = _usual_height(heights[shaped])
    is_letter = shaped & (heights >= 0.6 * height) & (heights <= 1.7 * height)
    letters = centres[1:][is_letter] / zoom
    if len(letters) < FEWEST_LETTERS or page.shape[1] < 2 * height:
        return None
    # One for each place, or a word that has run together would count for less than the others.
    cells = (letters * zoom / (2.5 * height, 1.5 * height)).astype(int)
    places = letters[np.sort(np.unique(cells @ (1, 1 << 16), return_index=True)[1])]
    specks = np.count_nonzero(np.maximum(widths, heights) < 0.4 * height) / is_letter.sum()
    return Letters(
        luma, places.astype(np.float32), height / zoom, page, paper, float(specks), is_inverted
    )


def scaled(image: Pixels, zoom: float) -> Pixels:
    size = max(1, round(image.shape[1] * zoom)), max(1, round(image.shape[0] * zoom))
    return _resized(image, size)


def _resized(image: Pixels, size: tuple[int, int]) -> Pixels:
    method = cv2.INTER_AREA if size[0] < image.shape[1] else cv2.INTER_CUBIC
    return as_pixels(cv2.resize(image, size, interpolation=method))


def _is_light_on_dark(page: Pixels) -> bool:
    """Strokes are few and far from their ground, so they skew the fine detail their way."""
    if np.median(page[::8, ::8]) > 110:
        return False
    detail = page[::2, ::2].astype(np.float32) - cv2.blur(page[::2, ::2], (9, 9))
    return float((detail * detail * detail).mean()) > 0


def _paper(page: Pixels) -> Pixels:
    small = scaled(page, 1 / 4)
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    return as_pixels(cv2.blur(closed, (3, 3)))


def ink_of(page: Pixels, paper: Pixels) -> Pixels:
    ground = cv2.resize(paper, page.shape[::-1])
    below = cv2.subtract(ground, cv2.GaussianBlur(page, (3, 3), 0.7))
    # A dark desk would turn its own grain into ink if it were the measure.
    light = np.maximum(ground, max(1, int(0.6 * np.percentile(paper, 90))))
    dark = cv2.divide(below, light, scale=255)
    sample = dark[::3, ::3]
    usual, strong = np.percentile(sample, (50, 99.7))
    level = usual + max(0.33 * (strong - usual), _FAINTEST_INK * 255)
    return as_pixels(cv2.threshold(dark, float(level), 1, cv2.THRESH_BINARY)[1])


def _usual_height(heights: NDArray[np.generic]) -> float:
    """Weighted by height, so that dots and specks, however many, do not set the size."""
    ordered = np.sort(heights).astype(float)
    shares = np.cumsum(np.minimum(ordered, 3 * np.median(ordered)) ** 1.5)
    low, high = np.searchsorted(shares, (0.35 * shares[-1], 0.75 * shares[-1]))
    return float(ordered[low : high + 1].mean())


def _patch(luma: Pixels, x: float, y: float, size: Size, zoom: float) -> Pixels:
    width, height = (max(2, round(side * zoom)) for side in size)
    left, top = round(x - width / 2), round(y - height / 2)
    inside = luma[max(top, 0) : top + height, max(left, 0) : left + width]
    above, before = max(-top, 0), max(-left, 0)
    below, after = height - above - inside.shape[0], width - before - inside.shape[1]
    whole = cv2.copyMakeBorder(inside, above, below, before, after, cv2.BORDER_REFLECT)
    return _resized(as_pixels(whole), size)
