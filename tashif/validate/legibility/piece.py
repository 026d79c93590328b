"""One word, or one stretch of a scan's ink, with all that the checks need to know of it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tashif.ocr.cleaning import Darkness
from tashif.ocr.optics import gaussian_taps
from tashif.render.page import Box, Word
from tashif.validate.legibility import kernels, limits
from tashif.validate.legibility.kernels import Places, Region
from tashif.validate.legibility.rival_glyphs import RivalGlyphs
from tashif.validate.legibility.rival_words import RivalWords

# Words are compared after this much blur, so that fine speckle counts for little as damage.
GLANCE = 0.8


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
    gaps: Places  # where a point or a zero would be read even if it touched other ink
    gap_weights: Darkness
    strokes: Places
    stroke_window: int
    least_ink: Darkness  # that is expected around each of `strokes`
    glance: Darkness  # for the measure of damage: zero mean, unit length
    glanced: Region | None = None  # what `glance` covers, if that is not `inner`
    word: Word | None = None  # None where the glyphs are unknown, or struck out
    rivals: RivalWords | None = None
    rival_glyphs: tuple[RivalGlyphs, ...] = ()

    @property
    def is_figure(self) -> bool:
        return bool(self.word and self.word.glyphs)

    def likeness(self, seen: Darkness) -> float:
        """The correlation of what is seen in its window with its clean self, at a glance."""
        return float(glance_at(seen, self.glanced or self.inner).dot(self.glance))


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
    return kernels.glance(patch, inner, gaussian_taps(GLANCE))
