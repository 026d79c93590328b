"""The scan of a blank form, and the ink that is printed on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.documents.model import Field
from tashif.fonts.families import FAMILIES
from tashif.render.assets import Asset, picture_size, scaled_picture
from tashif.render.page import Box, Face, Pixels, PlacedField, Word
from tashif.render.paragraph import TextBlock, set_text
from tashif.render.runs import placed_field
from tashif.render.shaping import UndrawableError
from tashif.render.style import Style, Typefaces

_INKED = 64  # of 255: how much darker than the paper around it
_RULE_LENGTHS = ((1, 110), (70, 1))  # longer than any stroke of a letter
_SMALLEST_LETTER, _TALLEST_LETTER = 7, 70
# Only the proportions of words are taken from these.
_GAUGE = Style(
    Typefaces(FAMILIES["LiberationSans"], FAMILIES["NotoSansArabic"], FAMILIES["NotoSansSC"])
)


@dataclass(frozen=True, slots=True, eq=False)
class Blank:
    image: Pixels  # scaled to the page's width
    darkness: Pixels  # against the paper around each pixel, with the rules taken out


@lru_cache(maxsize=4)
def load_blank(scan: Asset, page_width: int) -> Blank:
    width, height = picture_size(scan)
    image = scaled_picture(scan, page_width, round(height * (page_width / width)))
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((21, 21), np.uint8))
    darkness = np.asarray(cv2.divide(paper - grey, paper, scale=255), np.uint8)
    inked = (darkness > _INKED // 2).astype(np.uint8)
    for shape in _RULE_LENGTHS:
        rules = cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        darkness[cv2.dilate(rules, np.ones((3, 3), np.uint8)) > 0] = 0
    return Blank(image, darkness)


@lru_cache(maxsize=2048)
def printed_field(blank: Blank, field: Field, box: Box) -> PlacedField:
    """One line that a template declares, cut into words whose ink is the scan's own."""
    place = repr(field.text)
    if _is_light_on_dark(blank, box):
        raise UndrawableError(
            f"{place}: light text on a dark ground cannot be checked. "
            "Lighten the ground, or remove the text from the scan."
        )
    ink = _coverage(blank.darkness[box.slices])
    block = set_text(field, _GAUGE)
    pieces = _cut_words(block, ink)
    if pieces is None:
        raise UndrawableError(
            f"{place}: the scan does not show this text inside its box. Move the box."
        )
    proportion = Box.around(pieces).width / Box.around(w.word.box for w in block.words).width
    words = []
    for member, piece in zip(block.words, pieces, strict=True):
        gauge = member.word
        face = Face(gauge.face.font, max(1, round(gauge.face.size * proportion)))
        baseline = piece.bottom - round((gauge.box.bottom - gauge.baseline) * proportion)
        word = Word(gauge.text, face, piece, ink[piece.slices], baseline, (), gauge.spaced)
        words.append(word.moved(box.left, box.top))
    return placed_field(block.spans[0], block.words, words)


def undeclared_text(blank: Blank, declared: Iterable[Box]) -> list[Box]:
    """What looks like writing outside every declared box. It would be missing from the truth."""
    inked = (blank.darkness > _INKED).astype(np.uint8)
    for box in declared:
        inked[box.slices] = 0
    _, labels, stats, _ = cv2.connectedComponentsWithStats(inked)
    widths, heights = stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT]
    # Dots, dashes and the stubs of rules are too thin to be letters.
    is_letter = (heights >= _SMALLEST_LETTER) & (heights <= _TALLEST_LETTER) & (widths >= 5)
    is_letter[0] = False
    letters = np.take(is_letter, np.asarray(labels, np.intp)).astype(np.uint8)
    lines = cv2.morphologyEx(letters, cv2.MORPH_CLOSE, np.ones((1, 25), np.uint8))
    found = (
        Box(x, y, x + w, y + h)
        for x, y, w, h, _ in cv2.connectedComponentsWithStats(lines)[2][1:].tolist()
    )
    return [box for box in found if box.height >= 10 and box.width > 1.2 * box.height]


def _is_light_on_dark(blank: Blank, box: Box) -> bool:
    grey = cv2.cvtColor(blank.image[box.slices], cv2.COLOR_RGB2GRAY)
    darkest, middle, lightest = np.percentile(grey, (2, 50, 98))
    return bool(lightest - middle > middle - darkest + _INKED)


def _coverage(darkness: Pixels) -> Pixels:
    inked = darkness > _INKED
    if not inked.any():
        return np.zeros_like(darkness)
    # The paper's grain counts only at the edge of a stroke.
    near = cv2.dilate(inked.astype(np.uint8), np.ones((3, 3), np.uint8))
    full = np.percentile(darkness[inked], 90)
    ink: Pixels = np.clip(darkness * near * (255 / full), 0, 255).astype(np.uint8)
    ink[ink < 24] = 0
    return ink


def _cut_words(block: TextBlock, ink: Pixels) -> list[Box] | None:
    """A tight box for each word, from the cuts that best join wide gaps and likely widths."""
    left, _, width, height = cv2.boundingRect(ink)
    if not width or not block.words:
        return None
    order = sorted(range(len(block.words)), key=lambda index: block.words[index].word.box.left)
    gauges = [block.words[index].word.box for index in order]
    scale = width / Box.around(gauges).width
    starts, ends = _gaps(ink[:, left : left + width])
    reward = 6 * np.minimum((ends - starts) / height, 0.6)
    widths = starts[None, :] - ends[:, None]  # of a word between any two gaps
    costs = np.where(np.arange(len(starts)) == 0, 0.0, np.inf)
    previous = []
    for gauge in gauges:
        expected = gauge.width * scale
        misfit = np.abs(widths - expected) / (0.6 * height + 0.2 * expected)
        totals = costs[:, None] + np.where(widths > 0, misfit, np.inf) - reward
        previous.append(totals.argmin(axis=0))
        costs = totals.min(axis=0)
    if np.isinf(costs[-1]):
        return None
    boxes, gap = {}, len(starts) - 1
    for index, before in zip(reversed(order), reversed(previous), strict=True):
        start, end = left + int(ends[before[gap]]), left + int(starts[gap])
        x, y, w, h = cv2.boundingRect(ink[:, start:end])
        boxes[index] = Box(start + x, y, start + x + w, y + h)
        gap = before[gap]
    return [boxes[index] for index in sorted(boxes)]


def _gaps(ink: Pixels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where a line might part, in order: its ends, its blanks, and its thinnest places."""
    profile = ink.sum(axis=0, dtype=np.intp)
    edges = np.flatnonzero(np.diff(profile == 0)) + 1
    middle = profile[1:-1]
    thin = np.flatnonzero((middle > 0) & (middle < profile[:-2]) & (middle <= profile[2:])) + 1
    starts = np.concatenate([[0], edges[::2], thin, [len(profile)]])
    ends = np.concatenate([[0], edges[1::2], thin, [len(profile)]])
    return np.sort(starts), np.sort(ends)
