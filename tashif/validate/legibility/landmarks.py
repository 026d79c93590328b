"""Finds the places of an undamaged piece that the checks watch: marks, strokes and clear paper."""

from collections.abc import Iterable

import numpy as np

from tashif.ocr.cleaning import Darkness
from tashif.ocr.optics import gaussian_taps
from tashif.validate.legibility import kernels, limits
from tashif.validate.legibility.compiling import compiled
from tashif.validate.legibility.kernels import Places, Region

_CORE_BLUR = 0.8
_SOFT_EDGE = 1.15  # a mark's ink against that of its solid pixels


def find_marks(own: Darkness, dot_area: float, below_row: int = 0) -> tuple[Places, Darkness]:
    """The cores and weights of the blobs of up to three dots' ink whose middle is below a row."""
    least, most = limits.MARK_AREAS
    sizes = least * dot_area, most * dot_area, limits.LONGEST_MARK * dot_area**0.5
    smooth = _filtered(own, gaussian_taps(_CORE_BLUR))
    level = np.float32(limits.MARK_INK * min(1.0, float(own.max())))
    cores, masses = _marks(own, smooth.ravel(), level, sizes, below_row, limits.MARK_CORE)
    return cores, np.maximum(dot_area / _SOFT_EDGE / masses, np.float32(1))


def with_fine_marks(
    own: Darkness, dot_area: float, marks: Places, weights: Darkness
) -> tuple[Places, Darkness]:
    """Adds the dots of small, light type, which hardly fill a pixel but stand clear of all ink."""
    least, most = limits.FINE_MARK_PIXELS
    smooth = _filtered(own, gaussian_taps(_CORE_BLUR)).ravel()
    level = np.float32(limits.FINE_MARK_INK)
    cores, masses = _marks(own, smooth, level, (least, most, most), 0, limits.FINE_MARK_CORE)
    is_new = (masses >= limits.FINEST_MARK) & ~np.isin(cores, marks)
    fine = np.maximum(dot_area / masses[is_new], np.float32(1))
    return np.concatenate([marks, cores[is_new]]), np.concatenate([weights, fine])


def find_strokes(own: Darkness, window: int, thinnest: float) -> tuple[Places, Darkness]:
    """The places with enough ink around them to tell loss from noise, and the least to expect."""
    on_ink = (own.ravel() > 0.5 * own.max()).nonzero()[0]
    around = _filtered(own * own, kernels.flat_taps(window)).take(on_ink)
    if not len(on_ink):
        return on_ink, around
    ranked = np.sort(around)
    median = (ranked[(len(ranked) - 1) // 2] + ranked[len(ranked) // 2]) / 2
    is_stroke = around >= thinnest * median
    return on_ink[is_stroke], around[is_stroke] * np.float32(limits.LEAST_STROKE)


def find_clear(clean: Darkness, strength: float, zones: Iterable[tuple[Region, int]]) -> Places:
    """The places in each zone that have no ink within its number of pixels."""
    table = np.array([(*zone, gap) for zone, gap in zones], np.intp).reshape(-1, 5)
    return _clear(clean, np.float32(limits.CLEAR_PAPER * strength), table).nonzero()[0]


def find_gaps(
    clean: Darkness, strength: float, dot_area: float, points: Iterable[tuple[int, int, Darkness]]
) -> tuple[Places, Darkness]:
    """The middle of each point that could be added, weighted by how little of it would show."""
    places, weights = [], []
    least, most = limits.GAP_WEIGHTS
    for left, top, ink in points:
        rows, columns = ink.shape
        under = clean[top : top + rows, left : left + columns]
        if under.shape == ink.shape:  # it lies within the window
            mass = float(ink.sum())
            shown = mass - float(np.vdot(ink, under)) / strength
            row = round(float(ink.sum(axis=1) @ np.arange(rows)) / mass)
            column = round(float(ink.sum(axis=0) @ np.arange(columns)) / mass)
            places.append((top + row) * clean.shape[1] + left + column)
            # In a light face at a small size, a point has less ink than the smallest dot.
            weights.append(min(least * dot_area / max(shown, 1e-3), most * max(1, dot_area / mass)))
    return np.array(places, np.intp), np.array(weights, np.float32)


def _filtered(patch: Darkness, taps: kernels.Taps) -> Darkness:
    return kernels.filtered(patch, taps, taps, (0, 0, patch.shape[1], patch.shape[0]))


@compiled
def _marks(
    own: Darkness,
    smooth: Darkness,
    level: np.float32,
    sizes: tuple[float, float, float],
    below_row: int,
    core: float,
) -> tuple[Places, Darkness]:
    """The core pixels of the blobs that fit `sizes`, and for each the ink of its blob."""
    (rows, columns), ink = own.shape, own.ravel()
    least, most, longest = sizes
    is_free, blob = np.empty(ink.size, np.bool_), np.empty(ink.size, np.intp)
    cores, masses, found = np.empty(ink.size, np.intp), np.empty(ink.size, np.float32), 0
    for place in range(ink.size):
        is_free[place] = ink[place] > level
    for seed in range(ink.size):
        if not is_free[seed]:
            continue
        blob[0], is_free[seed], area, done = seed, False, 1, 0
        left, right, bottom, row_sum, mass, peak = columns, 0, 0, 0, 0.0, 0.0
        while done < area:
            place, done = blob[done], done + 1
            y, x = place // columns, place % columns
            left, right, bottom, row_sum = min(left, x), max(right, x), max(bottom, y), row_sum + y
            mass, peak = mass + ink[place], max(peak, smooth[place])
            for row in range(max(y - 1, 0), min(y + 2, rows)):
                for near in range(
                    row * columns + max(x - 1, 0), row * columns + min(x + 2, columns)
                ):
                    if is_free[near]:
                        blob[area], is_free[near], area = near, False, area + 1
        length = max(right - left, bottom - seed // columns) + 1
        if least <= area <= most and length <= longest and row_sum >= below_row * area:
            for n in range(area):
                if smooth[blob[n]] >= core * peak:
                    cores[found], masses[found], found = blob[n], mass, found + 1
    kept = np.empty(found, np.intp)  # a slice would keep the whole array alive
    for n in range(found):
        kept[n] = cores[n]
    return kept, masses[:found]


@compiled
def _clear(clean: Darkness, level: np.float32, zones: Places) -> np.typing.NDArray[np.bool_]:
    rows, columns = clean.shape
    is_clear = np.zeros(clean.size, np.bool_)
    for zone in range(len(zones)):
        gap = zones[zone, 4]
        for y in range(zones[zone, 1], zones[zone, 3]):
            for x in range(zones[zone, 0], zones[zone, 2]):
                is_paper = True
                for row in range(max(y - gap, 0), min(y + gap + 1, rows)):
                    for column in range(max(x - gap, 0), min(x + gap + 1, columns)):
                        is_paper &= clean[row, column] < level
                is_clear[y * columns + x] |= is_paper
    return is_clear
