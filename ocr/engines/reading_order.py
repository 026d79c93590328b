"""Putting a detector's boxes in reading order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

Corners = Sequence[Sequence[float]]  # four points, clockwise from the text's top left


@dataclass(frozen=True, slots=True)
class _Box:
    text: str
    left: float
    right: float
    middle: float
    height: float


def in_reading_order(
    found: Sequence[tuple[Corners, str]], *, right_to_left: bool = False
) -> list[str]:
    """Lines from the top down, after undoing the page's slant. Columns of prose go one by one."""
    if not found:
        return []
    slant = median(math.atan2(c[1][1] - c[0][1], c[1][0] - c[0][0]) for c in _widest(found))
    boxes = [_levelled(corners, text, slant, right_to_left) for corners, text in found]
    return [" ".join(box.text for box in line) for line in _by_columns(_lines(boxes))]


def _widest(found: Sequence[tuple[Corners, str]]) -> list[Corners]:
    """Short boxes come out level whatever the slant."""
    by_width = sorted((corners for corners, _ in found), key=lambda c: -math.dist(c[0], c[1]))
    return by_width[: max(1, len(by_width) // 4)]


def _levelled(corners: Corners, text: str, slant: float, mirrored: bool) -> _Box:
    cos, sin = math.cos(slant), math.sin(slant)
    xs = [(x * cos + y * sin) * (-1 if mirrored else 1) for x, y in corners]
    middle = sum(y * cos - x * sin for x, y in corners) / len(corners)
    return _Box(text, min(xs), max(xs), middle, math.dist(corners[0], corners[3]))


def _lines(boxes: Sequence[_Box]) -> list[list[_Box]]:
    lines: list[list[_Box]] = []
    for box in sorted(boxes, key=lambda box: box.middle):
        last = lines[-1][-1] if lines else None
        if last and box.middle - last.middle < min(box.height, last.height) / 2:
            lines[-1].append(box)
        else:
            lines.append([box])
    return [sorted(line, key=lambda box: box.left) for line in lines]


def _by_columns(lines: list[list[_Box]]) -> list[list[_Box]]:
    found = _gutter(lines)
    if found is None:
        return lines
    x, start, end = found
    boxes = [box for line in lines[start:end] for box in line]
    parts = (
        lines[:start],
        _lines([box for box in boxes if box.right <= x]),
        _lines([box for box in boxes if box.right > x]),
        lines[end:],
    )
    return [line for part in parts for line in _by_columns(part)]


def _gutter(lines: list[list[_Box]]) -> tuple[float, int, int] | None:
    """The place and the span of lines of a gap with prose on both sides. A table has none."""
    for x in sorted({box.left - 1 for line in lines for box in line if _is_prose(box)}):
        crossed = [i for i, line in enumerate(lines) if any(b.left < x < b.right for b in line)]
        for above, end in zip([-1, *crossed], [*crossed, len(lines)], strict=True):
            boxes = [box for line in lines[above + 1 : end] for box in line]
            sides = ([b for b in boxes if b.right <= x], [b for b in boxes if b.right > x])
            if all(sum(map(_is_prose, side)) >= max(4, 0.6 * len(side)) for side in sides):
                return x, above + 1, end
    return None


def _is_prose(box: _Box) -> bool:
    return box.right - box.left > 7 * box.height
