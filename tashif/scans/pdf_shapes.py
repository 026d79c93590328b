"""Which characters a glyph looks like, by comparison with those of the fonts that we ship."""

import string
from functools import cache
from typing import Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tashif.fonts.families import FAMILIES
from tashif.fonts.library import coverage, font_source
from tashif.scans.pdf_glyphs import GlyphBox, Grey, Mask, PdfGlyph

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
_TWO_DOTS = frozenset("تةقي")
_DOTTED = _TWO_DOTS.union("بثجخذزشضظغفن")
_DOT_MARGIN = 2  # pixels
_WIDEST_DOTS, _TALLEST_DOTS = 0.4, 0.3  # in ems
_PAIR = (1.6, 3.3)  # the length of two dots against their breadth
_IS_INKED = [0] * 80 + [255] * 176


# One dot and three are round. Scattered ones include a neighbour's.
Outline = Literal["none", "round", "pair", "scattered"]


class Dots(NamedTuple):
    above: Outline = "none"
    below: Outline = "none"

    def rule_out(self, letter: str) -> bool:
        own = self.below if letter in ("ب", "ي", "ج") else self.above
        return letter in _DOTTED and own == ("round" if letter in _TWO_DOTS else "pair")


def looks_like(glyph: PdfGlyph, layer: Grey) -> set[str]:
    """The nearest character and any that ties with it; none if nothing is near."""
    rows, columns = glyph.box.window
    box = GlyphBox(*np.subtract(glyph.box, (columns.start, rows.start) * 2))
    shape = _shape(
        Image.fromarray(layer[rows, columns]), box, glyph.baseline - rows.start, glyph.em
    )
    characters, shapes, squares = _known_shapes()
    distances = np.sqrt(np.maximum(squares - 2 * (shapes @ shape) + shape @ shape, 0))
    return set(characters[distances <= min(distances.min() + _TIE, _FARTHEST)].tolist())


def dots_of(glyph: PdfGlyph, layer: Grey) -> Dots:
    """The marks that stand free in an Arabic glyph's box."""
    ink = layer[glyph.box.grown(_DOT_MARGIN, _DOT_MARGIN).window]
    solid = (ink > 127).view(np.uint8)
    _, labels, stats, middles = cv2.connectedComponentsWithStats(solid, connectivity=4)
    left, top, width, height = stats[:, :4].T
    is_dot = (left > 0) & (top > 0) & (left + width < ink.shape[1]) & (top + height < ink.shape[0])
    is_dot &= (width < _WIDEST_DOTS * glyph.em) & (height < _TALLEST_DOTS * glyph.em)
    is_low = middles[:, 1] + max(0, glyph.box.top - _DOT_MARGIN) > glyph.baseline

    def outline(own: Mask) -> Outline:
        near = cv2.dilate(own.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
        moments = cv2.moments(ink * (own | (near & (labels == 0))))
        if not moments["m00"]:
            return "none"
        across, slant, down = (moments[name] for name in ("mu20", "mu11", "mu02"))
        least, most = np.linalg.eigvalsh([[across, slant], [slant, down]])
        shortest, longest = (ratio**2 * least for ratio in _PAIR)
        return "round" if most <= shortest else "pair" if most < longest else "scattered"

    return Dots(outline((is_dot & ~is_low)[labels]), outline((is_dot & is_low)[labels]))


def _shape(ink: Image.Image, box: GlyphBox, baseline: float, em: float) -> NDArray[np.float32]:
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
                    shapes.append(_shape(ink, GlyphBox(*bounds), 1.5 * _EM, _EM))
    return np.array(characters), np.array(shapes), np.square(shapes).sum(axis=1)
