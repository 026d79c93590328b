"""The checks on one piece. Each gives a load, the share of its limit in use: above 1 fails."""

import math

from tashif.validate.legibility import kernels, limits
from tashif.validate.legibility.dot_filter import dot_filter
from tashif.validate.legibility.fit import Fit
from tashif.validate.legibility.piece import Piece

Loads = dict[str, float]  # by the name of the check

BLUR_CHECKS = ("too blurred", "too small", "digits alike")


def loads(piece: Piece, fit: Fit, paper_level: float, scale: float) -> Loads:
    """`scale` is the final image's pixels to one of the page's, at this piece."""
    size, ink = limits.SCRIPT_LIMITS[piece.script], piece.ink_limits
    # Print that a scan brought faint is not to blame for it, and may lose a share of that.
    fewest_levels = min(limits.FEWEST_GREY_LEVELS, limits.FAINT_PRINT_KEPT * piece.levels)
    found = {
        "too faint": fewest_levels / max(fit.gain * piece.strength * paper_level, 1),
        "too blurred": fit.softness / (size.blur * piece.gauge),
    }
    if scale < limits.UNSHRUNK:  # a page that came small is not to blame for it
        found["too small"] = size.fewest_pixels / (scale * piece.gauge)

    dot = dot_filter(piece.dot_area, fit.optics)
    dots = dot.response(fit.residue)
    noise, lost, gained = kernels.dot_measures(dots, piece.marks, piece.mark_weights, piece.clear)
    if len(piece.gaps):
        gained = max(gained, *(dots.take(piece.gaps) * piece.gap_weights).tolist())
    is_dotted = len(piece.clear) > 0
    found["too noisy"] = noise / (ink.noise if is_dotted else limits.PLAIN_NOISE)
    if len(piece.marks):
        found["mark lost"] = lost / limits.MARK_LOST
    if is_dotted:
        found["mark gained"] = gained / limits.MARK_GAINED
    if len(piece.strokes):
        lost = kernels.stroke_lost(
            fit.residue, fit.model, piece.own, piece.stroke_window, piece.strokes, piece.least_ink
        )
        found["stroke lost"] = lost / ink.stroke_lost
    side = round(limits.BLOT_SIDE * piece.em) | 1
    found["covered"] = kernels.ink_added(fit.residue, side, side, piece.inner) / ink.covered
    found["struck"] = _line_through(piece, fit) / ink.struck

    # Each rival is drawn in the claimed value's place, and seen through the same optics.
    noise = max(noise, limits.LEAST_NOISE) * dot.length
    if piece.rivals:
        found["rival word"] = piece.rivals.load(fit.residue, fit.optics.blur, dot, noise)
    for glyphs in piece.rival_glyphs:
        for check, load in glyphs.loads(fit.residue, fit.optics, noise).items():
            found[check] = max(load, found.get(check, 0.0))
    return found


def _line_through(piece: Piece, fit: Fit) -> float:
    """The darkest level line through a piece, as a share of one of full ink, two pixels thick."""
    left, top, right, bottom = piece.inner
    # A line along a word's edge leaves it legible, but Arabic-Indic digits differ at their tops.
    margin = 0 if piece.script == "indic" else (bottom - top) // limits.EDGE_PARTS
    middle = left, top + margin, right, bottom - margin
    shortest, longest = limits.LINE_LENGTHS
    length = round(min(longest * piece.em, max(right - left, shortest * piece.em)))
    # Among many strokes a line shows only on the paper between them; blurred, on all of the row.
    on_paper = kernels.line_on_paper(fit.residue, fit.model, length, 2, middle, limits.LINE_PAPER)
    on_row = kernels.ink_added(fit.residue, length, 2, middle) / limits.LINE_ON_ROW
    line_peak = min(1.0, 2 / math.sqrt(2 * math.pi * (fit.optics.blur**2 + 0.67)))
    return max(on_paper, on_row) / line_peak
