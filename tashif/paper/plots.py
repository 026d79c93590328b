"""The geometry of the report's plots. The template turns it into SVG."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tashif.paper.figures import Figures
from tashif.paper.tables import published, value_at

LEFT, RIGHT, TOP, BOTTOM = 48, 468, 12, 262
_MOST_TICKS = 8

Point = tuple[float, float]


class Series(NamedTuple):
    name: str
    points: list[Point]
    colour: int
    style: str = "line"  # line, dots, or rings for the paper's


@dataclass(frozen=True, slots=True)
class Plot:
    x_label: str
    y_label: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    series: list[Series]  # in pixels


def _percent_ticks(values: Iterable[float]) -> list[tuple[float, str]]:
    top = max(0.01, max(values, default=0))
    step = next((s for s in (1, 2, 5, 10, 20) if 100 * top / s <= _MOST_TICKS), 50)
    return [(n * step / 100, f"{n * step}%") for n in range(math.ceil(100 * top / step) + 1)]


def _count_ticks(last: int) -> list[tuple[float, str]]:
    step = math.ceil(last / (2 * _MOST_TICKS))
    return [(n, str(n)) for n in range(0, last + step, step)]


def _plot(
    x_label: str, y_label: str, x_ticks: list[tuple[float, str]], series: Sequence[Series]
) -> Plot:
    y_ticks = _percent_ticks(y for each in series for _, y in each.points)

    def across(x: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * x / x_ticks[-1][0], 1)

    def up(y: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * y / y_ticks[-1][0], 1)

    return Plot(
        x_label,
        y_label,
        [(across(x), label) for x, label in x_ticks],
        [(up(y), label) for y, label in y_ticks],
        [s._replace(points=[(across(x), up(y)) for x, y in s.points]) for s in series if s.points],
    )


def _ours_and_paper(
    figures: Figures, name: str, colour: int, series: str, key: str | None = None
) -> list[Series]:
    def points(source: Figures) -> list[Point]:
        values = (value_at(source, series, at, key) for at in range(len(figures[series])))
        return [(x, y) for x, y in enumerate(values, 1) if y is not None]

    return [
        Series(name, points(figures), colour),
        Series("paper", points(published()), colour, "rings"),
    ]


def plots(figures: Figures) -> dict[str, Plot]:
    documents = figures["by_document"]
    cer_ticks = _percent_ticks(d[key] for d in documents for key in ("evolved_cer", "random_cer"))
    pairs = [
        Series(
            kind,
            [(d["random_cer"], d["evolved_cer"]) for d in documents if d["template"] == kind],
            colour,
            "dots",
        )
        for colour, kind in enumerate(figures["by_template"])
    ]
    top = cer_ticks[-1][0]
    return {
        "generations": _plot(
            "generation",
            "mean CER",
            _count_ticks(len(figures["by_generation"])),
            _ours_and_paper(figures, "hardest variant", 0, "by_generation", "hardest_cer")
            + _ours_and_paper(figures, "whole archive", 1, "by_generation", "archive_cer"),
        ),
        "levels": _plot(
            "random operators applied",
            "recoverable",
            _count_ticks(len(figures["random_recoverable"])),
            _ours_and_paper(figures, "random variants", 0, "random_recoverable"),
        ),
        "documents": _plot(
            "hardest random CER",
            "hardest evolved CER",
            cer_ticks,
            [*pairs, Series("equal", [(0, 0), (top, top)], 3)],
        ),
    }
