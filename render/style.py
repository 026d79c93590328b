"""The typefaces of a page, and the style of a piece of text."""

from dataclasses import dataclass, replace

from tashif.fonts.families import FAMILIES, Family
from tashif.render.page import Face
from tashif.render.tokens import Kind

Colour = tuple[int, int, int]

BLACK: Colour = (22, 22, 24)


@dataclass(frozen=True, slots=True)
class Typefaces:
    latin: Family
    arabic: Family
    chinese: Family
    pen: Colour = (18, 42, 140)
    latin_hand: Family = FAMILIES["PatrickHand"]
    arabic_hand: Family = FAMILIES["PlaypenSansArabic"]


@dataclass(frozen=True, slots=True)
class Style:
    typefaces: Typefaces
    size: int = 28  # pixels to the em, before each family's own scale
    bold: bool = False
    colour: Colour = BLACK
    handwritten: bool = False  # in the pen's colour, with uneven ink
    italic: bool = False  # where the family has an italic
    leading: float = 1.5  # from baseline to baseline, in ems; lines part further if ink needs it
    sturdy_dots: bool = False  # Arabic letters turn bold where their regular dots would be tiny
    even_lines: bool = (
        False  # a printed Arabic line has room for any letter, as a table's rows need
    )

    def face(self, kind: Kind) -> Face:
        faces = self.typefaces
        if kind == "chinese":
            family = faces.chinese
        elif kind in ("arabic", "indic"):
            family = faces.arabic_hand if self.handwritten else faces.arabic
        else:
            family = faces.latin_hand if self.handwritten else faces.latin
        frail = self.sturdy_dots and kind == "arabic" and self.size < family.small_dots_below
        font = family.font("Bold" if self.bold or frail else "Italic" if self.italic else "Regular")
        return Face(font, round(self.size * family.scale))

    def by_hand(self) -> "Style":
        return replace(self, handwritten=True, bold=False, italic=False)
