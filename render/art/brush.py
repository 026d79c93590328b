"""What a piece of art is drawn with."""

from dataclasses import dataclass
from random import Random

from tashif.documents.format import Direction
from tashif.render.style import Colour


@dataclass(frozen=True, slots=True)
class Brush:
    stroke: Colour
    fill: Colour
    pen: Colour
    radius: int
    direction: Direction
    content: str
    rng: Random

    def tint(self, strength: float) -> Colour:
        """The stroke's colour, thinned with the fill."""
        pairs = zip(self.fill, self.stroke, strict=True)
        red, green, blue = (round(fill + (stroke - fill) * strength) for fill, stroke in pairs)
        return red, green, blue
