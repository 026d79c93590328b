"""The judge's loops over pixels, compiled by numba. They measure, and know no threshold.

A word is a few thousand pixels, so in numpy the calls cost ten times the arithmetic. All compiled
code stands in this one file, because numba's cache does not notice a change to any other. It is
written as plain loops, which compile in a fraction of the time of array expressions, and it starts
no threads, so a worker may fork.
"""

import math
from collections.abc import Callable
from typing import TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

from tashif.ocr.cleaning import Darkness

Places = NDArray[np.intp]  # into a flattened patch
Taps = NDArray[np.float32]  # a filter's weights along one axis
Region = tuple[int, int, int, int]  # of a patch: left, top, right and bottom

_Function = TypeVar("_Function", bound=Callable[..., object])
_index = np.uintp  # a signed index might count from the end, which stops a loop being vectorised


def _compiled(function: _Function) -> _Function:
    options = {
        "fastmath": {"reassoc", "contract"},
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
    }
    try:
        return cast(_Function, njit(cache=True, **options)(function))
    except RuntimeError:  # no folder can be written, so each process compiles for itself
        return cast(_Function, njit(**options)(function))


@_compiled
def _mirrored(place: int, length: int) -> int:
    while length > 1 and not 0 <= place < length:
        place = -place if place < 0 else 2 * length - 2 - place
    return place if length > 1 else 0


@_compiled
def _convolve(
    source: Darkness, taps: Taps, stride: int | np.intp, target: Darkness, count: int
) -> None:
    for i in range(count):
        target[i] = 0
    last = len(taps) - 1
    for tap in range(0, len(taps), 3):  # three at a pass, since the writes are what costs
        a, b, c = tap, min(tap + 1, last), min(tap + 2, last)
        first, second, third = _index(a * stride), _index(b * stride), _index(c * stride)
        u, v, w = taps[a], taps[b] * np.float32(b > a), taps[c] * np.float32(c > b)
        for j in range(_index(count)):
            target[j] += u * source[first + j] + v * source[second + j] + w * source[third + j]


@_compiled
def _filtered(patch: Darkness, across: Taps, down: Taps, region: Region) -> Darkness:
    """A region of what OpenCV's `sepFilter2D` makes of the patch."""
    left, top, right, bottom = region
    rows, columns = patch.shape
    height, width = bottom - top, right - left
    tall, wide = height + len(down) - 1, width + len(across) - 1
    left, top = left - len(across) // 2, top - len(down) // 2
    start, stop = max(-left, 0), min(columns - left, wide)
    padded, passed = np.empty(tall * wide, np.float32), np.empty(height * wide, np.float32)
    for y in range(tall):
        row, to, begin = _index(_mirrored(top + y, rows)), _index(y * wide + start), left + start
        for i in range(_index(stop - start)):
            padded[to + i] = patch[row, _index(begin) + i]
    for edge in range(start + wide - stop):
        x = edge if edge < start else stop + edge - start
        column = _index(_mirrored(left + x, columns))
        for y in range(tall):
            padded[_index(y * wide + x)] = patch[_index(_mirrored(top + y, rows)), column]
    _convolve(padded, down, wide, passed, height * wide)
    _convolve(passed, across, np.intp(1), padded, height * wide - len(across) + 1)
    result = np.empty((height, width), np.float32)
    for y in range(height):
        for i in range(_index(width)):
            result[y, i] = padded[_index(y * wide) + i]
    return result


@_compiled
def _flat_taps(length: int) -> Taps:
    taps = np.empty(length, np.float32)
    for i in range(length):
        taps[i] = 1 / length
    return taps


@_compiled
def _whole(patch: Darkness) -> Region:
    return np.intp(0), np.intp(0), patch.shape[1], patch.shape[0]  # type: ignore[return-value]


@_compiled
def _covariance(first: Darkness, second: Darkness) -> tuple[float, float]:
    """The product of two patches less their means, and the first one's mean."""
    a, b = first.ravel(), second.ravel()
    total = product = np.float32(0)
    for i in range(a.size):
        total += a[i]
    mean = total / np.float32(a.size)
    for i in range(a.size):
        product += (a[i] - mean) * b[i]
    return np.float64(product), np.float64(mean)


@_compiled
def _product(first: Darkness, second: Darkness) -> float:
    a, b = first.ravel(), second.ravel()
    product = np.float32(0)
    for i in range(a.size):
        product += a[i] * b[i]
    return np.float64(product)


@_compiled
def _mixed(first: Darkness, u: float, second: Darkness, v: float, offset: float) -> Darkness:
    result = np.empty(first.shape, np.float32)
    a, b, flat = first.ravel(), second.ravel(), result.ravel()
    for i in range(a.size):
        flat[i] = np.float32(u) * a[i] + np.float32(v) * b[i] + np.float32(offset)
    return result


@_compiled
def likeness(seen: Darkness, inner: Region, taps: Taps, clean: Darkness) -> float:
    """The correlation of a region, blurred by `taps`, with `clean`: zero mean, unit length."""
    left, top, right, bottom = inner
    cut = np.empty((bottom - top, right - left), np.float32)
    for y in range(bottom - top):
        for i in range(_index(right - left)):
            cut[y, i] = seen[_index(top + y), _index(left) + i]
    cut = _filtered(cut, taps, taps, _whole(cut))
    return _covariance(cut, clean)[0] / max(math.sqrt(max(_covariance(cut, cut)[0], 0.0)), 1e-3)


@_compiled
def fitted(
    ink: Darkness, neighbours: Darkness, seen: Darkness, level: int, blurs: Taps, sizes: Places
) -> tuple[int, float, Darkness, Darkness]:
    """The level of blur and the gain that best explain what is seen, the model and the residue.

    Each row of `blurs` holds a level's taps. The search climbs from `level`.
    """
    taps, whole = blurs[level, : sizes[level]], _whole(ink)
    model = _filtered(ink, taps, taps, whole)
    energy, model_mean = _covariance(model, model)
    energy = max(energy, 1e-9)
    if neighbours.size:  # rules and other words need not fade with this piece
        near = _filtered(neighbours, taps, taps, whole)
        shared = _covariance(near, model)[0]
        apart = _covariance(near, seen)[0] - shared * _covariance(model, seen)[0] / energy
        strength = apart / max(_covariance(near, near)[0] - shared * shared / energy, 1e-9)
        seen = _mixed(seen, 1.0, near, -min(max(strength, 0.0), 2.5), 0.0)
    product, mean = _covariance(seen, model)
    start, step = level, 1
    while True:
        if 0 <= level + step < len(sizes):
            taps = blurs[level + step, : sizes[level + step]]
            other = _filtered(ink, taps, taps, whole)
            its_energy, its_mean = _covariance(other, other)
            its_energy, its_product = max(its_energy, 1e-9), _covariance(seen, other)[0]
            if its_product / math.sqrt(its_energy) > product / math.sqrt(energy):
                level, model, model_mean = level + step, other, its_mean
                product, energy = its_product, its_energy
                continue
        if level != start or step < 0:
            break
        step = -1
    gain = max(product / energy, 1e-3)
    return level, gain, model, _mixed(seen, 1 / gain, model, -1.0, model_mean - mean / gain)


@_compiled
def without_tone(patch: Darkness, taps: Taps, side: int, gain: float) -> Darkness:
    """The patch blurred by `taps`, less the mean of the square around each pixel, times `gain`."""
    soft, square = _filtered(patch, taps, taps, _whole(patch)), _flat_taps(side)
    return _mixed(soft, gain, _filtered(soft, square, square, _whole(patch)), -gain, 0.0)


@_compiled
def energy_without_tone(patch: Darkness, taps: Taps, side: int) -> float:
    """The product of the patch, blurred by `taps`, with its own `without_tone`."""
    soft, square = _filtered(patch, taps, taps, _whole(patch)), _flat_taps(side)
    return _product(soft, soft) - _product(soft, _filtered(soft, square, square, _whole(patch)))


@_compiled
def dot_measures(
    dots: Darkness, marks: Places, weights: Darkness, clear: Places
) -> tuple[float, float, float]:
    """Of a dot filter's response: its deviation, the most lost at a mark, the most gained."""
    flat = dots.ravel()
    lost = gained = -math.inf
    for i in range(len(marks)):
        lost = max(lost, -flat[marks[i]] * weights[i])
    for i in range(len(clear)):
        gained = max(gained, flat[clear[i]])
    return math.sqrt(max(_covariance(dots, dots)[0], 0.0) / flat.size), lost, gained


@_compiled
def stroke_lost(
    residue: Darkness, model: Darkness, own: Darkness, side: int, strokes: Places, least: Darkness
) -> float:
    """The largest share of the ink that has gone from a square around any of `strokes`."""
    gone, due = np.empty(own.shape, np.float32), np.empty(own.shape, np.float32)
    ink, rest, soft, a, b = own.ravel(), residue.ravel(), model.ravel(), gone.ravel(), due.ravel()
    for i in range(ink.size):
        a[i], b[i] = rest[i] * ink[i], soft[i] * ink[i]
    columns, square = own.shape[1], _flat_taps(side)
    top = strokes[0] // columns
    rows = _whole(own)[0], top, columns, strokes[-1] // columns + 1
    missing = _filtered(gone, square, square, rows).ravel()
    expected = _filtered(due, square, square, rows).ravel()
    lost = -math.inf
    for i in range(len(strokes)):
        place = _index(strokes[i] - top * columns)
        lost = max(lost, -missing[place] / max(expected[place], least[i]))
    return lost


@_compiled
def ink_added(residue: Darkness, across: int, down: int, region: Region) -> float:
    """The highest mean of the residue over a rectangle whose middle is in the region."""
    means = _filtered(residue, _flat_taps(across), _flat_taps(down), region).ravel()
    most = means[0]
    for i in range(means.size):
        most = max(most, means[i])
    return np.float64(most)


@_compiled
def line_on_paper(
    residue: Darkness, model: Darkness, across: int, down: int, region: Region, least: float
) -> float:
    """As `ink_added`, over the paper between the model's strokes, or a share `least` of it."""
    paper, marked = np.empty(model.shape, np.float32), np.empty(model.shape, np.float32)
    rest, soft, a, b = residue.ravel(), model.ravel(), paper.ravel(), marked.ravel()
    for i in range(soft.size):
        a[i] = max(np.float32(1) - np.float32(1.5) * soft[i], np.float32(0))
        b[i] = rest[i] * a[i]
    along, through = _flat_taps(across), _flat_taps(down)
    bare = _filtered(paper, along, through, region).ravel()
    added = _filtered(marked, along, through, region).ravel()
    most = -math.inf
    for i in range(bare.size):
        most = max(most, added[i] / max(bare[i], np.float32(least)))
    return most


@_compiled
def glyph_pulls(residue: Darkness, corners: Places, templates: Darkness) -> Darkness:
    """The product of each template with the residue's window at each corner (x, y)."""
    count, height, width = templates.shape
    pulls = np.empty((len(corners), count), np.float32)
    window = np.empty((height, width), np.float32)
    for glyph in range(len(corners)):
        left, top = _index(corners[glyph, 0]), corners[glyph, 1]
        for y in range(height):
            for i in range(_index(width)):
                window[y, i] = residue[_index(top + y), left + i]
        for template in range(count):
            pulls[glyph, template] = _product(templates[template], window)
    return pulls


@_compiled
def rival_load(pull: float, energy: float, most_lean: float, margin: float) -> float:
    """How near a rival comes to winning. `energy` is its squared distance from the claimed value.

    The pixels may lean `most_lean` of the way toward it, and must stay `margin` away from it.
    """
    lean = pull / energy
    return max(lean / most_lean, margin / max((1 - lean) * math.sqrt(energy), 1e-6))


@_compiled
def glyph_loads(
    pulls: Darkness,
    claimed: Places,
    energies: Darkness,
    margins: Darkness,
    most_lean: float,
    noise: float,
) -> float:
    """The highest `rival_load` of any glyph. A pair whose margin is 0 are not rivals."""
    most = 0.0
    for glyph in range(len(claimed)):
        own = claimed[glyph]
        for rival in range(pulls.shape[1]):
            if margins[own, rival] > 0:
                pull = np.float64(pulls[glyph, rival] - pulls[glyph, own])
                energy, margin = np.float64(energies[own, rival]), margins[own, rival] * noise
                most = max(most, rival_load(pull, energy, most_lean, margin))
    return most
