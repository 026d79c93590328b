"""A page of a born-digital PDF as a source: its pixels are given, and its words are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random
from typing import Any, ClassVar

import numpy as np

from tashif.documents.model import Block, Field
from tashif.documents.schema import Json, Kind, joined
from tashif.documents.seeds import derive_seed
from tashif.render.page import Box, Face, Page, PlacedField, Run, Word
from tashif.search.recipe import Recipe
from tashif.search.results import Label
from tashif.search.sources import Original, PageSource
from tashif.textops.markup.unscored import UNSCORED
from tashif.traps.site import Site
from tashif.traps.step import with_traps

# In ems: the room of a word, whatever its letters are.
_ABOVE, _BELOW, _BESIDE = 0.85, 0.27, 0.1
_WIDEST_SPACE = 1.0


@dataclass(frozen=True, slots=True)
class PdfWord:
    """As `Word`, without the ink, which the page's image holds."""

    text: str
    language: str  # as of a `Run`
    face: Face  # the font of ours that is most like its own
    box: Box
    baseline: int
    pen: tuple[int, int]  # where it starts and ends, from the left
    figures: tuple[tuple[str, int, int], ...] = ()  # each `Glyph`, with its left and right
    spaced: bool = True
    typeface: int = 0  # shared by the words of one font of the PDF

    @property
    def room(self) -> Box:
        em, (start, end) = self.face.size, self.pen
        top, bottom = self.baseline - round(_ABOVE * em), self.baseline + round(_BELOW * em)
        return Box(start, top, end, bottom).grown(round(_BESIDE * em), 0)


@dataclass(frozen=True, slots=True)
class PdfField:
    role: str
    text: str
    line: int
    words: tuple[PdfWord, ...]
    spans: tuple[tuple[int, int], ...]  # of the truth
    kind: Kind = "text"
    path: str = ""


@dataclass(frozen=True, slots=True)
class PdfSource:
    label: ClassVar[Label] = "checked"

    id: str
    image: bytes  # a PNG; it is rung 0 as it stands
    dpi: int
    truth: str
    fields: tuple[PdfField, ...]
    languages: tuple[str, ...]
    answer: Json | None = None
    schema: Json | None = None

    def pages(self) -> Sequence[PageSource]:
        return (self,)

    def editable(self) -> None:
        return None

    def trap_site(self, page: Page) -> Site:
        """A field that cannot be wiped out whole and alone is a label, which no trap takes."""
        boxes = [(field, word.box) for field in self.fields for word in field.words]

        def offered(field: Field) -> list[Field]:
            own = self.fields[int(field.id)]
            others = [box for owner, box in boxes if owner is not own]
            is_free = own.text != UNSCORED and all(
                word.room.union(word.box) == word.room
                and not any(_meet(word.room, b) for b in others)
                for word in own.words
            )
            return [field if is_free else replace(field, role="label")]

        return Site(fixed=self._tree().with_fields(offered).lines())

    def draw(self, recipe: Recipe) -> Original:
        from tashif.degrade_img.sheet import decode, grey
        from tashif.render.losses import loss_of, with_covers
        from tashif.search.pdf_ink import PdfInk, wipe

        tree = with_traps(with_traps(self._tree(), recipe.traps), recipe.controls, is_twin=True)
        fields = list(tree.fields())
        lost = [self.fields[int(field.id)] for field in fields if loss_of(field)]
        image = decode(self.image)
        image = np.dstack([image] * 3) if image.ndim == 2 else image.copy()
        for word in (word for field in lost for word in field.words):
            wipe(image, word.room)
        kept = [own for field, own in zip(fields, self.fields, strict=True) if not loss_of(field)]
        ink = PdfInk(grey(image), [word for field in kept for word in field.words])
        placed = []
        for field, own in zip(fields, self.fields, strict=True):
            rooms = [replace(word, box=word.room, figures=()) for word in own.words]
            words = rooms if loss_of(field) else own.words
            runs = tuple(_runs(words, [ink.word(word) for word in words]))
            box = Box.around(run.box for run in runs)
            details = field.kind, field.path, own.line, field.mark
            placed.append(
                PlacedField(field.id, field.role, field.text, "printed", box, runs, *details)
            )
        truth = _without(self.truth, lost)
        page = Page(image, truth, tuple(placed), dpi=self.dpi, dark_ground=ink.dark_ground)
        return Original(
            with_covers(page, fields, Random(derive_seed(0, self.id, "covers"))),
            _with_nulls(self.answer, {field.path for field in lost if field.path}),
            tree.lines(),
            file=None if lost else (self.image, ".png"),
        )

    def _tree(self) -> Block:
        lines = []
        for number, own in groupby(enumerate(self.fields), lambda pair: pair[1].line):
            fields = (Field(str(n), f.role, f.text, f.kind, f.path, f.text) for n, f in own)
            lines.append(Block("line", tuple(fields), id=f"line{number}"))
        return Block("page", tuple(lines))


def _meet(one: Box, other: Box) -> bool:
    both = one.union(other)
    return both.width < one.width + other.width and both.height < one.height + other.height


def _runs(words: Sequence[PdfWord], inked: Sequence[Word]) -> Iterator[Run]:
    start = 0
    for end, word in enumerate(words, 1):
        reach = word.box.grown(round(_WIDEST_SPACE * word.face.size), 0)
        after = words[end] if end < len(words) else None
        is_level = after and abs(after.baseline - word.baseline) < word.face.size / 2
        if not (after and is_level and after.language == word.language and _meet(reach, after.box)):
            run = tuple(inked[start:end])
            yield Run(word.language, Box.around(each.box for each in run), run)
            start = end


def _without(truth: str, lost: Sequence[PdfField]) -> str:
    for start, end in sorted((span for field in lost for span in field.spans), reverse=True):
        truth = truth[:start] + UNSCORED + truth[end:]
    return truth


def _with_nulls(node: Any, paths: set[str], path: str = "") -> Any:
    if path in paths:
        return None
    if isinstance(node, dict):
        return {key: _with_nulls(each, paths, joined(path, key)) for key, each in node.items()}
    if isinstance(node, list):
        return [_with_nulls(each, paths, joined(path, n)) for n, each in enumerate(node)]
    return node
