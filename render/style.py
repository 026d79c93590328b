"""The typefaces of a page, and the style of a piece of text."""

import random
from dataclasses import dataclass, replace

from tashif.documents.model import Document
from tashif.documents.seeds import derive_seed
from tashif.fonts.families import FAMILIES, Family, Genre, Script, families_for
from tashif.fonts.library import register_font
from tashif.render.look import Asset, Look
from tashif.render.page import Face
from tashif.render.tokens import Kind

Colour = tuple[int, int, int]

BLACK: Colour = (22, 22, 24)
_PENS: tuple[Colour, ...] = ((18, 42, 140), (24, 34, 104), (12, 52, 150), (26, 26, 34))


@dataclass(frozen=True, slots=True)
class Typefaces:
    latin: Family
    arabic: Family
    chinese: Family
    pen: Colour = _PENS[0]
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


def choose_typefaces(document: Document, look: Look, genre: Genre | None = None) -> Typefaces:
    """The user's fonts where given, otherwise families of one genre chosen by the seed."""
    rng = random.Random(derive_seed(document.seed, "typefaces"))
    seeded: Genre = "serif" if rng.random() < 0.35 else "sans"

    def stocked(script: Script, wanted: Genre) -> list[Family]:
        built_in = {family.name: family for family in families_for(script, wanted)}
        return [built_in[name] for name in look.stock.families or built_in if name in built_in]

    def choose(script: Script, given: Asset | None) -> Family:
        options = stocked(script, genre or seeded) or stocked(script, "sans")
        chosen = options[int(rng.random() * len(options))]
        return register_font(given.name, given.data, script) if given else chosen

    latin, arabic = choose("latin", look.latin_font), choose("arabic", look.arabic_font)
    region: Script = "chi_tra" if "chi_tra" in document.languages else "chi_sim"
    return Typefaces(latin, arabic, choose(region, look.cjk_font), rng.choice(_PENS))
