"""Blank patches at which print ends: glare, and things that lie on the sheet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from tashif.degrade_img.sheet import grey
from tashif.photos.ink_map import InkMap, Mask
from tashif.render.page import Box

Point = tuple[float, float]

_ENDS_AT_A_BOX, _ENDS_AT_A_PATCH = 3, 2  # a box may be an empty field
_FADING_LINES = 4
_SEEN_PRINT, _FIRM_PRINT = 0.22, 0.35  # blurred or faint print fades by itself
_SMALLEST_PATCH = 6  # square letters
_WHITE, _CLIPPED, _BRIGHTER = 240, 253, 15  # grey levels
_STEP = 0.09  # in the ground at the edge of a cover, against the paper
_OTHER_COLOUR = 0.12
_SHARP_SHARE = 0.88  # a shadow's edge is soft
_BOX_FILL = 0.92


def lost_regions(page: InkMap) -> Iterator[tuple[Literal["glare", "covered"], str]]:
    """Each kind that the page has, with its places in words."""
    if page.contrast < _SEEN_PRINT:
        return
    hull = cv2.convexHull(cv2.findNonZero(page.text.view(np.uint8)))
    around_text = page.grown(_filled(page, hull), 1)
    # The text that is left does not reach into a corner that is lost.
    printed = _filled(page, cv2.boxPoints(cv2.minAreaRect(hull)))
    light = grey(page.ground)
    steps = cv2.morphologyEx(page.ground, cv2.MORPH_GRADIENT, page.window(0.2))
    is_step = np.maximum.reduce(cv2.split(steps)) > _STEP * page.paper.mean()
    paper = page.paper.mean()
    white = ~page.ink & (light >= max(_WHITE, min(paper + 8, _CLIPPED - 1)))
    low, high = (tuple((page.paper * (1 + way * _OTHER_COLOUR)).tolist()) for way in (-1, 1))
    other = ~(page.ink | is_step | white | cv2.inRange(page.ground, low, high).astype(bool))

    lit = ~page.ink & (light >= (paper + 255) / 2)
    bright = _patches(page, lit, printed, around_text, is_step) if paper < 255 - _BRIGHTER else ()
    glare = [each.middle for each in bright if each.is_blown_out] or _fading(page, white)
    things = _patches(page, other, printed, around_text, is_step)
    covers = [each.middle for each in things if each.sharp_share > _SHARP_SHARE]
    if glare:
        yield "glare", f"glare has wiped out print {_places(page, glare)}"
    if covers:
        yield "covered", f"something covers print {_places(page, covers)}"


def _filled(page: InkMap, corners: np.ndarray) -> Mask:
    blank = np.zeros(page.text.shape, np.uint8)
    return cv2.fillConvexPoly(blank, corners.astype(np.int32), 1).astype(bool)


@dataclass(frozen=True, slots=True, eq=False)
class _Patch:
    """A blank stretch at which lines or rules end."""

    middle: Point
    brightest: float
    surround: float  # the brightness of the ground a few letters away
    sharp_share: float  # of its outline

    @property
    def is_blown_out(self) -> bool:
        lead = _BRIGHTER if self.brightest >= _CLIPPED else 2 * _BRIGHTER
        return self.brightest >= _WHITE and self.brightest - self.surround > lead


def _patches(
    page: InkMap, blank: Mask, printed: Mask, around_text: Mask, is_step: Mask
) -> Iterator[_Patch]:
    letter = page.letter
    if np.count_nonzero(blank & printed) < _SMALLEST_PATCH * letter**2:
        return
    _, labels, stats, _ = cv2.connectedComponentsWithStats(page.thick(blank, 2.2).view(np.uint8))
    within = np.bincount(labels[printed], minlength=len(stats))
    for label in np.flatnonzero(within[1:] > _SMALLEST_PATCH * letter**2) + 1:
        left, top, width, height, area = stats[label].tolist()
        around = Box(left, top, left + width, top + height).grown(*[round(5 * letter)] * 2)
        box = around.clipped(*blank.shape[::-1]).slices
        own, among, light = labels[box] == label, printed[box], grey(page.ground[box])
        away = cv2.distanceTransform((~own).view(np.uint8), cv2.DIST_L2, 3) / letter
        outline, surround = (away > 0) & (away < 0.25) & among, (away > 2) & (away < 5) & among
        touching = page.grown(page.ink[box] & (away < 0.5) & around_text[box], 0.3)
        sizes = cv2.connectedComponentsWithStats(touching.view(np.uint8))[2][1:, 2:4]
        ends = np.count_nonzero(sizes.max(axis=1) < 4 * letter)
        is_box = area > _BOX_FILL * np.prod(cv2.minAreaRect(cv2.findNonZero(own.view("u1")))[1])
        if ends >= (_ENDS_AT_A_BOX if is_box else _ENDS_AT_A_PATCH) and surround.any():
            rows, columns = np.nonzero(own & among)
            yield _Patch(
                (columns.mean() + box[1].start, rows.mean() + box[0].start),
                float(np.percentile(light[own], 90)),
                float(np.median(light[surround])),
                float(page.grown(is_step[box], 0.2)[outline].mean()) if outline.any() else 0,
            )


def _fading(page: InkMap, white: Mask) -> list[Point]:
    """Where lines fade into white. On white paper, that is all that shows of glare."""

    def darkest(across: float, down: float) -> np.ndarray:
        return cv2.dilate(page.darkness, page.window(across, down))

    if page.contrast < _FIRM_PRINT or not white.any():
        return []
    own = darkest(0.45, 0.45)
    ends = page.letters & (own < 0.5) & (darkest(2.5, 0.3) > own + 0.25)
    ends &= page.grown(page.text, 5, 0) & page.grown(page.thick(white, 2.4), 0.8)
    points = cv2.connectedComponentsWithStats(page.grown(ends, 0.6, 0.3).view(np.uint8))[3][1:]
    together = (np.linalg.norm(points[:, None] - points, axis=2) < 10 * page.letter).sum(axis=1)
    # A till's receipt fades here and there all over, and glare in one place.
    is_glare = together.max(initial=0) >= max(_FADING_LINES, len(points) / 2)
    return [points[together.argmax()]] if is_glare else []


def _places(page: InkMap, points: list[Point]) -> str:
    left, top, width, height = cv2.boundingRect(page.text.view(np.uint8))
    thirds = (3 * (np.array(points) - (left, top)) / (width, height)).clip(0, 2).astype(int)
    names = (f"{('top', '', 'bottom')[y]} {('left', '', 'right')[x]}".strip() for x, y in thirds)
    return " and ".join(dict.fromkeys(f"at the {n}" if n else "in the middle" for n in names))
