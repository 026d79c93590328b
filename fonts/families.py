"""The families that ship with tashif, and what each needs to be drawn legibly."""

from dataclasses import dataclass
from typing import Literal

Script = Literal["latin", "arabic", "chi_sim", "chi_tra", "symbols"]
Genre = Literal["sans", "serif", "mono", "hand"]


@dataclass(frozen=True, slots=True)
class Family:
    name: str  # its fonts are NAME-Regular, NAME-Bold and NAME-Italic
    script: Script
    genre: Genre = "sans"
    scale: float = 1.0  # brings its letters to the size of other families'
    styles: tuple[str, ...] = ("Regular", "Bold")
    withheld: str = ""  # characters that it has, but draws too much like others
    fallbacks: tuple[str, ...] = ()  # families tried before the common ones
    small_dots_below: int = 0  # the text size under which its regular dots are under 3.3 px across

    def font(self, style: str = "Regular") -> str:
        return f"{self.name}-{style if style in self.styles else 'Regular'}"


# Most Arabic fonts draw the decimal and the thousands separator as the same comma.
SEPARATORS = "٫٬"
# The handwritten three is the printed two, so a reader could not tell which was meant.
_DIGITS = "٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹"
_REGULAR = ("Regular",)
_SERIF = ("LiberationSerif", "NotoNaskhArabic")

FAMILIES = {
    family.name: family
    for family in (
        Family("LiberationSans", "latin"),
        Family("Carlito", "latin", scale=1.07),
        Family("Roboto", "latin"),
        Family(
            "LiberationSerif", "latin", "serif", 1.07, ("Regular", "Bold", "Italic"), "", _SERIF
        ),
        Family("LiberationMono", "latin", "mono"),
        Family("PatrickHand", "latin", "hand", 1.25, _REGULAR, "", ("PlaypenSansArabic",)),
        Family("NotoSansArabic", "arabic", scale=1.11, withheld=SEPARATORS, small_dots_below=33),
        Family("NotoKufiArabic", "arabic", scale=1.07, withheld=SEPARATORS, small_dots_below=28),
        Family("Almarai", "arabic", scale=1.07, withheld=SEPARATORS, small_dots_below=37),
        Family(
            "NotoNaskhArabic",
            "arabic",
            "serif",
            1.25,
            withheld=SEPARATORS,
            fallbacks=_SERIF,
            small_dots_below=28,
        ),
        Family("Amiri", "arabic", "serif", 1.25, fallbacks=_SERIF),
        Family(
            "PlaypenSansArabic",
            "arabic",
            "hand",
            1.25,
            _REGULAR,
            SEPARATORS + _DIGITS,
            ("PatrickHand", "ArefRuqaa"),
        ),
        Family("ArefRuqaa", "arabic", "hand", 1.5, _REGULAR, fallbacks=("PatrickHand",)),
        Family("NotoSansSC", "chi_sim"),
        Family("NotoSerifSC", "chi_sim", "serif", styles=_REGULAR, fallbacks=("NotoSerifTC",)),
        Family("NotoSansTC", "chi_tra"),
        Family("NotoSerifTC", "chi_tra", "serif", styles=_REGULAR, fallbacks=("NotoSerifSC",)),
        Family("DejaVuSans", "symbols", styles=_REGULAR),
        Family("OpenSans", "latin"),
        Family("Inconsolata", "latin", "mono", 1.15),
        Family("Cairo", "arabic", scale=1.15, withheld=SEPARATORS, small_dots_below=37),
        # Its Arabic per cent sign is the Latin one.
        Family("Tajawal", "arabic", scale=1.2, withheld=SEPARATORS + "٪", small_dots_below=33),
        Family(
            "Lateef",
            "arabic",
            "serif",
            1.5,
            withheld=SEPARATORS,
            fallbacks=_SERIF,
            small_dots_below=31,
        ),
        Family(
            "MarkaziText",
            "arabic",
            "serif",
            1.45,
            withheld=SEPARATORS,
            fallbacks=_SERIF,
            small_dots_below=30,
        ),
    )
}

COMMON_FALLBACKS = ("LiberationSans", "NotoSansArabic", "DejaVuSans", "NotoSansSC", "NotoSansTC")


def families_for(script: Script, *genres: Genre) -> tuple[Family, ...]:
    return tuple(f for f in FAMILIES.values() if f.script == script and f.genre in genres)
