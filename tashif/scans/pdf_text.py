"""The truth and boxes of a born-digital PDF. Text that cannot be trusted as a label is refused."""

import ctypes
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from tashif.dataset.polygons import around, rectangle
from tashif.documents.truth_form import truth_form
from tashif.scans import pdf
from tashif.search.results import LocatedWord, Polygon

TextLines = list[list[LocatedWord]]

_MAX_PICTURE_SHARE = 0.2  # room for a logo; more may hold text that the label would lack
_VISIBLE_CONTRAST = 32
_LINE_END_HYPHEN = "\x02"  # pdfium's stand-in for a hyphen and the line break after it
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Bidi_Class=AN}]")
_UNMAPPED = regex.compile(r"[\p{Co}\p{Cc}\p{Cn}\p{Cs}\ufffd]")


class NoTruthError(Exception):
    """Says why a PDF's own text is no label for it."""


def read_text_layer(path: Path) -> list[TextLines]:
    """For each page, the lines of words that show on it, in the file's own order."""
    with pdf.opened_pdf(path) as document:
        pages = [_visible_lines(page) for page in document]
    if not any(pages):
        raise NoTruthError("it holds no visible text")
    return pages


def _visible_lines(page: Any) -> TextLines:
    if pdf.picture_share(page) > _MAX_PICTURE_SHARE:
        raise NoTruthError("it is a scan, and any text hidden in it is OCR output, not truth")
    lines = _lines(page)
    ink = _text_ink(page)
    lines = [shown for line in lines if (shown := [w for w in line if _shows(w.polygon, ink)])]
    text = "".join(word.text for line in lines for word in line)
    if _RIGHT_TO_LEFT.search(text):
        raise NoTruthError(
            "a PDF stores Arabic as drawn shapes, and the letters that come back out of it are "
            "often swapped or wrong"
        )
    if _UNMAPPED.search(text):
        raise NoTruthError("its fonts do not say which characters they draw")
    if _is_turned(page):
        raise NoTruthError("its text is sideways or upside down")
    return lines


def _is_turned(page: Any) -> bool:
    """Then pdfium gives the lines in the wrong order."""
    text = page.get_textpage()
    turns = [
        pdf.pdfium().raw.FPDFText_GetCharAngle(text, index) + math.radians(page.get_rotation())
        for index in range(text.count_chars())
        if not pdf.pdfium().raw.FPDFText_IsGenerated(text, index)
    ]
    return sum(math.cos(turn) < 0.9 for turn in turns) > len(turns) / 2


def _lines(page: Any) -> TextLines:
    lines: list[list[list[tuple[str, Polygon]]]] = [[[]]]
    for character, polygon in _characters(page):
        if not character.isspace():
            lines[-1][-1].append((character.replace(_LINE_END_HYPHEN, "-"), polygon))
        if character in ("\n", _LINE_END_HYPHEN):
            lines.append([[]])
        elif character.isspace():
            lines[-1].append([])
    return [[_word(characters) for characters in line if characters] for line in lines]


def _word(characters: list[tuple[str, Polygon]]) -> LocatedWord:
    units = "".join(character for character, _ in characters).encode("utf-16", "surrogatepass")
    text = units.decode("utf-16", "replace").replace("\xad", "-")
    return LocatedWord(truth_form(text), around(polygon for _, polygon in characters))


def _characters(page: Any) -> Iterator[tuple[str, Polygon]]:
    raw, text, size = pdf.pdfium().raw, page.get_textpage(), pdf.pixel_size(page)

    def to_pixels(x: float, y: float) -> tuple[int, int]:
        across, down = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page, 0, 0, *size, 0, x, y, across, down)
        return min(max(across.value, 0), size[0]), min(max(down.value, 0), size[1])

    for index in range(text.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(text, index))
        if raw.FPDFText_HasUnicodeMapError(text, index) == 1:
            character = "\ufffd"
        left, bottom, right, top = text.get_charbox(index)
        corners = to_pixels(left - 0.4, top + 0.4), to_pixels(right + 0.4, bottom - 0.4)
        yield character, rectangle(*corners[0], *corners[1])


def _text_ink(page: Any) -> NDArray[np.bool_]:
    """Where the page changes when its text is switched off: hidden text changes nothing."""
    raw = pdf.pdfium().raw
    with_text = np.asarray(pdf.render(page, annotations=False).convert("L"), dtype=np.int16)
    for text in page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    without = np.asarray(pdf.render(page, annotations=False).convert("L"), dtype=np.int16)
    ink: NDArray[np.bool_] = np.abs(with_text - without) > _VISIBLE_CONTRAST
    return ink


def _shows(polygon: Polygon, ink: NDArray[np.bool_]) -> bool:
    (left, top), _, (right, bottom), _ = polygon
    return bool(ink[int(top) : int(bottom), int(left) : int(right)].any())
