"""One word, or one stretch of a scan's ink, with all that the checks need to know of it."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.ocr.cleaning import Darkness
from tashif.ocr.optics import gaussian
from tashif.render.page import Box, Word
from tashif.validate.legibility.rival_words import RivalWords

Places = NDArray[np.intp]  # into a flattened patch

# Words are compared after this much blur, so that fine speckle counts for little as damage.
GLANCE = 0.8


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    field: str
    text: str
    script: str  # a key of SCRIPT_LIMITS
    box: Box
    window: Box  # the box and its surroundings; every array below covers it
    em: float
    gauge: float
    clean: Darkness  # everything on the undamaged page, neighbours and rules too
    own: Darkness  # this piece's ink alone, as coverage
    neighbours: Darkness | None  # the rest of `clean`, where there is any
    strength: float  # the darkness of its full ink
    levels: float  # of grey between that ink and its paper
    dot_area: float
    marks: Places  # the cores of its dots and points
    mark_weights: Darkness  # above 1 for marks that are smaller than a dot
    clear: Places  # where a speck would be read as a dot, a point or a zero
    strokes: Places
    stroke_window: int
    stroke_ink: Darkness  # how much ink there is around each of `strokes`
    glance: Darkness  # for the measure of damage: zero mean, unit length
    word: Word | None = None  # None where the glyphs are unknown, or struck out
    rivals: RivalWords | None = None

    @property
    def is_figure(self) -> bool:
        return bool(self.word and self.word.glyphs)

    @property
    def inner(self) -> tuple[slice, slice]:
        return within(self.box, self.window).slices


def within(box: Box, window: Box) -> Box:
    x, y = window.left, window.top
    moved = Box(box.left - x, box.top - y, box.right - x, box.bottom - y)
    return moved.clipped(window.width, window.height)


def neighbours_of(own: Darkness, clean: Darkness, strength: float) -> Darkness | None:
    rest = clean - own * np.float32(strength)
    return rest if float(np.abs(rest).max()) > 0.1 * strength else None


def unit_length(patch: Darkness) -> Darkness:
    centred = patch.ravel() - np.float32(cv2.mean(patch)[0])
    centred /= max(float(np.sqrt(centred @ centred)), 1e-6)
    return centred


def glance_at(patch: Darkness, inner: tuple[slice, slice]) -> Darkness:
    return unit_length(gaussian(patch[inner], GLANCE))


def find_marks(own: Darkness, dot_area: float, below_row: int = 0) -> tuple[Places, Darkness]:
    """The cores and weights of the blobs of up to three dots' ink whose middle is below a row."""
    count, labels, stats, centres = cv2.connectedComponentsWithStats(
        (own > 0.45 * min(1.0, float(own.max()))).astype(np.uint8)
    )
    places, weights = [np.empty(0, np.intp)], [np.empty(0, np.float32)]
    core = gaussian(own, 0.8).ravel()
    for label in range(1, count):
        area = int(stats[label, cv2.CC_STAT_AREA])
        longest = max(stats[label, cv2.CC_STAT_WIDTH], stats[label, cv2.CC_STAT_HEIGHT])
        is_small = 0.35 * dot_area <= area <= 4.2 * dot_area and longest <= 3.6 * dot_area**0.5
        if is_small and centres[label, 1] >= below_row:
            pixels = np.flatnonzero(labels.ravel() == label)
            mass = float(own.ravel()[pixels].sum()) * 1.15  # the soft edge lies outside `pixels`
            pixels = pixels[core[pixels] >= 0.7 * core[pixels].max()]
            places.append(pixels)
            weights.append(np.full(len(pixels), max(1.0, dot_area / mass), np.float32))
    return np.concatenate(places), np.concatenate(weights)


def find_strokes(own: Darkness, window: int) -> tuple[Places, Darkness]:
    """The places on the ink with enough of it around them to tell loss from noise."""
    around = np.asarray(cv2.blur(own * own, (window, window)), np.float32).ravel()
    on_ink = own.ravel() > 0.5 * own.max()
    if not on_ink.any():
        return np.empty(0, np.intp), np.empty(0, np.float32)
    places = np.flatnonzero(on_ink & (around >= 0.5 * np.median(around[on_ink])))
    return places, around[places]


def find_clear(clean: Darkness, strength: float, zones: Iterable[tuple[Box, float]]) -> Places:
    """The places in each zone that are at least its number of pixels from any ink."""
    distance = cv2.distanceTransform((clean < 0.4 * strength).astype(np.uint8), cv2.DIST_L2, 3)
    is_clear = np.zeros(clean.shape, bool)
    for zone, gap in zones:
        is_clear[zone.slices] |= distance[zone.slices] >= gap
    return np.flatnonzero(is_clear)
