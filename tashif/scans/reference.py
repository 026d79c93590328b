"""A checked scan without its pixels, and loading those pixels."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tashif.dataset.schema import Source
from tashif.documents import images
from tashif.documents.schema import Json
from tashif.scans import pdf
from tashif.scans.languages import languages_of
from tashif.scans.pdf_text import PageText
from tashif.search.pdf_source import PdfSource
from tashif.search.results import LocatedField, LocatedWord
from tashif.search.sources import DocumentSource, PageSource, ScannedPages, ScanSource

if TYPE_CHECKING:
    from tashif.scans.spellings import Spot
    from tashif.scans.value_places import Value

_WITHOUT_TRANSCRIPT = ("eng", "ara")


@dataclass(frozen=True, slots=True)
class ScanReference:
    id: str
    path: Path
    source: Source
    truth: str = ""
    pages: tuple[int, ...] = (0,)  # several are stacked into one image
    answer: Json | None = None
    words: tuple[LocatedWord, ...] = ()
    lines: tuple[LocatedWord, ...] = ()
    fields: tuple[LocatedField, ...] = ()
    category: str | None = None
    case_blind: bool = False
    key_values: dict[str, str] | None = None
    born_digital: bool = False  # the truth is the PDF's own text
    schema: Json | None = None  # of its answer; None for an order's
    parts: tuple["ScanReference", ...] = ()  # its pages, where each has an answer of its own
    # Of one page of a PDF. The file and the answer pin both down.
    layer: PageText | None = field(default=None, repr=False)
    values: "Mapping[Spot, Value]" = field(default_factory=dict, repr=False)

    @property
    def answer_only(self) -> bool:
        return self.answer is not None and not self.truth

    @property
    def has_known_words(self) -> bool:
        """Not with an answer from records, whose values a trap could cover without knowing it."""
        return self.layer is not None and (self.answer is None or self.schema is not None)

    @property
    def languages(self) -> tuple[str, ...]:
        if self.parts:
            return tuple(dict.fromkeys(code for part in self.parts for code in part.languages))
        return _WITHOUT_TRANSCRIPT if self.answer_only else languages_of(self.truth)


def load_scan(reference: ScanReference) -> ScanSource:
    image, suffix = _image_file(reference)
    return ScanSource(
        id=reference.id,
        image=image,
        suffix=suffix,
        truth=reference.truth,
        answer=reference.answer,
        languages=reference.languages,
        words=reference.words,
        lines=reference.lines,
        fields=reference.fields,
        schema=reference.schema,
    )


def load_document(reference: ScanReference) -> DocumentSource:
    """As `load_scan`, but a PDF's page comes with its words, and a file with all its parts."""
    if not reference.parts:
        return _load_page(reference)
    return ScannedPages(tuple(_load_page(replace(p, id=reference.id)) for p in reference.parts))


def _load_page(reference: ScanReference) -> PageSource:
    from tashif.scans.pdf_fields import pdf_fields  # heavy

    scan, layer = load_scan(reference), reference.layer
    if layer is None or not reference.has_known_words:
        return scan
    luma = np.asarray(images.decode_image(scan.image).convert("L"))
    chinese = "chi_tra" if "chi_tra" in scan.languages else "chi_sim"
    fields = pdf_fields(layer.typed, reference.values, luma, chinese)
    labels = scan.truth, fields, scan.languages, scan.answer, scan.schema
    return PdfSource(scan.id, scan.image, layer.dpi, *labels)


def _image_file(reference: ScanReference) -> tuple[bytes, str]:
    path = reference.path
    if reference.born_digital:
        pages = pdf.render_labelled_pages(path, reference.pages)
    elif pdf.is_pdf(path):
        pages = pdf.render_pages(path, reference.pages, annotations=True)
    elif len(reference.pages) == 1:
        return images.image_file(path, reference.pages[0])
    else:
        pages = [images.open_image(path, page) for page in reference.pages]
    return images.png_bytes(images.stack(pages)), ".png"
