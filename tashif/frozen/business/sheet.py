"""A sheet of paper in a layout. Its methods count from the side where reading starts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tashif.frozen.business.design import Design
from tashif.frozen.model import Field
from tashif.render.canvas import Canvas
from tashif.render.page import Box
from tashif.render.paragraph import Align, TextBlock, set_text
from tashif.render.style import Colour, Style
from tashif.templates.toml_format import Layout


@dataclass(frozen=True, slots=True)
class Sheet:
    canvas: Canvas
    design: Design
    layout: Layout
    seed: int

    @property
    def width(self) -> int:
        """Between the margins."""
        return self.layout.width - 2 * self.layout.margin

    @property
    def style(self) -> Style:
        return self.design.style

    def strong(self, size: int | None = None) -> Style:
        size = size or self.style.size
        return replace(self.style, size=size, bold=True, colour=self.layout.accent)

    def tint(self, strength: float) -> Colour:
        """The accent, thinned with the paper's colour."""
        red, green, blue = (
            round(paper + (accent - paper) * strength)
            for paper, accent in zip(self.layout.paper, self.layout.accent, strict=True)
        )
        return red, green, blue

    def box(self, start: int, top: int, width: int, height: int) -> Box:
        left = start if self.design.direction == "ltr" else self.width - start - width
        return Box(left, top, left + width, top + height).moved(self.layout.margin, 0)

    def set(
        self, fields: Field | Sequence[Field], style: Style, width: int, align: Align = "start"
    ) -> TextBlock:
        return set_text(fields, style, width, align=align, direction=self.design.direction)

    def put(self, block: TextBlock, start: int, top: int) -> int:
        """Returns the bottom of the block."""
        return self.canvas.place(block, self.box(start, top, block.width, 0).left, top).bottom

    def put_row(self, blocks: Sequence[tuple[TextBlock, int]], top: int, padding: int) -> int:
        """Blocks at their starts, on one baseline. Returns the bottom of the row."""
        baseline, bottom = self.measure_row([block for block, _ in blocks], top, padding)
        for block, start in blocks:
            self.put(block, start, baseline - block.baselines[0])
        return bottom

    def measure_row(self, blocks: Sequence[TextBlock], top: int, padding: int) -> tuple[int, int]:
        """Baseline and bottom. Tall letters use up the padding before they move anything."""
        size, clear = self.style.size, 5
        above = max([round(size * 1.05) + padding, *(b.baselines[0] + clear for b in blocks)])
        below = max(
            [round(size * 0.5) + padding, *(b.height - b.baselines[0] + clear for b in blocks)]
        )
        return top + above, top + above + below

    def rule(self, start: int, top: int, width: int, colour: Colour, weight: int = 2) -> None:
        self.canvas.fill(self.box(start, top, width, weight), colour)

    def dotted(self, start: int, top: int, width: int) -> None:
        self.canvas.dotted(self.box(start, top, width, 2), self.tint(0.7))
