"""The pieces of a real scan. No glyph is known, so each is a short stretch of its own ink."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.ocr.cleaning import Darkness, EvenPage
from tashif.ocr.optics import gaussian
from tashif.render.page import Box, Pixels
from tashif.validate.legibility import limits
from tashif.validate.legibility import piece as pieces
from tashif.validate.legibility.landmarks import find_clear, find_marks, find_strokes
from tashif.validate.legibility.limits import FAINTEST_INK
from tashif.validate.legibility.piece import Piece

LONGEST_PIECE = 5  # in ems


def text_size(luma: Pixels) -> float | None:
    """About how many pixels the text has to the em, or None on a page without any."""
    whole = Box(0, 0, luma.shape[1], luma.shape[0])
    dark = EvenPage(luma, max(28, min(luma.shape) / 25)).darkness(whole)
    levels = cv2.convertScaleAbs(np.maximum(dark, 0), alpha=255)
    level = max(cv2.threshold(levels, 0, 255, cv2.THRESH_OTSU)[0], FAINTEST_INK * 255)
    stats = cv2.connectedComponentsWithStats((levels > level).astype(np.uint8))[2][1:]
    heights, widths = stats[:, cv2.CC_STAT_HEIGHT], stats[:, cv2.CC_STAT_WIDTH]
    is_letter = (heights >= 5) & (widths <= 8 * heights) & (heights <= 12 * widths)
    if not is_letter.any():
        return None
    # Weighted by height, so that dots and specks, however many, do not set the size.
    heights = np.sort(heights[is_letter])
    weights = np.cumsum(np.minimum(heights, 3 * np.median(heights)))
    return max(10.0, float(heights[np.searchsorted(weights, 0.55 * weights[-1])]) / 0.7)


def scan_pieces(even: EvenPage, size: tuple[int, int], em: float) -> Iterator[Piece]:
    dark = even.darkness(Box(0, 0, *size))
    ink = _text_ink(dark, em)
    for box in _stretches(ink, em):
        is_at_the_side = box.left == 0 or box.right == size[0]
        if not (is_at_the_side and box.width < 0.3 * em and box.height > em):  # the paper's edge
            yield _piece(even, ink, box, em)


def _odd(length: float) -> int:
    return 2 * max(1, round(length / 2)) + 1


def _text_ink(dark: Darkness, em: float) -> NDArray[np.uint8]:
    """Ink by the standard of its own surroundings, so that faint print counts; without rules."""
    smooth = gaussian(dark, 0.5)
    peak = cv2.dilate(smooth, np.ones((_odd(0.4 * em),) * 2, np.uint8))
    ink = ((smooth > 0.5 * peak) & (peak > FAINTEST_INK)).astype(np.uint8)
    for shape in ((1, _odd(4 * em)), (_odd(3 * em), 1)):
        rules = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        ink[cv2.dilate(rules, np.ones((3, 3), np.uint8)) > 0] = 0
    return ink


def _stretches(ink: NDArray[np.uint8], em: float) -> Iterator[Box]:
    """Boxes that between them hold all the ink that could be text, with the marks near it."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    longest = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1)
    is_letter = (longest >= 0.3 * em) & (stats[:, cv2.CC_STAT_AREA] >= 0.012 * em * em)
    is_letter[0] = False
    reach = np.ones((_odd(0.7 * em), _odd(1.4 * em)), np.uint8)
    near_letters = cv2.dilate(is_letter[labels].astype(np.uint8), reach)
    ink[near_letters == 0] = 0  # dust far from any letter is no part of the truth

    joined = cv2.dilate(ink, np.ones((_odd(0.1 * em), _odd(0.6 * em)), np.uint8))
    for left, top, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        across = np.linspace(left, left + width, int(width / (LONGEST_PIECE * em)) + 2).astype(int)
        down = np.linspace(top, top + height, int(height / (2.5 * em)) + 2).astype(int)
        for y, bottom in zip(down.tolist(), down[1:].tolist(), strict=False):
            for x, right in zip(across.tolist(), across[1:].tolist(), strict=False):
                dx, dy, w, h = cv2.boundingRect(ink[y:bottom, x:right])
                if w and h:
                    yield Box(x + dx, y + dy, x + dx + w, y + dy + h)


def _piece(even: EvenPage, ink: NDArray[np.uint8], box: Box, em: float) -> Piece:
    # A lone dot is judged together with the letters around it, which show how strong ink is there.
    box_around = box.grown(round(em), round(0.6 * em)) if box.height < 0.35 * em else box
    window = box_around.grown(round(0.4 * em), round(0.3 * em))
    clean = even.darkness(window)
    inner = pieces.within(box, window)
    mask = np.zeros(clean.shape, np.uint8)
    mask[Box(*inner).slices] = ink[box.slices]
    strength = max(FAINTEST_INK, float(np.percentile(clean[mask > 0], 75)))
    edged = cv2.dilate(mask, np.ones((3, 3), np.uint8))
    own = (np.clip(clean / strength, 0, 1) * edged).astype(np.float32)

    edge = float(np.abs(np.diff(own, axis=0)).sum() + np.abs(np.diff(own, axis=1)).sum())
    stroke = 2.5 * float(own.sum()) / max(edge, 1.0)
    dot_area = max(3.0, (0.1 * em) ** 2, min(1.1 * stroke, 0.16 * em) ** 2)
    marks, mark_weights = find_marks(own, dot_area)
    zone = pieces.within(box.grown(round(0.25 * em), round(0.15 * em)), window)
    # With no rival to draw, only a small window can tell an 8 from the 3 left of it.
    stroke_window = _odd(0.2 * em)
    strokes, least_ink = find_strokes(own, stroke_window, limits.THINNEST_STROKE[False])
    return Piece(
        field="",
        text="",
        script="scan",
        box=box,
        window=window,
        inner=inner,
        ink_limits=limits.WORDS,
        em=em,
        gauge=0.7 * em,
        clean=clean,
        own=own,
        neighbours=pieces.neighbours_of(own, clean, strength),
        strength=strength,
        levels=strength * even.paper_level(box),
        dot_area=dot_area,
        marks=marks,
        mark_weights=mark_weights,
        clear=find_clear(clean, strength, [(zone, 1)]),
        gaps=np.empty(0, np.intp),
        gap_weights=np.empty(0, np.float32),
        strokes=strokes,
        stroke_window=stroke_window,
        least_ink=least_ink,
        glance=pieces.glance_at(clean, inner),
    )
