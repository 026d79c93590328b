"""From a word to its ink: shaping, font fallback, and digits and codes drawn glyph by glyph."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import regex
from arabic_reshaper import ArabicReshaper
from bidi.mirror import MIRRORED
from PIL import Image, ImageDraw, ImageFont, features

from tashif.documents.schema import Kind
from tashif.errors import InputError
from tashif.fonts.library import coverage, fallback_chain, family_of, font_source
from tashif.render.bidi import first_direction, visual_order
from tashif.render.page import Box, Face, Glyph, Pixels, Word
from tashif.render.tokens import Token, clean_text, tokenize

# A long page's worth. Documents seldom share a face, so more would only fill a worker's memory.
_WORDS_KEPT = 2048
CLEARANCE = 6  # pixels of bare paper between words
_GLYPH_GAP = 2  # keeps digits from touching
_JOINERS = "\u200c\u200d"
_INDIC_DIGIT = regex.compile("[٠-٩۰-۹]")
_ARABIC_LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهويةى"
_DOT_LIKE = frozenset("٠۰٫٬.,")
_LETTERS = r"(?:[\p{L}&&\p{bc=AL}][\p{M}\u200c\u200d]*)+|\X"  # letters that join must share a font
_SEGMENT = regex.compile(r"(?P<glyph>\d|(?<=\d)[.,/:٫٬-](?=\d))|" + _LETTERS, regex.V1)
_CODE_SEGMENT = regex.compile(r"(?P<glyph>[!-~\d٫٬](?!\p{M}))|" + _LETTERS, regex.V1)


class UndrawableError(InputError):
    """A document cannot be drawn so that the page shows all that its label says."""


class MissingGlyphError(UndrawableError):
    """No font has a character."""


@dataclass(frozen=True, slots=True)
class Shaped:
    """A word on baseline 0, whose ink lies between 0 and `width`."""

    word: Word
    width: int


@cache
def shaper_name() -> str:
    """`raqm`, or `arabic-reshaper` where Pillow could not load Raqm (it needs FriBiDi)."""
    return "raqm" if features.check_feature("raqm") else "arabic-reshaper"


@lru_cache(maxsize=_WORDS_KEPT)
def draw_word(text: str, face: Face, kind: Kind = "text") -> Word:
    """Any short text as one Word, starting at x = 0 on baseline 0, as a page would show it."""
    text = clean_text(text)
    tokens = tokenize((text,), first_direction(text) or "ltr", codes=(0,) * (kind == "code"))
    shapes = [shape(token.text, face, token.level % 2 == 1, kind) for token in tokens]
    lefts, _ = arrange(tokens, shapes, [space_width(face)] * len(tokens))
    words = [shaped.word.moved(left, 0) for shaped, left in zip(shapes, lefts, strict=True)]
    glyphs = sorted((g for word in words for g in word.glyphs), key=lambda glyph: glyph.box.left)
    return Word(text, face, *merge_ink(words), 0, tuple(glyphs))


def shape(text: str, face: Face, rtl: bool, kind: Kind = "text") -> Shaped:
    """One token of a field of this kind: text without spaces that runs in one direction."""
    return _shape(text, face, rtl, shaper_name(), kind)


def replaced_letters(font: str) -> str:
    """The font's Arabic letters whose joined forms this machine's shaper cannot get from it."""
    has, shaper = coverage(font), shaper_name()
    return "".join(
        letter
        for letter in _ARABIC_LETTERS
        if letter in has and not set(_for_pillow(f"ب{letter}ب", True, shaper)) <= has
    )


@lru_cache(maxsize=256)
def space_width(face: Face) -> int:
    monospaced = family_of(face.font).genre == "mono"
    return max(CLEARANCE + 1, round(face.size * (0.6 if monospaced else 0.27)))


def gap_before(before: Token, after: Token, space: int) -> int:
    if after.spaced:
        return space
    return 0 if before.kind == after.kind == "chinese" else _GLYPH_GAP + 1


def arrange(
    tokens: Sequence[Token], shapes: Sequence[Shaped], spaces: Sequence[int]
) -> tuple[list[int], int]:
    """The left edge of each token of one line, in the tokens' order, and the line's width."""
    parts: list[tuple[int, int]] = []  # level and width of tokens and of the gaps between them
    for index, (token, shaped) in enumerate(zip(tokens, shapes, strict=True)):
        if index:
            parts.append((token.gap_level, gap_before(tokens[index - 1], token, spaces[index])))
        parts.append((token.level, shaped.width))
    lefts, pen = [0] * len(parts), 0
    for index in visual_order([level for level, _ in parts]):
        lefts[index] = pen
        pen += parts[index][1]
    return lefts[::2], pen


def merge_ink(parts: Sequence[Word | Glyph]) -> tuple[Box, Pixels]:
    if len(parts) == 1:
        return parts[0].box, parts[0].ink
    box = Box.around(part.box for part in parts) if parts else Box(0, 0, 0, 0)
    ink = np.zeros((box.height, box.width), np.uint8)
    for part in parts:
        region = ink[part.box.moved(-box.left, -box.top).slices]
        np.maximum(region, part.ink, out=region)
    ink.flags.writeable = False
    return box, ink


@lru_cache(maxsize=2 * _WORDS_KEPT)
def _shape(text: str, face: Face, rtl: bool, shaper: str, kind: Kind) -> Shaped:
    pattern = _CODE_SEGMENT if kind == "code" and not rtl else _SEGMENT
    segments = list(_segments(pattern, text, face, rtl, shaper))
    is_indic = _INDIC_DIGIT.search(text) is not None
    parts: list[Glyph] = []
    glyphs: list[Glyph] = []
    pen = 0
    for segment, font, alone in reversed(segments) if rtl else segments:
        box, ink, advance = _rasterize(segment, _stand_in(face, font), rtl, shaper)
        if parts:
            gap = _indic_gap(parts[-1].char, segment, kind) if alone and is_indic else _GLYPH_GAP
            pen = max(pen, parts[-1].box.right + gap - box.left)
        else:
            pen = max(0, -box.left)
        parts.append(Glyph(segment, face, box.moved(pen, 0), ink, 0))
        if alone:
            glyphs.append(parts[-1])
        pen += advance
    box, ink = merge_ink(parts)
    return Shaped(Word(text, face, box, ink, 0, tuple(glyphs)), max(pen, box.right))


def _indic_gap(before: str, after: str, kind: Kind) -> int:
    """Arabic-Indic zeros are dots, which run together sooner than other digits."""
    if kind == "text":  # stored sets replay with every gap this wide
        return 2 * _GLYPH_GAP
    return _GLYPH_GAP + (before in _DOT_LIKE or after in _DOT_LIKE)


def _segments(
    pattern: regex.Pattern[str], text: str, face: Face, rtl: bool, shaper: str
) -> Iterator[tuple[str, str, bool]]:
    """Stretches of one font, in logical order, and whether each is a glyph drawn alone."""
    found = [
        (match[0], _choose_font(match[0], face.font, rtl, shaper), match["glyph"] is not None)
        for match in pattern.finditer(text)
    ]
    for (font, alone), group in groupby(found, key=lambda segment: segment[1:]):
        parts = [segment[0] for segment in group]
        yield from ((part, font, alone) for part in (parts if alone else ["".join(parts)]))


@lru_cache(maxsize=_WORDS_KEPT)
def _choose_font(text: str, wanted: str, rtl: bool, shaper: str) -> str:
    needed = set(_for_pillow(text, rtl, shaper)) - set(_JOINERS)
    for font in fallback_chain(wanted):
        if needed <= coverage(font):
            return font
    for char in text:
        if char not in _JOINERS and not any(char in coverage(f) for f in fallback_chain(wanted)):
            text = char
            break
    codes = " ".join(f"U+{ord(char):04X}" for char in text)
    raise MissingGlyphError(
        f"Cannot draw {text!r} ({codes}): it is not in the font {wanted} or in any fallback. "
        "Remove it, or give a font that has it."
    )


@lru_cache(maxsize=256)
def _stand_in(face: Face, font: str) -> Face:
    return Face(font, round(face.size * family_of(font).scale / family_of(face.font).scale))


def _for_pillow(text: str, rtl: bool, shaper: str) -> str:
    """Raqm shapes and reverses by itself; doing either before it would do it twice."""
    if shaper == "raqm" or not rtl:
        return text
    return "".join(MIRRORED.get(char, char) for char in reversed(_reshaper().reshape(text)))


@cache
def _reshaper() -> Any:
    # Some fonts leave out the isolated presentation forms, which equal the plain letters.
    return ArabicReshaper(
        {
            "delete_harakat": False,
            "use_unshaped_instead_of_isolated": True,
            "ARABIC LIGATURE ALLAH": False,
        }
    )


def _pillow_font(face: Face, shaper: str) -> ImageFont.FreeTypeFont:
    source = font_source(face.font)
    if isinstance(source, Path):
        return _font_on_disk(source, face.size, shaper)
    return _font_in_memory(source, face.size, shaper)


@lru_cache(maxsize=48)
def _font_on_disk(path: Path, size: int, shaper: str) -> ImageFont.FreeTypeFont:
    return _opened(path, size, shaper)


# Pillow keeps a copy of the content for each size, and a user's Chinese font may be 20 MB.
@lru_cache(maxsize=8)
def _font_in_memory(data: bytes, size: int, shaper: str) -> ImageFont.FreeTypeFont:
    return _opened(io.BytesIO(data), size, shaper)


def _opened(source: Path | io.BytesIO, size: int, shaper: str) -> ImageFont.FreeTypeFont:
    engine = ImageFont.Layout.RAQM if shaper == "raqm" else ImageFont.Layout.BASIC
    return ImageFont.FreeTypeFont(source, size, layout_engine=engine)


@lru_cache(maxsize=_WORDS_KEPT)
def _rasterize(text: str, face: Face, rtl: bool, shaper: str) -> tuple[Box, Pixels, int]:
    font = _pillow_font(face, shaper)
    shown = _for_pillow(text, rtl, shaper)
    options: dict[str, Any] = {}
    if shaper == "raqm":
        # Left unsaid, the language comes from the locale and changes the glyphs.
        options = {"direction": "rtl" if rtl else "ltr", "language": "ar" if rtl else "en"}
    else:
        shown = shown.translate(dict.fromkeys(map(ord, _JOINERS)))
    advance = round(font.getlength(shown, **options))
    left, top, right, bottom = map(int, font.getbbox(shown, anchor="ls", **options))
    origin = (2 - left, 2 - top)
    sheet = Image.new("L", (right - left + 4, bottom - top + 4))
    ImageDraw.Draw(sheet).text(origin, shown, 255, font, anchor="ls", **options)
    inked = sheet.getbbox()
    if inked is None:
        raise MissingGlyphError(
            f"Cannot draw {text!r}: the font {face.font} leaves it blank. "
            "Remove it, or give another font."
        )
    return Box(*inked).moved(-origin[0], -origin[1]), np.asarray(sheet.crop(inked)), advance
