"""Font files by name: their bytes and their coverage, users' own included."""

import hashlib
import io
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont

from tashif.errors import InputError
from tashif.fonts.families import COMMON_FALLBACKS, FAMILIES, SEPARATORS, Family, Script

_FILES = Path(__file__).with_name("files")
# A user's font is named after its content, so one name never means two fonts in a process.
_user_fonts: dict[str, tuple[Family, bytes]] = {}


@cache
def register_font(name: str, data: bytes, script: Script) -> Family:
    """Makes a user's font drawable in this process. Of a collection, the first font is used."""
    digest = hashlib.sha256(data).hexdigest()[:12]
    family = Family(f"{Path(name).stem}.{digest}", script, styles=("Regular",), withheld=SEPARATORS)
    if family.font() not in _user_fonts:
        if not _read_coverage(name, data):
            raise InputError(f"{name}: this font maps no Unicode characters. Choose another.")
        _user_fonts[family.font()] = family, data
    return family


def family_of(font: str) -> Family:
    return _user_fonts[font][0] if font in _user_fonts else FAMILIES[font.rpartition("-")[0]]


@cache
def font_source(font: str) -> Path | bytes:
    """The file of a font that ships with tashif, or the content of a user's."""
    return _user_fonts[font][1] if font in _user_fonts else next(_FILES.glob(f"{font}.*"))


@cache
def coverage(font: str) -> frozenset[str]:
    source = font_source(font)
    data = source.read_bytes() if isinstance(source, Path) else source
    return _read_coverage(font, data) - set(family_of(font).withheld)


@cache
def fallback_chain(font: str) -> tuple[str, ...]:
    """The font itself, then the fonts that stand in for it, in its weight where they have it."""
    style = font.rpartition("-")[2]
    others = (*family_of(font).fallbacks, *COMMON_FALLBACKS)
    return tuple(dict.fromkeys((font, *(FAMILIES[name].font(style) for name in others))))


def _read_coverage(name: str, data: bytes) -> frozenset[str]:
    try:
        font = TTFont(io.BytesIO(data), fontNumber=0, lazy=True)
        # Numbering the glyphs spares fontTools from parsing the outlines for their names.
        font.setGlyphOrder([str(index) for index in range(font["maxp"].numGlyphs)])
        return frozenset(map(chr, font.getBestCmap() or ()))
    except Exception as error:  # fontTools raises many kinds on a damaged file
        raise InputError(
            f"{name}: not a font that can be read ({error}). Give a .ttf, .otf or .ttc file."
        ) from error
