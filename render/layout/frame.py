"""A frame: a block that is measured and arranged, but has no place on a page yet."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tashif.documents.format import Direction
from tashif.render.canvas import Canvas
from tashif.render.page import Box

Paint = Callable[[Canvas, Box], object]


@dataclass(frozen=True, slots=True)
class Frame:
    width: int = 0
    height: int = 0
    inner: "tuple[Placed, ...]" = ()
    paint: Paint | None = None  # under the frames inside it
    baseline: int | None = None  # of its first line of text

    def draw(self, canvas: Canvas, left: int, top: int) -> None:
        if self.paint:
            self.paint(canvas, Box(left, top, left + self.width, top + self.height))
        for x, y, frame in self.inner:
            frame.draw(canvas, left + x, top + y)


Placed = tuple[int, int, Frame]  # from the top left corner of the frame around it


def holding(
    placed: Iterable[Placed], width: int, height: int, direction: Direction = "ltr"
) -> Frame:
    """A frame around others, whose places count from the side where reading starts."""
    inner = tuple(
        (x if direction == "ltr" else width - x - frame.width, y, frame) for x, y, frame in placed
    )
    baselines = (y + frame.baseline for _, y, frame in inner if frame.baseline is not None)
    return Frame(width, height, inner, baseline=next(baselines, None))


def offset(place: str | None, spare: int) -> int:
    """How far in something stands that has `spare` pixels of room."""
    return {"center": spare // 2, "middle": spare // 2, "end": spare, "bottom": spare}.get(
        place or "", 0
    )
