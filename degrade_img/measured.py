"""Effects that each change one measure of a picture, for `build --like`. No search uses them.

A dial runs from -1 to 1, and has an effect for each direction, so that severity 0 changes nothing.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.geometry import Pose
from tashif.degrade_img.sheet import NEUTRAL, Sheet, as_pixels
from tashif.render.page import Pixels

# What a severity of 1 means.
MOST_SCALE = 4.0  # times larger or smaller
MOST_GAIN = 6.0  # times brighter, darker, stronger or fainter
MOST_SKEW = 30.0  # degrees
MOST_SHADE = 0.8  # of the light, from one side to the other
MOST_TINT = 50.0  # levels of Cb or Cr
MOST_BLUR = 6.0  # pixels; the variance grows as the severity does
MOST_SHARPENING = 4.0
MOST_GRAIN = 40.0  # grey levels

Paint = Callable[[Sheet, float, Generator], Sheet]


def _skewed(way: int) -> Callable[[Pose, float, Generator], Pose]:
    """In place of the angle that a view has chosen."""
    return lambda pose, severity, rng: replace(pose, angle=way * MOST_SKEW * severity)


def _plain_paper(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    def balanced(chroma: Pixels) -> Pixels:
        cast = np.median(chroma[::8, ::8], axis=(0, 1)) - NEUTRAL
        return as_pixels((chroma - np.rint(severity * cast).astype(np.int16)).clip(0, 255))

    return sheet.recoloured(balanced) if sheet.colour else sheet


def _ink(way: int) -> Paint:
    def paint(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
        height, width = sheet.luma.shape
        middle = sheet.luma[height // 4 : -height // 4 : 4, width // 4 : -width // 4 : 4]
        paper, levels = np.percentile(middle, 60), np.arange(256)
        curve = paper - (paper - levels) * MOST_GAIN ** (way * severity)
        table = as_pixels(np.where(levels < paper, curve, levels).clip(0, 255).round())
        return sheet.with_luma(cv2.LUT(sheet.luma, table))

    return paint


def _light(way: int) -> Paint:
    return lambda sheet, severity, rng: sheet.with_luma(
        cv2.convertScaleAbs(sheet.luma, alpha=MOST_GAIN ** (way * severity))
    )


def _uneven_light(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    shade = layers.clouds((48, 64), rng, 1, octaves=2)
    return layers.shaded(sheet, layers.to_pixels(1 - MOST_SHADE * severity * shade))


def _tinted(cb: int, cr: int) -> Paint:
    return lambda sheet, severity, rng: layers.tinted(
        sheet, cb * MOST_TINT * severity, cr * MOST_TINT * severity
    )


def _softer(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    return sheet.with_luma(layers.blurred(sheet.luma, MOST_BLUR * math.sqrt(severity)))


def _crisper(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    amount, soft = MOST_SHARPENING * severity, layers.blurred(sheet.luma, max(0.8, sheet.zoom))
    return sheet.with_luma(cv2.addWeighted(sheet.luma, 1 + amount, soft, -amount, 0))


def _grainier(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    noise = layers.grain(sheet.size, rng, 0.6)
    return sheet.with_luma(layers.with_grain(sheet.luma, noise, MOST_GRAIN * severity))


def _file_quality(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    return replace(sheet, quality=max(1, round(100 * (1 - severity))))


def _without_colour(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    return sheet.in_grey()


# Within a stage they run in this order, after the effects of the search.
EFFECTS = {
    effect.name: effect
    for effect in (
        Effect("fainter_ink", Stage.INK, "Less contrast", _ink(-1)),
        Effect("plain_paper", Stage.PAPER, "The paper loses its own colour", _plain_paper),
        Effect("skewed_left", Stage.POSE, "Turned anticlockwise", pose=_skewed(-1)),
        Effect("skewed_right", Stage.POSE, "Turned clockwise", pose=_skewed(1)),
        Effect("uneven_light", Stage.LIGHT, "Less light in places", _uneven_light),
        Effect("dimmer", Stage.LIGHT, "Less light", _light(-1)),
        Effect("brighter", Stage.LIGHT, "More light", _light(1)),
        Effect("yellower", Stage.LIGHT, "A yellow cast", _tinted(-1, 0)),
        Effect("bluer", Stage.LIGHT, "A blue cast", _tinted(1, 0)),
        Effect("greener", Stage.LIGHT, "A green cast", _tinted(0, -1)),
        Effect("redder", Stage.LIGHT, "A red cast", _tinted(0, 1)),
        Effect("smaller", Stage.SAMPLING, "Fewer pixels", scale=lambda by: MOST_SCALE**-by),
        Effect("larger", Stage.SAMPLING, "More pixels", scale=lambda by: MOST_SCALE**by),
        Effect("softer", Stage.SENSOR, "Wider edges", _softer),
        Effect("crisper", Stage.SENSOR, "Narrower edges", _crisper),
        Effect("darker_ink", Stage.SENSOR, "More contrast", _ink(1)),
        Effect("grainier", Stage.SENSOR, "Noise", _grainier),
        Effect("without_colour", Stage.FILE, "Saved in grey", _without_colour),
        Effect("file_quality", Stage.FILE, "Saved at JPEG quality 100 down to 1", _file_quality),
    )
}
