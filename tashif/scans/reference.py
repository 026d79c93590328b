"""A checked scan without its pixels, and loading those pixels."""

from dataclasses import dataclass
from pathlib import Path

from tashif.dataset.schema import Source
from tashif.documents import images
from tashif.documents.schema import Json
from tashif.scans import pdf
from tashif.scans.languages import languages_of
from tashif.search.results import LocatedField, LocatedWord
from tashif.search.sources import ScanSource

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

    @property
    def answer_only(self) -> bool:
        return self.answer is not None and not self.truth

    @property
    def languages(self) -> tuple[str, ...]:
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
    )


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
