"""The checks on one piece. Each gives a load, the share of its limit in use: above 1 fails."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from tashif.ocr.glyphs import alphabet_of, templates, window_of
from tashif.validate.legibility import limits
from tashif.validate.legibility.dot_filter import DotFilter
from tashif.validate.legibility.fit import Fit
from tashif.validate.legibility.piece import Piece, within

Load = tuple[str, float]

BLUR_CHECKS = ("too blurred", "too small", "digits alike")


def loads(piece: Piece, fit: Fit, paper_level: float, scale: float) -> Iterator[Load]:
    """`scale` is the final image's pixels to one of the page's, at this piece."""
    size = limits.SCRIPT_LIMITS[piece.script]
    ink = _ink_limits(piece)
    # Print that a scan brought faint is not to blame for it, and may lose half.
    fewest_levels = min(limits.FEWEST_GREY_LEVELS, 0.5 * piece.levels)
    yield "too faint", fewest_levels / max(fit.gain * piece.strength * paper_level, 1)
    yield "too blurred", fit.softness / (size.blur * piece.gauge)
    if scale < 0.98:  # a page that came small is not to blame for it
        yield "too small", size.fewest_pixels / (scale * piece.gauge)

    dot = DotFilter.of(piece.dot_area, fit.optics)
    dots = dot.response(fit.residue)
    noise = float(cv2.meanStdDev(dots)[1][0, 0])
    flat = dots.ravel()
    is_dotted = len(piece.clear) > 0
    yield "too noisy", noise / (ink.noise if is_dotted else limits.PLAIN_NOISE)
    if len(piece.marks):
        yield "mark lost", -float((flat[piece.marks] * piece.mark_weights).min()) / limits.MARK_LOST
    if is_dotted:
        yield "mark gained", float(flat[piece.clear].max()) / limits.MARK_GAINED
    yield from _ink_loads(piece, fit, ink)
    yield from _rival_loads(piece, fit, dot, max(noise, 0.02) * dot.length)


def _ink_limits(piece: Piece) -> limits.InkLimits:
    if piece.script == "indic":
        return limits.INDIC_NUMBERS
    if piece.word and len(piece.word.glyphs) == len(piece.text):
        return limits.NUMBERS
    return limits.IDEOGRAPHS if piece.script == "chinese" else limits.WORDS


def _ink_loads(piece: Piece, fit: Fit, ink: limits.InkLimits) -> Iterator[Load]:
    window = (piece.stroke_window, piece.stroke_window)
    if len(piece.strokes):
        missing = cv2.blur(fit.residue * piece.own, window).ravel()[piece.strokes]
        expected = cv2.blur(fit.model * piece.own, window).ravel()[piece.strokes]
        lost = -float((missing / np.maximum(expected, 0.15 * piece.stroke_ink)).min())
        yield "stroke lost", lost / ink.stroke_lost
    side = round(0.3 * piece.em) | 1
    added = float(cv2.blur(fit.residue, (side, side))[piece.inner].max())
    yield "covered", added / ink.covered

    rows, columns = piece.inner
    # A line along a word's edge leaves it legible, but Arabic-Indic digits differ at their tops.
    margin = 0 if piece.script == "indic" else piece.box.height // 5
    line = round(min(1.5 * piece.em, max(piece.box.width, 0.5 * piece.em))), 2
    middle = slice(rows.start + margin, rows.stop - margin), columns
    # Among many strokes a line shows only on the paper between them; blurred, on all of the row.
    paper = 1 - np.minimum(1.5 * fit.model, 1)
    bare = np.maximum(cv2.blur(paper, line)[middle], 0.3)
    on_paper = cv2.blur(fit.residue * paper, line)[middle] / bare
    along = np.maximum(on_paper, cv2.blur(fit.residue, line)[middle] / 0.72)
    line_peak = min(1.0, 2 / math.sqrt(2 * math.pi * (fit.optics.blur**2 + 0.67)))
    yield "struck", float(along.max()) / line_peak / ink.struck


def _rival_loads(piece: Piece, fit: Fit, dot: DotFilter, noise: float) -> Iterator[Load]:
    """Each rival is drawn in the claimed value's place, and seen through the same optics."""
    if piece.rivals:
        for lean, length in piece.rivals.leans(fit.residue, fit.optics.blur, dot):
            yield "rival word", _rival_load(lean, length / noise, limits.WORD_MARGIN)
    if piece.word is None:
        return
    for glyph in piece.word.glyphs:
        alphabet = alphabet_of(piece.word, glyph)
        drawn = templates(glyph.face, alphabet, fit.optics)
        claimed = alphabet.index(glyph.char)
        products = drawn.rows @ fit.residue[within(window_of(glyph), piece.window).slices].ravel()
        overlaps = drawn.overlaps
        energies = overlaps.diagonal() - 2 * overlaps[claimed] + overlaps[claimed, claimed]
        energies = np.maximum(energies, 1e-6)
        leans = ((products - products[claimed]) / energies).tolist()
        distances = (np.sqrt(energies) / noise).tolist()
        # After the ten digits come the separators, and last of all nothing.
        twins = range(10, len(alphabet)) if claimed >= 10 else range(0)
        digit = separator = 0.0
        for rival, (lean, distance) in enumerate(zip(leans, distances, strict=True)):
            if rival in twins and rival != claimed:
                separator = max(separator, _rival_load(lean, distance, limits.SEPARATOR_MARGIN))
            elif rival != claimed:
                digit = max(digit, _rival_load(lean, distance, limits.RIVAL_MARGIN))
        if claimed < 10:
            unlike = math.sqrt(np.delete(energies[:10], claimed).min() / overlaps[claimed, claimed])
            least = limits.LEAST_UNLIKE_CLOGGED if fit.optics.spread > 0 else limits.LEAST_UNLIKE
            yield "digits alike", least / unlike
        yield "rival digit", digit
        yield "rival separator", separator


def _rival_load(lean: float, distance: float, margin: float) -> float:
    """`distance` is from the claimed value to its rival, in deviations of the noise."""
    return max(lean / limits.RIVAL_LEAN, margin / max((1 - lean) * distance, 1e-3))
