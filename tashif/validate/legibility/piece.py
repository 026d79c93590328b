"""One word, or one stretch of a scan's ink, with all that the checks need to know of it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from tashif.ocr.cleaning import Darkness
from tashif.ocr.optics import gaussian, gaussian_taps
from tashif.render.page import Box, Word
from tashif.validate.legibility import kernels, limits
from tashif.validate.legibility.kernels import Places, Region
from tashif.validate.legibility.rival_glyphs import RivalGlyphs
from tashif.validate.legibility.rival_words import RivalWords

# Words are compared after this much blur, so that fine speckle counts for little as damage.
GLANCE = 0.8
_NOWHERE = np.empty(0, np.intp)


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    field: str
    text: str
    script: str  # a key of SCRIPT_LIMITS
    box: Box
    window: Box  # the box and its surroundings; every array below covers it
    inner: Region  # the box, within the window
    ink_limits: limits.InkLimits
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
    least_ink: Darkness  # that is expected around each of `strokes`
    glance: Darkness  # for the measure of damage: zero mean, unit length
    word: Word | None = None  # None where the glyphs are unknown, or struck out
    rivals: RivalWords | None = None
    rival_glyphs: tuple[RivalGlyphs, ...] = ()

    @property
    def is_figure(self) -> bool:
        return bool(self.word and self.word.glyphs)

    def likeness(self, seen: Darkness) -> float:
        """The correlation of what is seen in its window with its clean self, at a glance."""
        return kernels.likeness(seen, self.inner, gaussian_taps(GLANCE), self.glance)


def within(box: Box, window: Box) -> Region:
    x, y, right, bottom = window
    return (
        max(box.left - x, 0),
        max(box.top - y, 0),
        min(box.right, right) - x,
        min(box.bottom, bottom) - y,
    )


def part(patch: Darkness, region: Region) -> Darkness:
    left, top, right, bottom = region
    return patch[top:bottom, left:right]


def neighbours_of(own: Darkness, clean: Darkness, strength: float) -> Darkness | None:
    rest = clean - own * np.float32(strength)
    return rest if cv2.norm(rest, cv2.NORM_INF) > limits.FAINTEST_NEIGHBOUR * strength else None


def unit_length(patch: Darkness) -> Darkness:
    centred = patch.ravel() - np.float32(cv2.mean(patch)[0])
    centred /= max(math.sqrt(centred @ centred), 1e-6)
    return centred


def glance_at(patch: Darkness, inner: Region) -> Darkness:
    cut = part(patch, inner)
    return unit_length(gaussian(cut, GLANCE)).reshape(cut.shape)


def find_marks(own: Darkness, dot_area: float, below_row: int = 0) -> tuple[Places, Darkness]:
    """The cores and weights of the blobs of up to three dots' ink whose middle is below a row."""
    is_ink = own > limits.MARK_INK * min(1.0, float(own.max()))
    _, labels, stats, centres = cv2.connectedComponentsWithStats(is_ink.view(np.uint8))
    least, most = (share * dot_area for share in limits.MARK_AREAS)
    longest = limits.LONGEST_MARK * dot_area**0.5
    marks = [
        label
        for label, (_, _, width, height, area) in enumerate(stats.tolist())
        if label and least <= area <= most and max(width, height) <= longest
        if centres[label, 1] >= below_row
    ]
    if not marks:
        return _NOWHERE, np.empty(0, np.float32)
    places, weights = [], []
    smooth = gaussian(own, GLANCE).ravel()
    for label in marks:
        pixels = (labels.ravel() == label).nonzero()[0]
        mass = sum(own.ravel()[pixels].tolist()) * 1.15  # the soft edge lies outside `pixels`
        heights = smooth[pixels]
        core = pixels[heights >= limits.MARK_CORE * heights.max()].tolist()
        places += core
        weights += [max(1.0, dot_area / mass)] * len(core)
    return np.array(places, np.intp), np.array(weights, np.float32)


def find_strokes(own: Darkness, window: int) -> tuple[Places, Darkness]:
    """The places with enough ink around them to tell loss from noise, and the least to expect."""
    on_ink = (own.ravel() > 0.5 * own.max()).nonzero()[0]
    if not len(on_ink):
        return _NOWHERE, np.empty(0, np.float32)
    around = np.asarray(cv2.blur(own * own, (window, window)), np.float32).ravel()[on_ink]
    ranked = np.sort(around)
    median = (ranked[(len(ranked) - 1) // 2] + ranked[len(ranked) // 2]) / 2
    is_stroke = around >= limits.THINNEST_STROKE * median
    return on_ink[is_stroke], around[is_stroke] * np.float32(limits.LEAST_STROKE)


def find_clear(clean: Darkness, strength: float, zones: Iterable[tuple[Region, float]]) -> Places:
    """The places in each zone that are at least its number of pixels from any ink."""
    gaps = None
    for zone, gap in zones:
        if gaps is None:
            gaps = np.full(clean.shape, np.inf, np.float32)
        marked = part(gaps, zone)
        np.minimum(marked, gap, out=marked)
    if gaps is None:
        return _NOWHERE
    is_paper = clean < limits.CLEAR_PAPER * strength
    distance = cv2.distanceTransform(is_paper.view(np.uint8), cv2.DIST_L2, 3)
    return (distance >= gaps).ravel().nonzero()[0]
