"""The judge's loops over a damaged piece's pixels. They measure, and know no threshold.

A word is a few thousand pixels, so in numpy the calls cost several times the arithmetic. These are
plain loops, which compile in a fraction of the time of array expressions.
"""

import math

import numpy as np
from numpy.typing import NDArray

from tashif.ocr.cleaning import Darkness
from tashif.validate.legibility.compiling import compiled, copy

Places = NDArray[np.intp]  # into a flattened patch
Taps = NDArray[np.float32]  # a filter's weights along one axis
Region = tuple[int, int, int, int]  # of a patch: left, top, right and bottom

_index = np.uintp  # a signed index might count from the end, which stops a loop being vectorised


@compiled
def _mirrored(place: int, length: int) -> int:
    while length > 1 and not 0 <= place < length:
        place = -place if place < 0 else 2 * length - 2 - place
    return place if length > 1 else 0


@compiled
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


@compiled
def filtered(patch: Darkness, across: Taps, down: Taps, region: Region) -> Darkness:
    """A region of what OpenCV's `sepFilter2D` makes of the patch."""
    left, top, right, bottom = region
    rows, columns = patch.shape
    height, width = bottom - top, right - left
    tall, wide = height + len(down) - 1, width + len(across) - 1
    left, top = left - len(across) // 2, top - len(down) // 2
    start, stop = max(-left, 0), min(columns - left, wide)
    padded, passed = np.empty(tall * wide, np.float32), np.empty(height * wide, np.float32)
    flat, starts = patch.ravel(), np.empty(tall, np.intp)
    for y in range(tall):
        starts[y] = _mirrored(top + y, rows) * columns
        copy(flat, starts[y] + left + start, padded, y * wide + start, stop - start)
    for edge in range(start + wide - stop):
        x = edge if edge < start else stop + edge - start
        column = _mirrored(left + x, columns)
        for y in range(tall):
            padded[_index(y * wide + x)] = flat[_index(starts[y] + column)]
    _convolve(padded, down, wide, passed, height * wide)
    _convolve(passed, across, np.intp(1), padded, height * wide - len(across) + 1)
    result = np.empty((height, width), np.float32)
    for y in range(height):
        copy(padded, y * wide, result, y * width, width)
    return result


@compiled
def flat_taps(length: int) -> Taps:
    taps = np.empty(length, np.float32)
    for i in range(length):
        taps[i] = 1 / length
    return taps


@compiled
def _whole(patch: Darkness) -> Region:
    return np.intp(0), np.intp(0), patch.shape[1], patch.shape[0]  # type: ignore[return-value]


@compiled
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


@compiled
def _product(first: Darkness, second: Darkness) -> float:
    a, b = first.ravel(), second.ravel()
    product = np.float32(0)
    for i in range(a.size):
        product += a[i] * b[i]
    return np.float64(product)


@compiled
def _mixed(first: Darkness, u: float, second: Darkness, v: float, offset: float) -> Darkness:
    result = np.empty(first.shape, np.float32)
    a, b, flat = first.ravel(), second.ravel(), result.ravel()
    for i in range(a.size):
        flat[i] = np.float32(u) * a[i] + np.float32(v) * b[i] + np.float32(offset)
    return result


@compiled
def glance(seen: Darkness, inner: Region, taps: Taps) -> Darkness:
    """A region alone, blurred by `taps`, as a vector of zero mean and unit length."""
    left, top, right, bottom = inner
    flat, cut = seen.ravel(), np.empty((bottom - top, right - left), np.float32)
    for y in range(bottom - top):
        copy(flat, (top + y) * seen.shape[1] + left, cut, y * (right - left), right - left)
    cut = filtered(cut, taps, taps, _whole(cut))
    cut = _mixed(cut, 1.0, cut, 0.0, -_covariance(cut, cut)[1])
    return _mixed(cut, 1 / max(math.sqrt(_product(cut, cut)), 1e-6), cut, 0.0, 0.0).ravel()


@compiled
def fitted(
    ink: Darkness, neighbours: Darkness, seen: Darkness, level: int, blurs: Taps, sizes: Places
) -> tuple[int, float, Darkness, Darkness]:
    """The level of blur and the gain that best explain what is seen, the model and the residue.

    Each row of `blurs` holds a level's taps. The search climbs from `level`.
    """
    taps, whole = blurs[level, : sizes[level]], _whole(ink)
    model = filtered(ink, taps, taps, whole)
    energy, model_mean = _covariance(model, model)
    energy = max(energy, 1e-9)
    if neighbours.size:  # rules and other words need not fade with this piece
        near = filtered(neighbours, taps, taps, whole)
        shared = _covariance(near, model)[0]
        apart = _covariance(near, seen)[0] - shared * _covariance(model, seen)[0] / energy
        strength = apart / max(_covariance(near, near)[0] - shared * shared / energy, 1e-9)
        seen = _mixed(seen, 1.0, near, -min(max(strength, 0.0), 2.5), 0.0)
    product, mean = _covariance(seen, model)
    start, step = level, 1
    while True:
        if 0 <= level + step < len(sizes):
            taps = blurs[level + step, : sizes[level + step]]
            other = filtered(ink, taps, taps, whole)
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


@compiled
def without_tone(patch: Darkness, taps: Taps, side: int, gain: float) -> Darkness:
    """The patch blurred by `taps`, less the mean of the square around each pixel, times `gain`."""
    soft, square = filtered(patch, taps, taps, _whole(patch)), flat_taps(side)
    return _mixed(soft, gain, filtered(soft, square, square, _whole(patch)), -gain, 0.0)


@compiled
def energy_without_tone(patch: Darkness, taps: Taps, side: int) -> float:
    """The product of the patch, blurred by `taps`, with its own `without_tone`."""
    soft, square = filtered(patch, taps, taps, _whole(patch)), flat_taps(side)
    return _product(soft, soft) - _product(soft, filtered(soft, square, square, _whole(patch)))


@compiled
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


@compiled
def stroke_lost(
    residue: Darkness, model: Darkness, own: Darkness, side: int, strokes: Places, least: Darkness
) -> float:
    """The largest share of the ink that has gone from a square around any of `strokes`."""
    gone, due = np.empty(own.shape, np.float32), np.empty(own.shape, np.float32)
    ink, rest, soft, a, b = own.ravel(), residue.ravel(), model.ravel(), gone.ravel(), due.ravel()
    for i in range(ink.size):
        a[i], b[i] = rest[i] * ink[i], soft[i] * ink[i]
    columns, square = own.shape[1], flat_taps(side)
    top = strokes[0] // columns
    rows = _whole(own)[0], top, columns, strokes[-1] // columns + 1
    missing = filtered(gone, square, square, rows).ravel()
    expected = filtered(due, square, square, rows).ravel()
    lost = -math.inf
    for i in range(len(strokes)):
        place = _index(strokes[i] - top * columns)
        lost = max(lost, -missing[place] / max(expected[place], least[i]))
    return lost


@compiled
def ink_added(residue: Darkness, across: int, down: int, region: Region) -> float:
    """The highest mean of the residue over a rectangle whose middle is in the region."""
    means = filtered(residue, flat_taps(across), flat_taps(down), region).ravel()
    most = means[0]
    for i in range(means.size):
        most = max(most, means[i])
    return np.float64(most)


@compiled
def line_on_paper(
    residue: Darkness, model: Darkness, across: int, down: int, region: Region, least: float
) -> float:
    """As `ink_added`, over the paper between the model's strokes, or a share `least` of it."""
    paper, marked = np.empty(model.shape, np.float32), np.empty(model.shape, np.float32)
    rest, soft, a, b = residue.ravel(), model.ravel(), paper.ravel(), marked.ravel()
    for i in range(soft.size):
        a[i] = max(np.float32(1) - np.float32(1.5) * soft[i], np.float32(0))
        b[i] = rest[i] * a[i]
    along, through = flat_taps(across), flat_taps(down)
    bare = filtered(paper, along, through, region).ravel()
    added = filtered(marked, along, through, region).ravel()
    most = -math.inf
    for i in range(bare.size):
        most = max(most, added[i] / max(bare[i], np.float32(least)))
    return most


@compiled
def rival_load(pull: float, energy: float, most_lean: float, margin: float) -> float:
    """How near a rival comes to winning. `energy` is its squared distance from the claimed value.

    The pixels may lean `most_lean` of the way toward it, and must stay `margin` away from it.
    """
    lean = pull / energy
    return max(lean / most_lean, margin / max((1 - lean) * math.sqrt(energy), 1e-6))


@compiled
def glyph_loads(
    residue: Darkness,
    glyphs: Places,
    templates: Darkness,
    rivals: Places,
    distances: Darkness,
    margins: Darkness,
    most_lean: float,
    noise: float,
) -> tuple[float, float]:
    """The highest `rival_load` of any glyph under each of two checks.

    A row of `glyphs` holds a glyph's template and the corner of its window (x, y). For each
    template, `rivals` lists others: their template, their shift along the line and their check,
    until a template of -1. `distances` and `margins` belong to that list.
    """
    height, width = templates.shape[1:]
    flat, size = residue.ravel(), height * width
    window = np.zeros(size + 2 * width, np.float32)  # a spare row at each end, for shifts
    first = second = 0.0
    for glyph in range(len(glyphs)):
        own, corner = glyphs[glyph, 0], glyphs[glyph, 2] * residue.shape[1] + glyphs[glyph, 1]
        for y in range(height):
            copy(flat, corner + y * residue.shape[1], window, (y + 1) * width, width)
        own_pull = _product(templates[own], window[width:])
        for n in range(rivals.shape[1]):
            if rivals[own, n, 0] < 0:
                break
            pull = _product(templates[rivals[own, n, 0]], window[width + rivals[own, n, 1] :])
            energy, margin = np.float64(distances[own, n]), margins[own, n] * noise
            load = rival_load(pull - own_pull, energy, most_lean, margin)
            if rivals[own, n, 2]:
                second = max(second, load)
            else:
                first = max(first, load)
    return first, second
