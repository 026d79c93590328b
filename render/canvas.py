"""The surface that every layout draws on. It keeps track of each field, run, word and glyph."""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby

import cv2
import numpy as np

from tashif.documents.model import Direction, Field
from tashif.documents.seeds import derive_seed
from tashif.render import pen
from tashif.render.page import Box, Medium, Page, Pixels, PlacedField
from tashif.render.paragraph import Align, SetWord, Span, TextBlock, set_text
from tashif.render.runs import placed_field
from tashif.render.shaping import UndrawableError
from tashif.render.style import BLACK, Colour, Style

PAGE_WIDTH = 1240
PAGE_HEIGHT = 1754
WHITE: Colour = (255, 255, 255)


class Canvas:
    """Shapes are painted in the order given, and text above them all.

    The page grows downwards when what is drawn comes within `bottom_margin` of its end.
    """

    def __init__(
        self,
        width: int = PAGE_WIDTH,
        height: int = PAGE_HEIGHT,
        background: Colour = WHITE,
        *,
        seed: int = 0,
        medium: Medium = "paper",
        bottom_margin: int = 40,
    ) -> None:
        self.width = width
        self.height = height
        self.background = background
        self._seed = seed
        self._medium: Medium = medium
        self._bottom_margin = bottom_margin
        self._shapes: list[Callable[[Pixels], object]] = []
        self._inks: list[tuple[Box, Pixels, Colour]] = []
        self._last: list[Callable[[], object]] = []
        self.fields: list[PlacedField] = []
        self.inkless: set[str] = set()  # the ids of fields that take their room and show nothing
        self.kept_clear: list[Box] = []  # codes and pictures, which no stamp may cover
        self.signed: list[pen.Mark] = []  # pen strokes, which no word of a stamp may touch

    def text(
        self,
        fields: Field | Sequence[Field],
        style: Style,
        left: int,
        top: int,
        width: int | None = None,
        *,
        align: Align = "start",
        direction: Direction = "ltr",
    ) -> Box:
        """Sets and places a paragraph. To measure first, call `set_text` and then `place`."""
        block = set_text(fields, style, width, align=align, direction=direction)
        return self.place(block, left, top)

    def place(self, block: TextBlock, left: int, top: int) -> Box:
        for index, group in groupby(block.words, key=lambda word: word.token.span):
            self._write(block.spans[index], list(group), left, top)
        return Box(left, top, left + block.width, top + block.height)

    def add_field(self, field: PlacedField, colour: Colour | None = BLACK) -> None:
        """A field that the caller has laid out. With no colour, its ink is already on the page."""
        if field.box.left < 0 or field.box.top < 0 or field.box.right > self.width:
            raise UndrawableError(f"{field.text!r} runs off the page. Give it more room.")
        self.fields.append(field)
        self._reach(field.box.bottom)
        if colour is not None and field.id not in self.inkless:
            self._inks += ((word.box, word.ink, colour) for word in field.words)

    def fill(self, box: Box, colour: Colour, radius: int = 0) -> None:
        if radius:
            self.stencil(box, _rounded(box.width, box.height, radius), colour)
        elif box.width > 0 and box.height > 0:
            self._reach(box.bottom)
            self._shapes.append(lambda image: _fill(image, box, colour))

    def rule(
        self, left: int, top: int, right: int, bottom: int, colour: Colour = BLACK, weight: int = 2
    ) -> None:
        """A level or upright line, whose weight extends down or to the right."""
        self.fill(Box(left, top, max(right, left + weight), max(bottom, top + weight)), colour)

    def dotted(self, box: Box, colour: Colour = BLACK) -> None:
        """A level line of square dots, as thick as the box is high."""
        dots = (np.arange(box.width) // box.height % 3 == 0) * np.uint8(255)
        self.stencil(box, np.tile(dots, (box.height, 1)), colour)

    def outline(self, box: Box, colour: Colour = BLACK, weight: int = 2) -> None:
        """A frame just inside the box."""
        for top in (box.top, box.bottom - weight):
            self.rule(box.left, top, box.right, top, colour, weight)
        for left in (box.left, box.right - weight):
            self.rule(left, box.top, left, box.bottom, colour, weight)

    def polyline(
        self, points: Sequence[tuple[float, float]], colour: Colour = BLACK, weight: int = 2
    ) -> None:
        path = np.rint(np.multiply(points, 16)).astype(np.int32)
        self._shapes.append(
            lambda image: cv2.polylines(image, [path], False, colour, weight, cv2.LINE_AA, 4)
        )

    def polygon(self, points: Sequence[tuple[float, float]], colour: Colour) -> None:
        path = np.rint(np.multiply(points, 16)).astype(np.int32)
        self._shapes.append(lambda image: cv2.fillPoly(image, [path], colour, cv2.LINE_AA, 4))

    def stencil(self, box: Box, coverage: Pixels, colour: Colour) -> None:
        self._reach(box.bottom)
        self._shapes.append(lambda image: _composite(image, box, coverage, colour))

    def image(self, pixels: Pixels, left: int, top: int) -> None:
        """An RGB picture that lies wholly within the page's width."""
        box = Box(left, top, left + pixels.shape[1], top + pixels.shape[0])
        self.height = max(self.height, box.bottom)
        self._shapes.append(lambda image: np.copyto(image[box.slices], pixels))

    def picture(self, pixels: Pixels, left: int, top: int) -> None:
        """An RGB picture printed on the page, whose colour shows through its white."""
        on_paper = pixels.astype(np.uint16) * np.array(self.background, np.uint16) // 255
        self.image(on_paper.astype(np.uint8), left, top)
        self.kept_clear.append(Box(left, top, left + pixels.shape[1], top + pixels.shape[0]))

    def last(self, draw: Callable[[], object]) -> None:
        """Puts off what has to know where all the rest stands."""
        self._last.append(draw)

    def signature(self, box: Box, colour: Colour) -> None:
        self.stencil(*pen.scribble(box, random.Random(derive_seed(self._seed, box.left))), colour)

    def page(self, truth: str, layout: str = "", order: Sequence[Field] = ()) -> Page:
        """The finished page. Its fields follow `order` if given, else the order of drawing."""
        while self._last:
            self._last.pop(0)()
        image = self._with_shapes()
        for box, ink, colour in self._inks:
            _composite(image, box, ink, colour)
        ranks = {field.id: rank for rank, field in enumerate(order)}
        fields = sorted(self.fields, key=lambda field: ranks.get(field.id, len(ranks)))
        return Page(image, truth, tuple(fields), self._medium, layout)

    def without_text(self) -> Pixels:
        """In grey."""
        return np.asarray(cv2.cvtColor(self._with_shapes(), cv2.COLOR_RGB2GRAY), np.uint8)

    def _with_shapes(self) -> Pixels:
        image = np.empty((self.height, self.width, 3), np.uint8)
        _fill(image, Box(0, 0, self.width, self.height), self.background)
        for paint in self._shapes:
            paint(image)
        return image

    def _reach(self, bottom: int) -> None:
        self.height = max(self.height, bottom + self._bottom_margin)

    def _write(self, span: Span, members: list[SetWord], left: int, top: int) -> None:
        words = [member.word.moved(left, top) for member in members]
        style = span.style
        seed = derive_seed(self._seed, span.field.id, span.text)
        if style.handwritten:
            rng = random.Random(seed)
            words = [pen.handwrite(word, rng) for word in words]
        field = placed_field(span, members, words)
        self.add_field(field, style.typefaces.pen if style.handwritten else style.colour)
        if span.status == "struck":
            typed = self._medium == "screen"
            for run in field.runs:
                stroke = pen.strike(run.words, random.Random(seed), ruled=typed)
                self._inks.append((*stroke, style.colour if typed else style.typefaces.pen))


def _fill(image: Pixels, box: Box, colour: Colour) -> None:
    cv2.rectangle(image, (box.left, box.top), (box.right - 1, box.bottom - 1), colour, cv2.FILLED)


def _composite(image: Pixels, box: Box, coverage: Pixels, colour: Colour) -> None:
    seen = box.clipped(image.shape[1], image.shape[0])
    region = image[seen.slices]
    if region.size:
        share = cv2.cvtColor(coverage[seen.moved(-box.left, -box.top).slices], cv2.COLOR_GRAY2RGB)
        paper = cv2.multiply(region, cv2.bitwise_not(share), scale=1 / 255)
        region[:] = cv2.add(paper, cv2.LUT(share, _tints(colour)))


@lru_cache(maxsize=64)
def _tints(colour: Colour) -> Pixels:
    return np.asarray(np.rint(np.outer(np.arange(256) / 255, colour)), np.uint8)[None]


@lru_cache(maxsize=64)
def _rounded(width: int, height: int, radius: int) -> Pixels:
    radius = min(radius, width // 2, height // 2)
    distance = np.hypot(*np.ogrid[radius - 0.5 : 0 : -1, radius - 0.5 : 0 : -1])
    corner = np.rint(255 * np.clip(radius + 0.5 - distance, 0, 1))
    coverage = np.full((height, width), 255, np.uint8)
    for view in (coverage, coverage[::-1], coverage[:, ::-1], coverage[::-1, ::-1]):
        view[:radius, :radius] = corner
    return coverage
