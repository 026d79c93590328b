"""The glyphs that show whole on a PDF's page, found by drawing it with and without its text."""

import ctypes
import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.spatial import KDTree

from tashif.documents.truth_form import truth_form
from tashif.scans import pdf

Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]

VISIBLE_CONTRAST = 32
_SOLID, _FAINT = 128, 24  # how much of a pixel a glyph covers, of 255
_MOST_ERASED = 0.03  # of a glyph's ink
_MOST_RULED_OVER = 0.2  # an underline crosses descenders
_MOST_SHARED = 0.4  # with another glyph
_MOST_SHORT_EMS = 0.07  # by which ink may stop short of its box; more is clipped
_MOST_SLOPE = 0.02
_STACKED_EMS = 0.4  # glyphs whose middles are closer may lie on one another
_MOST_LAYERS = 4
_HYPHENS = {0x02: "-", 0xAD: "-"}  # pdfium gives 0x02 for a hyphen at a line's end
_UNMAPPED = regex.compile(r"[\p{Co}\p{Cc}\p{Cn}\p{Cs}]")


class GlyphBox(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["GlyphBox"]) -> "GlyphBox":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, across: float, down: float) -> "GlyphBox":
        return GlyphBox(
            self.left - across, self.top - down, self.right + across, self.bottom + down
        )

    def meets(self, other: "GlyphBox") -> bool:
        return (self.left < other.right and other.left < self.right) and (
            self.top < other.bottom and other.top < self.bottom
        )

    @property
    def window(self) -> tuple[slice, slice]:
        """Its rows and columns of an image."""
        return (
            slice(max(0, math.floor(self.top)), max(0, math.ceil(self.bottom))),
            slice(max(0, math.floor(self.left)), max(0, math.ceil(self.right))),
        )


@dataclass(frozen=True, slots=True)
class PdfGlyph:
    """One drawn shape, in the page's pixels."""

    text: str  # what the file says that it is; several letters for a ligature
    box: GlyphBox  # of its ink
    start: float  # of the pen
    end: float
    baseline: float
    em: float
    font: str
    run: int  # the text object that draws it
    span: int  # shared by glyphs that the file gives with no space between them
    layer: int = 0
    is_overprinted: bool = False


@dataclass(frozen=True, slots=True)
class PageInk:
    glyphs: list[PdfGlyph]
    layers: list[Grey]  # text alone, spread so that no glyph lies on another
    text: Grey  # how much the text changes each pixel
    background: Grey  # the page without its text


def page_ink(page: Any) -> PageInk:
    """Switches the page's objects off, so the page is of no use afterwards."""
    raw = pdf.pdfium().raw
    glyphs = _layered(_with_ligatures(_characters(page)))
    objects = [part for part in page.get_objects() if part.type != raw.FPDF_PAGEOBJ_FORM]
    runs = [part for part in objects if part.type == raw.FPDF_PAGEOBJ_TEXT]
    shown = np.asarray(pdf.render(page, annotations=False).convert("L"))
    for run in runs:
        raw.FPDFPageObj_SetIsActive(run, False)
    background = np.asarray(pdf.render(page, annotations=False).convert("L"))
    text = np.maximum(shown, background) - np.minimum(shown, background)

    for part in objects:
        raw.FPDFPageObj_SetIsActive(part, False)
    layer_of = {glyph.run: glyph.layer for glyph in glyphs}
    layers = []
    for layer in range(max(layer_of.values(), default=-1) + 1):
        for run in runs:
            raw.FPDFPageObj_SetIsActive(run, layer_of.get(_address(run.raw), 0) == layer)
        bitmap = page.render(
            pdf.scale_of(page), draw_annots=False, may_draw_forms=False, fill_color=(0, 0, 0, 0)
        )
        layers.append(np.array(bitmap.to_pil().getchannel("A")))
    whole = [g for g in glyphs if _shows_whole(g, layers[g.layer], text, shown)]
    return PageInk(_without_doubles(whole, layers), layers, text, background)


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def _page_to_pixels(page: Any) -> Any:
    """A matrix, from where pdfium puts three points on a much finer grid."""
    fine, reach, corners = 256, 100, []
    width, height = (side * fine for side in pdf.pixel_size(page))
    for point in ((0, 0), (reach, 0), (0, reach)):
        x, y = ctypes.c_int(), ctypes.c_int()
        pdf.pdfium().raw.FPDF_PageToDevice(page, 0, 0, width, height, 0, *point, x, y)
        corners.append(np.array([x.value, y.value]) / fine)
    origin, across, up = corners
    terms = (*(across - origin) / reach, *(up - origin) / reach, *origin)
    return pdf.pdfium().PdfMatrix(*map(float, terms))


def _characters(page: Any) -> Iterator[PdfGlyph]:
    """Those that stand level. The ink of any other is left unexplained."""
    raw, text, to_pixels = pdf.pdfium().raw, page.get_textpage(), _page_to_pixels(page)
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    fonts: dict[int, str] = {}
    span = 0
    for index in range(text.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(text, index)).translate(_HYPHENS)
        if character.isspace():
            span += 1
            continue
        raw.FPDFText_GetMatrix(text, index, matrix)
        placed = pdf.pdfium().PdfMatrix.from_raw(matrix).multiply(to_pixels)
        run = raw.FPDFText_GetTextObject(text, index)
        if not run or abs(placed.b) >= _MOST_SLOPE * placed.a:
            continue
        font = raw.FPDFTextObj_GetFont(run)
        if _address(font) not in fonts:
            fonts[_address(font)] = _font_digest(font)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        start, baseline = to_pixels.on_point(x.value, y.value)
        box = GlyphBox(*to_pixels.on_rect(*text.get_charbox(index)))
        yield PdfGlyph(
            text=_UNMAPPED.sub("\ufffd", character),
            box=box,
            start=start,
            end=to_pixels.on_rect(*text.get_charbox(index, loose=True))[2],
            baseline=baseline,
            # A bitmap font may state any size.
            em=max(abs(raw.FPDFText_GetFontSize(text, index) * placed.d), box.height / 2, 1),
            font=fonts[_address(font)],
            run=_address(run),
            span=span,
        )


def _font_digest(font: Any) -> str:
    raw, size = pdf.pdfium().raw, ctypes.c_size_t()
    raw.FPDFFont_GetFontData(font, None, 0, size)
    data = (ctypes.c_uint8 * size.value)()
    raw.FPDFFont_GetFontData(font, data, size.value, size)
    return hashlib.sha256(data).hexdigest()


def _with_ligatures(characters: Iterable[PdfGlyph]) -> list[PdfGlyph]:
    """Characters that follow one another at one place of the pen are one glyph."""
    glyphs: list[PdfGlyph] = []
    for new in characters:
        old = glyphs[-1] if glyphs else None
        if (
            old
            and math.dist((old.start, old.baseline), (new.start, new.baseline)) < 0.02 * new.em
            and (old.run == new.run or regex.match(r"\p{Arabic}{2}", old.text[-1] + new.text))
        ):
            box, end = GlyphBox.around((old.box, new.box)), max(old.end, new.end)
            glyphs[-1] = replace(old, text=old.text + new.text, box=box, end=end)
        else:
            glyphs.append(new)
    return [replace(glyph, text=text) for glyph in glyphs if (text := truth_form(glyph.text))]


def _stacked(glyphs: Sequence[PdfGlyph]) -> Iterator[tuple[int, int]]:
    """Pairs of glyphs, of different runs, of which one may lie on the other."""
    if not glyphs:
        return
    middles = [glyph.box.middle for glyph in glyphs]
    near = KDTree(middles).query_ball_point(middles, [_STACKED_EMS * g.em for g in glyphs])
    for first, others in enumerate(near):
        for second in others:
            one, other = glyphs[first], glyphs[second]
            inner = one.box.grown(-one.box.width / 4, -one.box.height / 4)
            if one.run != other.run and inner.meets(other.box):
                yield min(first, second), max(first, second)


def _layered(glyphs: list[PdfGlyph]) -> list[PdfGlyph]:
    neighbours: dict[int, set[int]] = {glyph.run: set() for glyph in glyphs}
    for first, second in _stacked(glyphs):
        neighbours[glyphs[first].run].add(glyphs[second].run)
        neighbours[glyphs[second].run].add(glyphs[first].run)
    layer_of: dict[int, int] = {}
    for run, others in neighbours.items():
        taken = {layer_of.get(other) for other in others}
        layer_of[run] = min(set(range(_MOST_LAYERS)) - taken, default=0)
    return [replace(glyph, layer=layer_of[glyph.run]) for glyph in glyphs]


def _shows_whole(glyph: PdfGlyph, layer: Grey, text: Grey, shown: Grey) -> bool:
    """False where it is invisible, clipped, cut by the page's edge or covered."""
    window = glyph.box.window
    own = layer[window]
    rows, columns = np.nonzero(own > _FAINT)
    if not len(rows):
        return False
    short = max(glyph.box.height - np.ptp(rows), glyph.box.width - np.ptp(columns)) - 1
    if short > max(1.5, _MOST_SHORT_EMS * glyph.em):
        return False
    solid = own >= min(_SOLID, own.max())
    lost = solid & (text[window] <= VISIBLE_CONTRAST / 2)
    erased = lost & (shown[window] > _SOLID)
    return bool(
        erased.sum() <= _MOST_ERASED * solid.sum()
        and lost.sum() <= _MOST_RULED_OVER * solid.sum()
        and text[window].max() > VISIBLE_CONTRAST
    )


def _without_doubles(glyphs: list[PdfGlyph], layers: list[Grey]) -> list[PdfGlyph]:
    """A glyph printed twice, as bold or with a shadow, counts once. Two that differ are marked."""
    doubles, overprinted = set(), set()
    for first, second in _stacked(glyphs):
        one, other = glyphs[first], glyphs[second]
        if one.text == other.text and math.dist(one.box.middle, other.box.middle) < 0.12 * one.em:
            doubles.add(second)
            continue
        own, others = (layers[g.layer][g.box.window] > _SOLID for g in (one, other))
        under = layers[other.layer][one.box.window] > _SOLID
        if (own & under).sum() > _MOST_SHARED * min(own.sum(), others.sum()):
            overprinted |= {first, second}
    return [
        replace(glyph, is_overprinted=index in overprinted)
        for index, glyph in enumerate(glyphs)
        if index not in doubles
    ]
