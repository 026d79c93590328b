"""What a ladder starts from: a document to draw, or a real scan or a PDF's page."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Protocol

from tashif.documents.answers import answer_of
from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Document, Field, Line
from tashif.documents.schema import Json, read_schema
from tashif.errors import CheckFailedError
from tashif.render.assets import Asset
from tashif.render.layout_steps import laid_out
from tashif.render.page import Page, PlacedField
from tashif.search.recipe import Recipe
from tashif.search.results import Boxes, Label, LocatedField, LocatedWord
from tashif.textops.operator import Context
from tashif.textops.operators import apply_edits
from tashif.traps.site import Site
from tashif.traps.step import with_traps

# A scan with larger text is damaged at this size: more pixels only cost time.
LARGEST_SCAN_EM = 40
NO_TEXT = "no dark text on a light ground was found in the image"


class UnusableDocumentError(CheckFailedError):
    """Even the undamaged page cannot be shown to hold its label."""


@dataclass(frozen=True, eq=False)
class Original:
    """A source's page before any damage, with all that is known of it."""

    page: Page
    answer: Json | None
    lines: tuple[Line, ...] = ()  # the text that was drawn, if it was
    rivals: Mapping[str, Sequence[str]] = field(default_factory=dict)  # names, by field id
    # Of a page that came as a file:
    file: tuple[bytes, str] | None = None
    boxes: Boxes | None = None  # in the file's pixels

    def with_gaps(self) -> list[PlacedField]:
        """The page's fields, with its hidden values and empty cells in their places."""
        if not self.page.gaps:
            return list(self.page.fields)
        order = {f.id: n for n, f in enumerate(f for line in self.lines for f in line.fields)}
        every = (*self.page.fields, *self.page.gaps)
        return sorted(every, key=lambda field: order.get(field.id, len(order)))

    shrunk: tuple[float, float] = (1.0, 1.0)  # the page's pixels to one of the file's
    em: float | None = None


class DocumentSource(Protocol):
    @property
    def id(self) -> str:
        """That of its whole document."""

    @property
    def languages(self) -> tuple[str, ...]: ...

    @property
    def schema(self) -> Json | None:
        """Of its answer, if it has one."""

    def pages(self) -> "Sequence[PageSource]":
        """A source for each page."""


class PageSource(DocumentSource, Protocol):
    label: ClassVar[Label]

    def editable(self) -> Context | None:
        """The text that writing edits act on. None where the pixels are given."""

    def draw(self, recipe: Recipe) -> Original:
        """With the recipe's writing edits, traps and layout. Raises UndrawableError."""

    def trap_site(self, page: Page) -> Site:
        """What traps have to work on, given its page as it is drawn without any."""


class WrittenSource(ABC):
    """A source whose pixels we draw from its text."""

    label: ClassVar[Label] = "checked"
    catalogue: Catalogue

    @property
    @abstractmethod
    def id(self) -> str: ...

    @property
    @abstractmethod
    def languages(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def schema(self) -> Json | None: ...

    @abstractmethod
    def written(self) -> tuple[Line, ...]: ...

    @abstractmethod
    def render(self, lines: tuple[Line, ...], recipe: Recipe) -> tuple[Page, tuple[Line, ...]]:
        """The page, and its lines as the recipe's traps and layout have rewritten them."""

    def pages(self) -> Sequence[PageSource]:
        return (self,)

    def trap_site(self, page: Page) -> Site:
        return Site()

    def editable(self) -> Context:
        return Context(self.written(), self.catalogue, "ara" in self.languages, drawn=True)

    def draw(self, recipe: Recipe) -> Original:
        page, lines = self.render(apply_edits(self.editable(), recipe.writing), recipe)
        fields = [field for line in lines for field in line.fields]
        answer = answer_of(fields, read_schema(self.schema)) if self.schema else None
        rivals = {f.id: (*self.catalogue.rivals(f), *_usual_spelling(f)) for f in fields}
        return Original(page, answer, lines, rivals)


@dataclass(frozen=True)
class DrawnSource(WrittenSource):
    document: Document
    assets: tuple[Asset, ...]
    catalogue: Catalogue
    number: int = 0  # of its page, from 1; 0 for the whole document

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def languages(self) -> tuple[str, ...]:
        return self.document.languages

    @property
    def schema(self) -> Json | None:
        return self.document.schema

    def pages(self) -> "Sequence[DrawnSource]":
        from tashif.render.layout.pages import paginate  # heavy, and a plan does not need it

        if self.number:
            return (self,)
        document = paginate(self.document, self.assets)
        numbers = range(1, len(document.pages) + 1)
        return [replace(self, document=document, number=number) for number in numbers]

    def written(self) -> tuple[Line, ...]:
        return self.document.pages[self.number - 1].lines()

    def render(self, lines: tuple[Line, ...], recipe: Recipe) -> tuple[Page, tuple[Line, ...]]:
        from tashif.render.draw import render

        edited = self.document.pages[self.number - 1].with_lines(lines)
        edited = with_traps(with_traps(edited, recipe.traps), recipe.controls, is_twin=True)
        document = laid_out(replace(self.document, pages=(edited,)), recipe.setting)
        return render(document, self.assets), document.pages[0].lines()

    def trap_site(self, page: Page) -> Site:
        faces = tuple((field.id, field.words[0].face) for field in page.fields)
        document = self.document
        return Site(document.pages[self.number - 1], document.paper, document.languages, faces)


@dataclass(frozen=True, slots=True)
class ScanSource:
    """A real scan or photo, or a page of a PDF as it was rasterised."""

    label: ClassVar[Label] = "inherited"

    id: str
    image: bytes  # an upright 8-bit grey or RGB file without metadata; it is rung 0 as it stands
    suffix: str  # ".png" or ".jpg"
    truth: str  # empty when the scan has an answer only
    answer: Json | None = None
    languages: tuple[str, ...] = ("eng",)
    words: tuple[LocatedWord, ...] = ()  # where the scan came with boxes
    lines: tuple[LocatedWord, ...] = ()
    fields: tuple[LocatedField, ...] = ()
    schema: Json | None = None  # None for an order's answer

    def pages(self) -> Sequence[PageSource]:
        return (self,)

    def trap_site(self, page: Page) -> Site:
        return Site()

    def editable(self) -> None:
        return None

    def draw(self, recipe: Recipe) -> Original:
        import cv2

        from tashif.degrade_img.sheet import as_pixels, decode, grey
        from tashif.validate.legibility.scan_pieces import text_size

        image = decode(self.image)
        height, width = image.shape[:2]
        em = text_size(grey(image))
        if em is None:
            raise UnusableDocumentError(NO_TEXT)
        if em > LARGEST_SCAN_EM:
            size = round(width * LARGEST_SCAN_EM / em), round(height * LARGEST_SCAN_EM / em)
            image = as_pixels(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
        return Original(
            Page(image, self.truth, ()),
            self.answer,
            file=(self.image, self.suffix),
            boxes=Boxes(self.fields, self.words, self.lines),
            shrunk=(image.shape[1] / width, image.shape[0] / height),
            em=min(em, LARGEST_SCAN_EM),
        )


@dataclass(frozen=True, slots=True)
class ScannedPages:
    """A file of several pages, each with the answer of its own page."""

    scans: tuple[PageSource, ...]

    @property
    def id(self) -> str:
        return self.scans[0].id

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(code for scan in self.scans for code in scan.languages))

    @property
    def schema(self) -> Json | None:
        return self.scans[0].schema

    def pages(self) -> Sequence[PageSource]:
        return self.scans


def _usual_spelling(field: Field) -> tuple[str, ...]:
    """Of an altered word, which damage must not turn back into it."""
    mark = field.mark
    if not mark or mark.trap != "altered_word" or not mark.bait:
        return ()
    return (mark.bait[slice(*mark.span)] if mark.span else mark.bait,)
