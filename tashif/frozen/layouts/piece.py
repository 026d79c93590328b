"""Text and shapes that have been arranged and measured, but not yet given a place on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tashif.render.canvas import Canvas
from tashif.render.page import Box
from tashif.render.paragraph import TextBlock
from tashif.render.style import Colour

Shape = tuple[Box, Colour]


@dataclass(frozen=True, slots=True)
class Piece:
    """Positions count from its top left corner."""

    height: int = 0
    blocks: tuple[tuple[TextBlock, int, int], ...] = ()
    shapes: tuple[Shape, ...] = ()

    def moved(self, x: int, y: int) -> "Piece":
        return Piece(
            self.height + y,
            tuple((block, left + x, top + y) for block, left, top in self.blocks),
            tuple((box.moved(x, y), colour) for box, colour in self.shapes),
        )

    def padded(self, above: int, below: int) -> "Piece":
        return overlay([self.moved(0, above), Piece(above + self.height + below)])

    def over(self, *shapes: Shape) -> "Piece":
        return Piece(self.height, self.blocks, (*shapes, *self.shapes))

    def draw(self, canvas: Canvas) -> None:
        for box, colour in self.shapes:
            canvas.fill(box, colour)
        for block, left, top in self.blocks:
            canvas.place(block, left, top)


def text(block: TextBlock, left: int = 0) -> Piece:
    return Piece(block.height, ((block, left, 0),)) if block.words else Piece()


def rule(width: int, colour: Colour, weight: int = 2, room: int = 10) -> Piece:
    return Piece(weight + 2 * room, shapes=((Box(0, room, width, room + weight), colour),))


def frame(box: Box, colour: Colour, weight: int = 2) -> tuple[Shape, ...]:
    """Its right and bottom sides lie just outside the box, so that neighbours share a side."""
    left, top, right, bottom = box
    sides = (
        Box(left, top, right + weight, top + weight),
        Box(left, bottom, right + weight, bottom + weight),
        Box(left, top, left + weight, bottom),
        Box(right, top, right + weight, bottom),
    )
    return tuple((side, colour) for side in sides)


def overlay(pieces: Sequence[Piece]) -> Piece:
    return Piece(
        max((piece.height for piece in pieces), default=0),
        tuple(block for piece in pieces for block in piece.blocks),
        tuple(shape for piece in pieces for shape in piece.shapes),
    )


def stack(pieces: Iterable[Piece], gap: int = 0) -> Piece:
    """One below another. Those of no height take no gap."""
    placed: list[Piece] = []
    for piece in pieces:
        if piece.height:
            placed.append(piece.moved(0, placed[-1].height + gap if placed else 0))
    return overlay(placed)


def abreast(blocks: Iterable[tuple[TextBlock, int]]) -> Piece:
    """Blocks at the given left edges, with their first lines on one baseline."""
    shown = [(block, left) for block, left in blocks if block.words]
    baseline = max((block.baselines[0] for block, _ in shown), default=0)
    return overlay([text(b, left).moved(0, baseline - b.baselines[0]) for b, left in shown])
