"""The geometry and colours of the report's charts."""

from collections.abc import Mapping
from dataclasses import dataclass

from tashif.evaluate.results import Group, Result

WIDTH, HEIGHT = 520, 280
LEFT, RIGHT, TOP, BOTTOM = 48, 508, 12, 240


@dataclass(frozen=True, slots=True)
class Measure:
    """A metric as an accuracy, so that up is always better."""

    metric: str
    name: str
    colour: str

    def of(self, group: Group) -> float | None:
        rate: float | None = getattr(group, self.metric)
        return None if rate is None else self._accuracy(rate)

    def interval(self, group: Group) -> list[float]:
        return sorted(map(self._accuracy, group.intervals.get(self.metric, ())))

    def _accuracy(self, rate: float) -> float:
        return max(0.0, 1 - rate) if self.metric == "capped_cer" else rate


# Okabe and Ito's colours, which stay apart under colour blindness.
_MEASURES = (
    Measure("capped_cer", "characters right", "#0072b2"),
    Measure("field_accuracy", "fields right", "#009e73"),
    Measure("document_accuracy", "documents right", "#d55e00"),
)


@dataclass(frozen=True, slots=True)
class Point:
    rung: str
    accuracy: float
    interval: list[float]
    x: float


def measures(result: Result) -> list[Measure]:
    return [measure for measure in _MEASURES if measure.of(result.overall) is not None]


def y_of(accuracy: float) -> float:
    return round(BOTTOM - accuracy * (BOTTOM - TOP), 1)


def rung_places(by_rung: Mapping[str, Group]) -> dict[str, float]:
    step = (RIGHT - LEFT) / max(1, len(by_rung))
    return {rung: round(LEFT + step * (place + 0.5), 1) for place, rung in enumerate(by_rung)}


def rung_lines(result: Result) -> dict[Measure, list[Point]]:
    """Each measure is set a little aside, so that the intervals do not cover one another."""
    shown, places = measures(result), rung_places(result.by_rung)
    return {
        measure: [
            Point(
                rung, accuracy, measure.interval(group), places[rung] + 8 * n - 4 * (len(shown) - 1)
            )
            for rung, group in result.by_rung.items()
            if (accuracy := measure.of(group)) is not None
        ]
        for n, measure in enumerate(shown)
    }


def heat_rows(result: Result) -> list[tuple[str, dict[str, Group]]]:
    """The undamaged pages first."""
    return sorted(result.by_family_and_rung.items(), key=lambda row: row[0] != "clean")


def heat(accuracy: float) -> str:
    """White for no error, deepening to red. The root keeps small errors visible."""
    return f"hsl(14 85% {100 - 42 * (1 - accuracy) ** 0.5:.0f}%)"
