"""Companies' emblems. Each is a few filled shapes, whose points lie within a circle of radius 1."""

import cmath
import math
from collections.abc import Iterator
from random import Random

from tashif.render.art.brush import Brush
from tashif.render.canvas import Canvas
from tashif.render.page import Box

Shape = tuple[list[complex], float]  # an outline, with y downwards, and its strength of ink
_FULL, _HALF, _BLANK = 1.0, 0.55, 0.0


def emblem(canvas: Canvas, box: Box, brush: Brush) -> None:
    radius = min(box.width, box.height) / 2 - 2
    centre = complex(box.left + box.width / 2, box.top + box.height / 2)
    canvas.kept_clear.append(box)
    rng = brush.rng
    shapes = list(rng.choice(_MOTIFS)(rng))
    if rng.random() < 0.45:
        ground, is_solid = _ground(rng), rng.random() < 0.6
        inner = [
            ([0.62 * point for point in outline], _FULL - ink if is_solid else ink)
            for outline, ink in shapes
        ]
        hollow = [] if is_solid else [([0.9 * point for point in ground], _BLANK)]
        shapes = [(ground, _FULL), *hollow, *inner]
    for outline, ink in shapes:
        points = [centre + radius * point for point in outline]
        canvas.polygon([(point.real, point.imag) for point in points], brush.tint(ink))


def _at(radius: float, turns: float) -> complex:
    """Clockwise from the top."""
    return cmath.rect(radius, 2 * math.pi * (turns - 0.25))


def _regular(sides: int, radius: float = 1, centre: complex = 0) -> list[complex]:
    return [centre + _at(radius, n / sides) for n in range(sides)]


def _leaf(start: complex, end: complex, lower: float, upper: float) -> list[complex]:
    """Between two arcs, each of which bows out by its share of the length."""
    steps = [n / 16 for n in range(17)]
    sides = ((steps, upper), (steps[::-1], lower))
    return [
        start + (end - start) * complex(step, -bow * math.sin(math.pi * step))
        for side, bow in sides
        for step in side
    ]


def _ground(rng: Random) -> list[complex]:
    shield = [-0.85 - 0.85j, -1j, 0.85 - 0.85j, 0.85 + 0.2j, 0.5 + 0.7j, 1j, -0.5 + 0.7j]
    square = [point / (point.real**6 + point.imag**6) ** (1 / 6) for point in _regular(64)]
    return rng.choice((_regular(64), _regular(6), [*shield, -0.85 + 0.2j], square))


def _stars(rng: Random) -> Iterator[Shape]:
    corners, waist = rng.choice((8, 16, 16, 20, 24)), rng.uniform(0.5, 0.8)
    for radius, ink in ((1, _FULL), (0.7, _BLANK), (0.48, _HALF)):
        yield [_at(radius * (waist if n % 2 else 1), n / corners) for n in range(corners)], ink


def _flower(rng: Random) -> Iterator[Shape]:
    count, twist = rng.choice((4, 6, 8, 10)), rng.choice((0, 0.08, 0.16))
    for n in range(count):
        petal = _leaf(_at(0.14, n / count), _at(1, n / count + twist), -1 / count, 1.2 / count)
        yield petal, _HALF if n % 2 else _FULL


def _palm(rng: Random) -> Iterator[Shape]:
    yield [-0.05 - 0.2j, 0.05 - 0.2j, 0.13 + 0.9j, -0.13 + 0.9j], _HALF
    fronds = rng.choice((3, 4))
    for side in (1, -1):
        for n in range(fronds):
            frond = _leaf(-0.15j, _at(0.85, 0.05 + 0.27 * n / (fronds - 1)) - 0.15j, 0.04, 0.24)
            yield [complex(side * point.real, point.imag) for point in frond], _FULL


def _sails(rng: Random) -> Iterator[Shape]:
    yield _leaf(-0.75 + 0.4j, rng.uniform(0.1, 0.5) - 0.92j, -0.03, 0.2), _HALF
    yield [-0.4 + 0.4j, 0.45 - 0.75j, 0.55 + 0.4j], _FULL
    yield _leaf(-0.85 + 0.52j, 0.85 + 0.52j, -0.2, 0), _FULL


def _waves(rng: Random) -> Iterator[Shape]:
    yield _regular(48, 0.42, complex(rng.uniform(-0.3, 0.3), -0.5)), _HALF
    for y in (0.05, 0.38, 0.7):
        crest = [complex(n / 18, y + 0.11 * math.sin(n / 4)) for n in range(-16, 17)]
        yield [*crest, *(point + 0.2j for point in reversed(crest))], _FULL


def _towers(rng: Random) -> Iterator[Shape]:
    slope = rng.choice((0, 0.25))
    for n, top in enumerate(rng.choice(((0, -0.45, -0.9), (-0.3, -0.95, -0.1)))):
        left, right = 0.56 * n - 0.78, 0.56 * n - 0.34
        roof = [complex(left, top + slope), complex(right, top)]
        yield [*roof, right + 0.65j, left + 0.65j], _HALF if n == 1 else _FULL
    yield _leaf(-1 + 0.92j, 1 + 0.92j, 0.02, 0.1), _FULL


def _cube(rng: Random) -> Iterator[Shape]:
    gap = rng.uniform(0.05, 0.12)
    for n, ink in enumerate((_FULL, _HALF, 0.3)):
        face = [0, *(_at(0.88, (2 * n + k) / 6 + 1 / 6) for k in range(3))]
        yield [point + _at(gap, (n + 1) / 3) for point in face], ink


def _orbit(rng: Random) -> Iterator[Shape]:
    count, start = rng.choice((2, 3)), rng.random()
    for n in range(count):
        ends = (_at(0.8, start + n / count + turn) for turn in (0, 0.42))
        yield _leaf(next(ends), next(ends), 0.28, 0.5), _HALF if n == 1 else _FULL
    yield _regular(32, 0.3), _FULL


def _sprout(rng: Random) -> Iterator[Shape]:
    bow = rng.uniform(0.14, 0.22)
    yield _leaf(0.75j, -1j, -bow, bow), _FULL
    for side in (1, -1):
        yield _leaf(0.1 * side + 0.9j, 0.95 * side - 0.1j, -bow, bow), _HALF


_MOTIFS = (_stars, _flower, _palm, _sails, _waves, _towers, _cube, _orbit, _sprout)
