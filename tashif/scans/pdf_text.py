"""The truth and boxes of a born-digital PDF: its own text, where the pixels confirm it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tashif.documents.images import Size
from tashif.scans import pdf
from tashif.search.results import LocatedWord
from tashif.textops.markup.unscored import UNSCORED

if TYPE_CHECKING:
    from tashif.scans.pdf_confirm import GlyphBook
    from tashif.scans.pdf_order import TypedWord

TextLines = list[list[LocatedWord]]

_MAX_PICTURE_SHARE = 0.2  # room for a logo; more may hold text that the label would lack
_MAX_UNSCORED_SHARE = 1 / 3


class NoTruthError(Exception):
    """Says why a PDF's own text is no label for it."""


@dataclass(frozen=True, slots=True)
class PageText:
    size: Size
    lines: TextLines  # in reading order; none if the page is blank or refused
    refusal: str = ""
    typed: "Sequence[Sequence[TypedWord]]" = ()  # the same words, with their glyphs
    dpi: int = 0


def read_text_layer(path: Path) -> list[PageText]:
    """Each page's confirmed words. Whatever else is printed stands among them as unscored."""
    from tashif.scans.pdf_confirm import GlyphBook  # heavy, and most scans are not PDFs

    book = GlyphBook()
    with pdf.opened_pdf(path) as document:
        document.init_forms()
        return [_read(pdf.flat_upright_page(document, n), book) for n in range(len(document))]


def _read(page: Any, book: "GlyphBook") -> PageText:
    from tashif.scans.pdf_glyphs import page_ink
    from tashif.scans.pdf_marks import find_marks
    from tashif.scans.pdf_order import reading_order
    from tashif.scans.pdf_words import find_words

    size, scale = pdf.pixel_size(page), pdf.scale_of(page)
    if pdf.picture_share(page) > _MAX_PICTURE_SHARE:
        return PageText(
            size, [], "it is a scan, and any text hidden in it is OCR output, not truth"
        )
    ink = page_ink(page)
    page.close()
    marks = find_marks(ink, scale)
    found = find_words(ink.glyphs, marks)
    lines = reading_order(book.confirmed(found, ink), marks.rules)
    words = [word.label for line in lines for word in line]
    unscored = words.count(UNSCORED)
    if unscored <= _MAX_UNSCORED_SHARE * len(words):
        located = [[_on_page(word.located(word.label), size) for word in line] for line in lines]
        return PageText(size, located, typed=lines, dpi=round(72 * scale))
    if 2 * sum(not word.glyphs for word in found) >= unscored:
        cause = "they are pictures or outlines, or are cut off, covered, slanted or formulas"
    else:
        cause = "its fonts do not draw the characters that they name, or in no script that we read"
    return PageText(size, [], f"{unscored} of its {len(words)} words are not confirmed: {cause}")


def _on_page(word: LocatedWord, size: Size) -> LocatedWord:
    polygon = tuple((min(x, size[0]), min(y, size[1])) for x, y in word.polygon)
    return replace(word, polygon=polygon)
