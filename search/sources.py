"""What a ladder starts from: a document to draw, or a real scan."""

from dataclasses import dataclass

from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Answer, Document
from tashif.render.look import Look
from tashif.search.results import LocatedField, LocatedWord


@dataclass(frozen=True, slots=True)
class DrawnSource:
    document: Document
    look: Look
    catalogue: Catalogue

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def languages(self) -> tuple[str, ...]:
        return self.document.languages


@dataclass(frozen=True, slots=True)
class ScanSource:
    id: str
    image: bytes  # an upright 8-bit grey or RGB file without metadata; it is rung 0 as it stands
    suffix: str  # ".png" or ".jpg"
    truth: str  # empty when the scan has an answer only
    answer: Answer | None = None
    languages: tuple[str, ...] = ("eng",)
    words: tuple[LocatedWord, ...] = ()  # where the scan came with boxes
    lines: tuple[LocatedWord, ...] = ()
    fields: tuple[LocatedField, ...] = ()


PageSource = DrawnSource | ScanSource
