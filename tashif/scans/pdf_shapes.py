"""Which characters a glyph looks like, by comparison with those of the fonts that we ship."""

import string
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tashif.fonts.families import FAMILIES
from tashif.fonts.library import coverage, font_source
from tashif.scans.pdf_glyphs import Box, Grey, PdfGlyph

_CHARACTERS = {
    "latin": string.ascii_letters + string.digits + string.punctuation
    + "àáâäçèéêëíîïñóôöúûüßÄÉÖÜ£¥€§©®°±×÷«»–—‘’“”•…",
    "arabic": "٠١٢٣٤٥٦٧٨٩،؛؟٪٫٬.,:()-/" + string.digits,
    "symbols": string.ascii_letters + string.digits + string.punctuation + "٠١٢٣٤٥٦٧٨٩،؛؟٪٫٬",
}  # fmt: skip
_EM = 40  # pixels, of the shapes that are compared with
_SIDE = 16
_MARGIN_EMS = 0.04
_PLACE_WEIGHT = 0.6  # of a glyph's top, bottom and width in ems, against its stretched shape
_FARTHEST = 0.25
_TIE = 0.02
_IS_INKED = [0] * 80 + [255] * 176


def looks_like(glyph: PdfGlyph, layer: Grey) -> set[str]:
    """The nearest character and any that ties with it; none if nothing is near."""
    rows, columns = glyph.box.window
    box = Box(*np.subtract(glyph.box, (columns.start, rows.start) * 2))
    shape = _shape(
        Image.fromarray(layer[rows, columns]), box, glyph.baseline - rows.start, glyph.em
    )
    characters, shapes, squares = _known_shapes()
    distances = np.sqrt(np.maximum(squares - 2 * (shapes @ shape) + shape @ shape, 0))
    return set(characters[distances <= min(distances.min() + _TIE, _FARTHEST)].tolist())


def _shape(ink: Image.Image, box: Box, baseline: float, em: float) -> NDArray[np.float32]:
    margin = _MARGIN_EMS * em
    pad = int(margin) + 2
    padded = ink.crop((-pad, -pad, ink.width + pad, ink.height + pad))
    left, top, right, bottom = np.add(box.grown(margin, margin), pad).tolist()
    inside = max(left, 0), max(top, 0), min(right, padded.width), min(bottom, padded.height)
    small = padded.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, inside)
    pixels = np.asarray(small.filter(ImageFilter.SMOOTH), dtype=np.float32).ravel()
    place = np.array([box.top - baseline, box.bottom - baseline, box.width / 2]) / em
    unit = pixels / max(float(np.linalg.norm(pixels)), 1)
    return np.concatenate([unit / 2, _PLACE_WEIGHT * place]).astype(np.float32)


@cache
def _known_shapes() -> tuple[NDArray[np.str_], NDArray[np.float32], NDArray[np.float32]]:
    """Each shape's character, the shapes, and their squared lengths."""
    characters, shapes = [], []
    for family in FAMILIES.values():
        if family.genre == "hand" or family.script not in _CHARACTERS:
            continue
        for name in map(family.font, family.styles):
            font = ImageFont.truetype(
                str(font_source(name)), _EM, layout_engine=ImageFont.Layout.BASIC
            )
            for character in sorted(coverage(name) & set(_CHARACTERS[family.script])):
                ink = Image.new("L", (2 * _EM, 2 * _EM))
                ImageDraw.Draw(ink).text((_EM // 2, 1.5 * _EM), character, 255, font, "ls")
                if bounds := ink.point(_IS_INKED).getbbox():
                    characters.append(character)
                    shapes.append(_shape(ink, Box(*bounds), 1.5 * _EM, _EM))
    return np.array(characters), np.array(shapes), np.square(shapes).sum(axis=1)
