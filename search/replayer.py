"""Turns one source's recipes into pixels and verdicts, keeping what recipes have in common."""

from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tashif.degrade_img.geometry import Geometry
from tashif.degrade_img.pipeline import Pipeline, effect_of, geometry_of, written_on
from tashif.degrade_img.sheet import Points, Sheet, as_pixels, encode_png
from tashif.render.layout_steps import quarter_turns
from tashif.render.page import Page, Pixels
from tashif.search.recipe import Recipe
from tashif.search.sources import NO_TEXT, Original, PageSource, UnusableDocumentError
from tashif.search.writing import lost_in_print
from tashif.validate.legibility.judge import Judge, Verdict, checksum
from tashif.validate.legibility.piece import Piece

KEPT_DRAWINGS = 6
KEPT_PIECES = 4000


@dataclass(frozen=True, eq=False)
class Drawing:
    """A source's page with its writing edits and layout, ready to be damaged and judged."""

    original: Original
    sheet: Sheet
    replayer: "Replayer"

    @property
    def page(self) -> Page:
        return self.original.page

    @cached_property
    def judge(self) -> Judge:
        return self.replayer.judge_of(self)

    @property
    def lost_fields(self) -> tuple[str, ...]:
        """What of the answer the parser cannot find in the printed text."""
        lines = self.original.lines
        if any(field.mark for line in lines for field in line.fields):
            return ()  # a trap is there to fool a parser too
        return lost_in_print(self.replayer.source, lines)


@dataclass(frozen=True, slots=True, eq=False)
class Print:
    """A recipe carried out."""

    recipe: Recipe
    drawing: Drawing
    sheet: Sheet  # upright: only its file is turned
    geometry: Geometry

    @property
    def turns(self) -> int:
        return quarter_turns(self.recipe.setting)

    def verdict(self, luma: Pixels | None = None, known: Verdict | None = None) -> Verdict:
        """On the brightness of the file as it would be stored, unless other pixels are given.

        `known` is an earlier verdict on this print, which stands if the pixels are the same.
        """
        upright = self.stored_luma() if luma is None else turned(luma, -self.turns)
        if known and known.checksum == checksum(upright):
            return known
        return self.drawing.judge.verdict(upright, self.geometry)

    def stored_luma(self) -> Pixels:
        """The brightness that its file would hold, turned upright again."""
        if not self.recipe.pixels:
            return self.sheet.luma
        return turned(_turned_sheet(self.sheet, self.turns).stored_luma(), -self.turns)

    def file(self) -> tuple[bytes, str]:
        if self.recipe.pixels:
            return _turned_sheet(self.sheet, self.turns).encode(), self.sheet.suffix
        if (given := self.drawing.original.file) and not self.turns:
            return given
        return encode_png(turned(self.drawing.page.image, self.turns)), ".png"

    def in_file(self, points: Points) -> Points:
        """Points of the upright image, after its turn."""
        width, height = self.geometry.size
        for _ in range(self.turns):
            points = np.stack([height - points[..., 1], points[..., 0]], axis=-1)
            width, height = height, width
        return points


def turned(image: Pixels, turns: int) -> Pixels:
    """By so many quarters, clockwise."""
    return as_pixels(np.rot90(image, -turns))


def _turned_sheet(sheet: Sheet, turns: int) -> Sheet:
    if not turns:
        return sheet
    steps = (lambda c: turned(c, -turns), *sheet.colour, lambda c: turned(c, turns))
    return replace(sheet, luma=turned(sheet.luma, turns), colour=steps if sheet.colour else ())


class Replayer:
    def __init__(self, source: PageSource) -> None:
        self.source = source
        self._pipeline = Pipeline()
        self._drawings: OrderedDict[Recipe, Drawing] = OrderedDict()
        self._pieces: dict[object, Piece] = {}

    def print(self, recipe: Recipe) -> Print:
        drawing = self.drawing(recipe)
        sheet = self._pipeline.apply(drawing.sheet, recipe.pixels)
        geometry = geometry_of(drawing.page.size, recipe.pixels, drawing.page.dpi)
        return Print(recipe, drawing, sheet, geometry)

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
        layout = tuple(step for step in recipe.layout if step.name != "turn")
        key = replace(recipe, scene="", pixels=stamps, transcript=(), layout=layout)
        drawing = self._drawings.pop(key, None) or self._draw(key)
        self._drawings[key] = drawing
        if len(self._drawings) > KEPT_DRAWINGS:
            self._drawings.popitem(last=False)
        return drawing

    def _draw(self, recipe: Recipe) -> Drawing:
        if recipe.pixels:
            plain = self.drawing(replace(recipe, pixels=()))
            page = written_on(plain.page, recipe.pixels)
            if page is plain.page:
                return plain
            original = replace(plain.original, page=page)
        else:
            original = self.source.draw(recipe)
        page = original.page
        sheet = Sheet.of(page.image, original.em) if original.em else Sheet.of_page(page)
        return Drawing(original, sheet, self)

    def judge_of(self, drawing: Drawing) -> Judge:
        """Known words are judged by their glyphs; a page without any, by its own ink."""
        if drawing.page.fields:
            if len(self._pieces) > KEPT_PIECES:
                self._pieces.clear()
            return Judge.of_page(drawing.page, drawing.original.rivals, self._pieces)
        if drawing.original.file is None:
            raise UnusableDocumentError("nothing is written on the page")
        judge = Judge.of_scan(drawing.sheet.luma, drawing.sheet.em)
        if not judge.pieces:
            raise UnusableDocumentError(NO_TEXT)
        return judge
