"""A page of a born-digital PDF as a source: its pixels are given, and its words are known."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tashif.documents.model import Block, Field
from tashif.documents.schema import Json, Kind, joined
from tashif.documents.seeds import derive_seed
from tashif.render.page import Box, Face, Glyph, Page, Pixels, PlacedField, Run, Word
from tashif.search.recipe import Recipe
from tashif.search.results import Label
from tashif.search.sources import Original, PageSource
from tashif.textops.markup.unscored import UNSCORED
from tashif.traps.site import Site
from tashif.traps.step import with_traps

# In ems: the room of a word, whatever its letters are.
_ABOVE, _BELOW, _BESIDE = 0.85, 0.27, 0.1
_WIDEST_SPACE = 1.0
_LIGHT_ON_DARK = 0.7  # times its size: no rival can be drawn for it, so it is given less blur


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
        from tashif.degrade_img.sheet import USUAL_EM, decode, grey
        from tashif.ocr.cleaning import EvenPage
        from tashif.render.losses import loss_of, with_covers

        tree = with_traps(with_traps(self._tree(), recipe.traps), recipe.controls, is_twin=True)
        fields = list(tree.fields())
        lost = [self.fields[int(field.id)] for field in fields if loss_of(field)]
        image = decode(self.image)
        image = np.dstack([image] * 3) if image.ndim == 2 else image.copy()
        for word in (word for field in lost for word in field.words):
            _wipe(image, word.room.clipped(image.shape[1], image.shape[0]))
        luma = grey(image)
        even = EvenPage(luma, USUAL_EM)
        placed = []
        for field, own in zip(fields, self.fields, strict=True):
            words = [replace(w, box=w.room) for w in own.words] if loss_of(field) else own.words
            runs = tuple(_runs(words, [_with_ink(word, luma, even.darkness) for word in words]))
            box = Box.around(run.box for run in runs)
            details = field.kind, field.path, own.line, field.mark
            placed.append(
                PlacedField(field.id, field.role, field.text, "printed", box, runs, *details)
            )
        page = Page(image, _without(self.truth, lost), tuple(placed), dpi=self.dpi)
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


def _rim(image: Pixels, box: Box) -> Pixels:
    patch = image[box.slices]
    return np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])


def _wipe(image: Pixels, room: Box) -> None:
    """With the colour around it, so that no pixel is left that the value had a part in."""
    around = room.grown(1, 1).clipped(image.shape[1], image.shape[0])
    image[room.slices] = np.median(_rim(image, around), axis=0)


def _with_ink(word: PdfWord, luma: Pixels, darkness: Callable[[Box], NDArray[np.float32]]) -> Word:
    box, face, figures = word.box, word.face, word.figures
    dark = np.maximum(darkness(box), 0)
    around = box.grown(2, 2).clipped(luma.shape[1], luma.shape[0])
    paper, patch = float(np.median(_rim(luma, around))), luma[around.slices]
    if word.text == UNSCORED:  # without ink, it is not judged
        dark[:] = 0
    elif patch.max() - paper > paper - patch.min():  # then the dark between its strokes is judged
        face, figures = replace(face, size=round(_LIGHT_ON_DARK * face.size)), ()
    ink = np.rint(dark * (255 / max(float(dark.max()), 1e-6))).astype(np.uint8)
    glyphs = []
    for char, left, right in figures:
        own = ink[:, left - box.left : right - box.left]
        glyphs.append(Glyph(char, face, box._replace(left=left, right=right), own, word.baseline))
    return Word(word.text, face, box, ink, word.baseline, tuple(glyphs), word.spaced)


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
