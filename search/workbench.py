"""Turns one source's recipes into pixels and verdicts, keeping what recipes have in common."""

from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property

import cv2

from tashif.degrade_img.geometry import Geometry
from tashif.degrade_img.pipeline import Pipeline, effect_of, geometry_of, written_on
from tashif.degrade_img.sheet import Sheet, as_pixels, decode, decode_luma, encode_png, grey
from tashif.documents.model import Document
from tashif.errors import CheckFailedError
from tashif.render.draw import render
from tashif.render.page import Page, Pixels
from tashif.search.recipe import Recipe
from tashif.search.sources import DrawnSource, PageSource, ScanSource
from tashif.search.writing import lost_in_print
from tashif.textops.operators import apply_edits
from tashif.validate.legibility.judge import Judge, Verdict
from tashif.validate.legibility.piece import Piece
from tashif.validate.legibility.scan_pieces import text_size

KEPT_DRAWINGS = 6
KEPT_PIECES = 1500
# A scan with larger text is damaged at this size: more pixels only cost time.
LARGEST_SCAN_EM = 40
_NO_TEXT = "no dark text on a light ground was found in the image"


class UnusableDocumentError(CheckFailedError):
    """Even the undamaged page cannot be shown to hold its label."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """A page with its writing edits and stamp, before any damage."""

    page: Page
    sheet: Sheet
    document: Document | None  # None for a scan
    workbench: "Workbench"
    shrunk: tuple[float, float] = (1.0, 1.0)  # against the coordinates of a scan's own boxes

    @cached_property
    def judge(self) -> Judge:
        return self.workbench.judge_of(self)

    @property
    def lost_fields(self) -> tuple[str, ...]:
        """What of the answer the parser cannot find in the printed text."""
        source = self.workbench.source
        if isinstance(source, DrawnSource) and self.document:
            return lost_in_print(self.document, source.catalogue)
        return ()


@dataclass(frozen=True, slots=True, eq=False)
class Print:
    """A recipe carried out."""

    recipe: Recipe
    drawing: Drawing
    sheet: Sheet
    geometry: Geometry

    def verdict(self, luma: Pixels | None = None) -> Verdict:
        """On the brightness of the file as it would be stored, unless other pixels are given."""
        if luma is None and self.recipe.pixels:
            luma = decode_luma(self.sheet.in_grey().encode())
        return self.drawing.judge.verdict(self.sheet.luma if luma is None else luma, self.geometry)

    def file(self) -> tuple[bytes, str]:
        source = self.drawing.workbench.source
        if self.recipe.pixels:
            return self.sheet.encode(), self.sheet.suffix
        if isinstance(source, ScanSource):
            return source.image, source.suffix
        return encode_png(self.drawing.page.image), ".png"


class Workbench:
    def __init__(self, source: PageSource) -> None:
        self.source = source
        self._pipeline = Pipeline()
        self._drawings: OrderedDict[Recipe, Drawing] = OrderedDict()
        self._pieces: dict[object, Piece] = {}

    def print(self, recipe: Recipe) -> Print:
        drawing = self.drawing(recipe)
        sheet = self._pipeline.apply(drawing.sheet, recipe.pixels)
        return Print(recipe, drawing, sheet, geometry_of(drawing.page.size, recipe.pixels))

    def undamaged(self) -> tuple[Print, Verdict]:
        """Raises UnusableDocumentError unless it passes every check."""
        print = self.print(Recipe())
        verdict = print.verdict()
        if not verdict.legible:
            raise UnusableDocumentError(f"the undamaged page fails a check: {verdict.worst}")
        return print, verdict

    def drawing(self, recipe: Recipe) -> Drawing:
        """Raises UndrawableError for writing edits that do not fit the page or its fonts."""
        stamps = tuple(step for step in recipe.pixels if effect_of(step).write)
        key = Recipe(recipe.writing, pixels=stamps)
        drawing = self._drawings.pop(key, None) or self._draw(key)
        self._drawings[key] = drawing
        if len(self._drawings) > KEPT_DRAWINGS:
            self._drawings.popitem(last=False)
        return drawing

    def _draw(self, recipe: Recipe) -> Drawing:
        if recipe.pixels:
            plain = self.drawing(Recipe(recipe.writing))
            page = written_on(plain.page, recipe.pixels)
            return (
                plain
                if page is plain.page
                else replace(plain, page=page, sheet=Sheet.of_page(page))
            )
        if isinstance(self.source, ScanSource):
            return self._scanned(self.source)
        source = self.source
        document = apply_edits(source.document, recipe.writing, source.catalogue, drawn=True)
        page = render(document, source.look)
        return Drawing(page, Sheet.of_page(page), document, self)

    def _scanned(self, source: ScanSource) -> Drawing:
        image = decode(source.image)
        height, width = image.shape[:2]
        em = text_size(grey(image))
        if em is None:
            raise UnusableDocumentError(_NO_TEXT)
        if em > LARGEST_SCAN_EM:
            size = round(width * LARGEST_SCAN_EM / em), round(height * LARGEST_SCAN_EM / em)
            image = as_pixels(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
        sheet = Sheet.of(image, min(em, LARGEST_SCAN_EM))
        shrunk = image.shape[1] / width, image.shape[0] / height
        return Drawing(Page(image, source.truth, ()), sheet, None, self, shrunk)

    def judge_of(self, drawing: Drawing) -> Judge:
        if isinstance(self.source, DrawnSource) and drawing.document:
            if not drawing.page.fields:
                raise UnusableDocumentError("nothing is written on the page")
            if len(self._pieces) > KEPT_PIECES:
                self._pieces.clear()
            rivals = {f.id: self.source.catalogue.rivals(f) for f in drawing.document.fields}
            return Judge.of_page(drawing.page, rivals, self._pieces)
        judge = Judge.of_scan(drawing.sheet.luma, drawing.sheet.em)
        if not judge.pieces:
            raise UnusableDocumentError(_NO_TEXT)
        return judge
