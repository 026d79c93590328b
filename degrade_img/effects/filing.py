"""What an office does to a sheet's margins. People keep holes and staples clear of the print."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img.effect import CUT_SHEETS, PAPERS, Effect, Stage
from tashif.degrade_img.photo.outlines import paint_inside, rounded
from tashif.degrade_img.sheet import NEUTRAL, Points, Sheet
from tashif.render.page import Box, Pixels

# In millimetres. The holes are those of ISO 838, or nearer the edge where the margin is narrow.
HOLE_RADIUS, HOLE_PITCH, HOLE_INSETS = 2.9, 80, (12, 9, 6.5, 5, 3.8)
STAPLE_LENGTH = 12
MARGIN = 7
HOLE_CLEARANCE, STAPLE_CLEARANCE = 0.8, 1.5  # from any print
_TURNS = np.linspace(0, math.tau, 28, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


def _is_blank(sheet: Sheet, outline: Points, clearance: float) -> bool:
    reach = clearance * sheet.millimetre
    low, high = outline.min(axis=0) - reach, outline.max(axis=0) + reach
    return _is_even(sheet.luma, Box(*map(int, (*low, *high))))


def _is_even(luma: Pixels, box: Box) -> bool:
    around = luma[max(0, box.top) : max(0, box.bottom), max(0, box.left) : max(0, box.right)]
    darkest, brightest, *_ = cv2.minMaxLoc(around) if around.size else (0, 0)
    return darkest > 0.8 * brightest


def _binding_side(sheet: Sheet, rng: Generator) -> int:
    """0 for the left and 1 for the right, where Arabic papers are mostly bound."""
    runs = [run.language == "ara" for field in sheet.fields for run in field.runs]
    return int(rng.random() < (0.75 if 4 * sum(runs) > len(runs) else 0.1))


def _colourless(sheet: Sheet, outlines: list[Points]) -> Sheet:
    def colours(chroma: Pixels) -> Pixels:
        chroma = chroma.copy()
        for outline in outlines:
            paint_inside(chroma, outline / 2, (NEUTRAL, NEUTRAL))
        return chroma

    return sheet.recoloured(colours) if sheet.colour else sheet


def punch_holes(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Two or four. Through them shows a lid in their own shadow, or something dark."""
    (width, height), millimetre, side = sheet.size, sheet.millimetre, _binding_side(sheet, rng)
    offsets = np.array((-0.5, 0.5) if severity < 0.6 else (-1.5, -0.5, 0.5, 1.5))
    rows = height * float(rng.uniform(0.47, 0.53)) + offsets * HOLE_PITCH * millimetre
    slant, ragged = float(rng.uniform(-0.4, 0.4)), 1 + rng.normal(0, 0.012, (len(_CIRCLE), 1))
    rim = _CIRCLE * ragged * HOLE_RADIUS * millimetre
    for inset in HOLE_INSETS:
        columns = np.abs(side * width - (inset + slant * offsets) * millimetre)
        holes = [rim + centre for centre in zip(columns, rows, strict=True)]
        if all(_is_blank(sheet, hole, HOLE_CLEARANCE) for hole in holes):
            break
    holes = [hole for hole in holes if _is_blank(sheet, hole, HOLE_CLEARANCE)]
    luma, is_dark = sheet.luma.copy(), rng.random() < 0.2 + 0.6 * severity
    for hole in holes:
        paint_inside(luma, hole, 60 - 40 * severity if is_dark else 120)
        middle = hole.mean(axis=0)
        for size, level in () if is_dark else ((0.93, 185), (0.86, 222), (0.78, 238)):
            lower = middle + np.array((0.2, 0.7)) * (1 - size) * HOLE_RADIUS * millimetre
            paint_inside(luma, (hole - middle) * size + lower, level)
    return _colourless(sheet.with_luma(luma), holes)


def staples(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """One in a top corner, among the pricks of those that were pulled out."""
    luma, millimetre, side = sheet.luma.copy(), sheet.millimetre, _binding_side(sheet, rng)
    half, wanted = STAPLE_LENGTH / 2, 1 + int(3 * severity)
    wires: list[Points] = []
    straight = rounded((-half, -0.3), (half, 0.3), 0.2)[::8]
    for across, down, angle in rng.uniform((7, 2, -50), (24, 11, 50), (16, 3)).tolist():
        turn = cv2.getRotationMatrix2D((0, 0), angle, millimetre)[:, :2]
        place = np.array([abs(side * sheet.size[0] - across * millimetre), down * millimetre])
        wire = straight @ turn + place
        if wire.min() < 0 or not _is_blank(sheet.with_luma(luma), wire, STAPLE_CLEARANCE):
            continue
        for end in (-half, half):
            prick = _CIRCLE[::4] * rng.uniform(0.2, 0.55, (7, 1)) + (end, 0)
            paint_inside(luma, prick @ turn + place, 70)
        if not wires:
            paint_inside(luma, wire + 0.25 * millimetre, 175)
            paint_inside(luma, wire, 65)
            paint_inside(luma, rounded((0.6 - half, -0.1), (half - 2, 0), 0.04) @ turn + place, 190)
        wires.append(wire)
        if len(wires) == wanted:
            break
    return _colourless(sheet.with_luma(luma), wires[:1])


def glass_dust(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Specks. None lies by a word, and only the margins have any that could pass for a dot."""
    luma, millimetre = sheet.luma.copy(), sheet.millimetre
    centres = rng.beta(0.55, 0.55, (round(15 + 90 * severity), 2)) * sheet.size  # most near edges
    in_margin = np.minimum(centres, sheet.size - centres).min(axis=1) < MARGIN * millimetre
    radii = (0.03 + np.where(in_margin, 0.4, 0.03) * rng.random(len(centres)) ** 3) * millimetre
    shapes = _CIRCLE[::4] * rng.uniform(0.4, 1.6, (len(centres), 7, 2)) * radii[:, None, None]
    levels, reach = rng.integers(np.where(in_margin, 40, 130), 190), round(1.5 * sheet.em)
    for (x, y), shape, level in zip(centres.astype(int).tolist(), shapes, levels, strict=True):
        if _is_even(sheet.luma, Box(x - reach, y - reach, x + reach, y + reach)):
            paint_inside(luma, shape + np.array((x, y)), level)
    return sheet.with_luma(luma)


EFFECTS = tuple(
    Effect(paint.__name__, Stage.PAPER, summary, paint, wears="surface", media=media)
    for paint, summary, media in (
        (punch_holes, "Holes from a ring binder", CUT_SHEETS),
        (staples, "A staple, and the pricks of earlier ones", PAPERS),
        (glass_dust, "Dust between the sheet and the glass", PAPERS),
    )
)
