"""What a block inherits from those around it: its text's style, direction and rules."""

from dataclasses import dataclass
from random import Random

from tashif.documents.format import Align, Direction, Format, Paper, rgb
from tashif.documents.seeds import derive_seed
from tashif.fonts.families import FAMILIES, Family, Script
from tashif.fonts.library import register_font
from tashif.render.assets import Asset, asset_named
from tashif.render.shaping import UndrawableError
from tashif.render.style import BLACK, Colour, Style, Typefaces

SMALLEST_POINTS = 6
LARGEST_EM = 500  # pixels
_TIGHTEST_LEADING = 1.05


@dataclass(frozen=True, slots=True)
class Setting:
    paper: Paper
    assets: tuple[Asset, ...]
    seed: int
    em: float
    style: Style
    align: Align = "start"
    direction: Direction = "ltr"
    stroke: Colour = BLACK
    weight: int = 2

    @classmethod
    def of(
        cls, paper: Paper, assets: tuple[Asset, ...], seed: int, languages: tuple[str, ...] = ()
    ) -> "Setting":
        """`languages` say which Chinese a user's font is taken to write."""
        chinese = FAMILIES["NotoSansTC" if "chi_tra" in languages else "NotoSansSC"]
        faces = Typefaces(FAMILIES["LiberationSans"], FAMILIES["NotoSansArabic"], chinese)
        style = Style(faces, paper.em, leading=_leading(1.35, paper))
        return cls(paper, assets, seed, paper.em, style)

    def within(self, format: Format) -> "Setting":
        """The setting inside a block of this format."""
        style, faces, em = self.style, self.style.typefaces, self.em * format.size
        if em > LARGEST_EM:
            raise UndrawableError(f"Text may be {LARGEST_EM} pixels to the em. Lower its `size`.")
        if format.latin or format.arabic or format.chinese or format.pen:
            faces = Typefaces(
                self._family(format.latin, "latin") or faces.latin,
                self._family(format.arabic, "arabic") or faces.arabic,
                self._family(format.chinese, faces.chinese.script) or faces.chinese,
                rgb(format.pen) if format.pen else faces.pen,
            )
        style = Style(
            faces,
            max(round(em), round(SMALLEST_POINTS * self.paper.dpi / 72)),
            style.bold if format.bold is None else format.bold,
            rgb(format.colour) if format.colour else style.colour,
            style.handwritten if format.hand is None else format.hand,
            style.italic if format.italic is None else format.italic,
            _leading(format.leading, self.paper) if format.leading else style.leading,
            even_lines=style.even_lines,
        )
        return Setting(
            self.paper,
            self.assets,
            self.seed,
            em,
            style,
            format.align or self.align,
            format.direction or self.direction,
            rgb(format.stroke) if format.stroke else self.stroke,
            format.weight or self.weight,
        )

    def scaled(self, factor: float) -> "Setting":
        return self.within(Format(size=factor))

    def across(self, ems: float) -> int:
        return round(ems * self.em)

    def down(self, ems: float) -> int:
        """Space between lines, which a denser page has less of."""
        return round(ems * self.em / self.paper.density)

    def padding(self, pad: tuple[float, ...]) -> tuple[int, int]:
        """Above and below, then on either side."""
        return (self.down(pad[0]), self.across(pad[-1])) if pad else (0, 0)

    def random(self, *purpose: str | int) -> Random:
        return Random(derive_seed(self.seed, *purpose))

    def _family(self, name: str | None, script: Script) -> Family | None:
        if name is None or name in FAMILIES:
            return FAMILIES[name] if name else None
        return register_font(name, asset_named(self.assets, name).data, script)


def _leading(leading: float, paper: Paper) -> float:
    return round(max(_TIGHTEST_LEADING, 1 + (leading - 1) / paper.density), 3)
