"""Small geometry on the polygons of annotations."""

import math
from collections.abc import Iterable
from statistics import fmean

import numpy as np

from tashif.dataset.schema import Annotation
from tashif.documents.images import MAX_SIDE, Size
from tashif.search.results import LocatedWord, Polygon


def polygon_faults(annotation: Annotation, size: Size = (MAX_SIDE, MAX_SIDE)) -> list[str]:
    """Where a polygon cannot be the outline of text on an image of this size."""
    reach = max(size)  # a box may hang over the edge, but not by a whole page
    longest = 3 * sum(size)
    faults = []
    for key in ("fields", "words", "lines"):
        for number, located in enumerate(getattr(annotation, key)):
            points = located.polygon
            if len(points) < 4:
                faults.append(f"{key}.{number}.polygon: it has fewer than four points")
            elif not (
                -reach <= points[0][0] <= 2 * reach
                and -reach <= points[0][1] <= 2 * reach
                and sum(map(math.dist, points, (*points[1:], points[0]))) <= longest
            ):
                faults.append(f"{key}.{number}.polygon: it does not lie on the image")
    return faults


def bounds(polygon: Polygon) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    xs, ys = zip(*polygon, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def rectangle(x1: float, y1: float, x2: float, y2: float) -> Polygon:
    """Clockwise from the top left, given any two opposite corners."""
    left, top, right, bottom = bounds(((float(x1), float(y1)), (float(x2), float(y2))))
    return (left, top), (right, top), (right, bottom), (left, bottom)


def around(polygons: Iterable[Polygon]) -> Polygon:
    return rectangle(*bounds(tuple(point for polygon in polygons for point in polygon)))


def as_line(words: list[LocatedWord]) -> LocatedWord:
    """The words as one line."""
    return LocatedWord(" ".join(w.text for w in words), around(w.polygon for w in words))


def area(polygon: Polygon) -> float:
    edges = zip(polygon, (*polygon[1:], polygon[0]), strict=True)
    return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in edges)) / 2


def four_corners(polygon: Polygon) -> Polygon:
    """The ends of the top and bottom edges, moved apart until a bent line fits between them."""
    half = len(polygon) // 2
    if half == 2:
        return polygon
    points = np.asarray(polygon)
    along = points[half - 1] + points[half] - points[0] - points[-1]
    along = along / max(float(np.hypot(*along)), 1e-9)
    axes = np.array([along, [-along[1], along[0]]])
    corners = np.asarray(rectangle(*bounds(tuple(map(tuple, points @ axes.T))))) @ axes
    return tuple((float(x), float(y)) for x, y in corners)


def holds_middle_of(outer: Polygon, inner: Polygon) -> bool:
    x, y = (fmean(values) for values in zip(*inner, strict=True))
    edges = zip(outer, (*outer[1:], outer[0]), strict=True)
    crossings = sum(
        (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
        for (x1, y1), (x2, y2) in edges
    )
    return crossings % 2 == 1
