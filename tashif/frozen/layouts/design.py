"""What a seed decides about any page: typefaces, sizes, colour and the shape of paragraphs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random

from tashif.documents.seeds import derive_seed
from tashif.fonts.families import Genre
from tashif.frozen.layouts.piece import Piece
from tashif.frozen.look import Look
from tashif.frozen.model import Direction, Document, Field, Line
from tashif.frozen.typefaces import choose_typefaces
from tashif.render.canvas import Canvas
from tashif.render.page import Page
from tashif.render.paragraph import Align, TextBlock, set_text
from tashif.render.style import BLACK, Colour, Style, Typefaces

GREY: Colour = (120, 120, 124)

_ACCENTS: tuple[Colour, ...] = (
    BLACK,
    BLACK,
    (24, 52, 104),
    (112, 28, 34),
    (20, 80, 62),
    (58, 58, 66),
)
_SMALLEST_LATIN, _SMALLEST_OTHER = 22, 24
_TRIMMED = ("notice", "table", "receipt")
_ABOVE_FOOT = 30


@dataclass(frozen=True, slots=True)
class Design:
    body: Style
    heavy: Typefaces  # for bold text
    accent: Colour
    direction: Direction
    is_latin: bool  # the page has no other script
    align: Align  # of paragraphs
    indent: int  # of their first lines
    centred: bool  # titles and letterheads
    ruled: bool  # lines under heads

    @property
    def tint(self) -> Colour:
        """A pale shade of the accent, for behind text."""
        red, green, blue = (255 - (255 - channel) // 9 for channel in self.accent)
        return red, green, blue

    def style(self, scale: float = 1, bold: bool = False, accented: bool = False) -> Style:
        smallest = _SMALLEST_LATIN if self.is_latin else _SMALLEST_OTHER
        return replace(
            self.body,
            typefaces=self.heavy if bold else self.body.typefaces,
            size=max(smallest, round(self.body.size * scale)),
            bold=bold,
            colour=self.accent if accented else BLACK,
            leading=min(self.body.leading, 1.35) if scale > 1.1 else self.body.leading,
        )

    def set(
        self,
        fields: Field | Sequence[Field],
        style: Style | None = None,
        width: int | None = None,
        align: Align = "start",
        indent: int = 0,
    ) -> TextBlock:
        side = self.direction
        return set_text(
            fields, style or self.body, width, align=align, direction=side, base=side, indent=indent
        )

    def left_of(self, start: int, span: int, width: int) -> int:
        """The left edge of something `span` wide that stands `start` in from the reading side."""
        return start if self.direction == "ltr" else width - start - span


def choose_design(
    document: Document, look: Look, sizes: Sequence[int], genre: Genre | None = None
) -> tuple[Design, Random]:
    """The design, and a generator for the layout's own choices. Neither depends on the text."""
    rng = Random(derive_seed(document.seed, "layout"))
    is_latin = document.languages == ("eng",)
    is_chinese = document.languages[0].startswith("chi")
    size = rng.choice(sizes) + (0 if is_latin else 2)
    leading = rng.choice((1.35, 1.45, 1.55)) + (0 if is_latin else 0.2)
    indent = 2 * size if is_chinese else size + 8
    typefaces = choose_typefaces(document, look, genre)
    design = Design(
        body=Style(typefaces, size, leading=leading),
        # Chinese sets its headings in a sans face, whatever the text is in.
        heavy=choose_typefaces(document, look, "sans") if is_chinese else typefaces,
        accent=rng.choice(_ACCENTS),
        direction=document.direction,
        is_latin=is_latin,
        align="justify" if rng.random() < 0.55 or is_chinese else "start",
        indent=indent if rng.random() < (0.8 if is_chinese else 0.35) else 0,
        centred=rng.random() < 0.5,
        ruled=rng.random() < 0.65,
    )
    return design, rng


def blocks_of(lines: Sequence[Line]) -> Iterator[tuple[str, list[Line]]]:
    """Neighbouring lines of one kind."""
    return ((kind, list(group)) for kind, group in groupby(lines, key=lambda line: line.kind))


def sheet_height(document: Document, width: int) -> int:
    """The least height of a page: that of A4 paper, but for slips and cuttings."""
    # The search pays for every pixel, so its pages are trimmed to their text.
    is_trimmed = document.kind in _TRIMMED or document.category == "low_quality_scans"
    return 0 if is_trimmed else round(width * 2**0.5)


def finish(
    document: Document,
    content: Piece,
    width: int,
    margin: int,
    truth: str,
    layout: str,
    foot: Piece | None = None,
) -> Page:
    """A page with `content`, which is `width` wide, inside a margin, and `foot` at its end."""
    page_width, foot_height = width + 2 * margin, foot.height + _ABOVE_FOOT if foot else 0
    height = max(content.height + foot_height + 2 * margin, sheet_height(document, page_width))
    canvas = Canvas(page_width, height, seed=document.seed, bottom_margin=0)
    if foot:
        foot.moved(margin, height - margin - foot.height).draw(canvas)
    content.moved(margin, margin).draw(canvas)
    return canvas.page(truth, layout, document.fields)
