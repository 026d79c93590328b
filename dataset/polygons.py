"""Small geometry on the polygons of annotations."""

from collections.abc import Iterable

from tashif.search.results import LocatedWord, Polygon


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


def joined(words: list[LocatedWord]) -> LocatedWord:
    """The words as one line."""
    return LocatedWord(" ".join(w.text for w in words), around(w.polygon for w in words))
