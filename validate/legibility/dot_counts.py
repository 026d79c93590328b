"""Tells one Arabic dot from two. Blurred, they differ in width more than in darkness."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.ocr.cleaning import Darkness
from tashif.render.page import Face
from tashif.render.shaping import draw_word
from tashif.validate.legibility.dot_filter import DotFilter


@dataclass(frozen=True, slots=True, eq=False)
class DotGroups:
    """A word's single dots and pairs. The rival of each is the other kind, in the same place."""

    x: Darkness  # a row for each group: where a pair's left dot, a lone dot and the right dot sit
    y: Darkness
    signs: Darkness  # 1 for a lone dot, -1 for a pair
    pitch: float  # between the dots of a pair

    def leans(self, response: Darkness, dot: DotFilter) -> tuple[float, float]:
        """The furthest that a group leans toward its rival, and their distance in dots."""
        left, middle, right = cv2.remap(response, self.x, self.y, cv2.INTER_LINEAR).T
        energy = 3 + 2 * dot.at(self.pitch) - 4 * dot.at(self.pitch / 2)
        return float((self.signs * (left + right - middle)).max()) / energy, energy**0.5


def dot_groups(own: Darkness, face: Face, dot_area: float) -> DotGroups | None:
    pitch = _pitch(face, dot_area)
    groups = np.array(list(_groups(own, dot_area, pitch)), np.float32)
    if not len(groups):
        return None
    across = np.array([-pitch / 2, 0, pitch / 2], np.float32)
    return DotGroups(groups[:, :1] + across, groups[:, 1:2] + 0 * across, groups[:, 2], pitch)


def _blobs(ink: NDArray[np.bool_]) -> list[tuple[int, int, int, float, float]]:
    """Width, height, area and centre of each."""
    _, _, stats, centres = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    blobs = zip(stats[1:].tolist(), centres[1:].tolist(), strict=True)
    return [(width, height, area, x, y) for (_, _, width, height, area), (x, y) in blobs]


@functools.lru_cache(maxsize=256)
def _pitch(face: Face, dot_area: float) -> float:
    dots = sorted(_blobs(draw_word("ت", face).ink > 127), key=lambda blob: blob[2])[:-1]
    if len(dots) == 2:
        return abs(float(dots[0][3] - dots[1][3]))
    return max(float(dots[0][0]) / 2 if dots else 0, dot_area**0.5)


def _groups(own: Darkness, dot_area: float, pitch: float) -> Iterator[tuple[float, float, int]]:
    side = dot_area**0.5
    lone = []
    for width, height, area, x, y in _blobs(own > 0.5 * min(1.0, float(own.max()))):
        if height > 1.9 * side or not 0.5 * dot_area <= area <= 3 * dot_area:
            continue
        if width < 0.6 * pitch + side and area < 1.6 * dot_area:
            lone.append((x, y))
        elif width <= pitch + 1.9 * side:
            yield x, y, -1
    lone.sort()
    while lone:
        x, y = lone.pop()
        mates = [
            (u, v) for u, v in lone if 0.6 < (x - u) / pitch < 1.35 and abs(y - v) < 0.5 * side
        ]
        if mates:
            lone.remove(mates[-1])
            yield (x + mates[-1][0]) / 2, (y + mates[-1][1]) / 2, -1
        else:
            yield x, y, 1
