"""A drawn page: its pixels, its truth, and the place and ink of everything written on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tashif.documents.model import Mark
from tashif.documents.schema import Kind

Pixels = NDArray[np.uint8]
Status = Literal["printed", "handwritten", "struck", "hidden"]
# "thermal" is a till roll; "form" is a pre-printed form or carbon set that was filled in later.
Medium = Literal["paper", "screen", "thermal", "form"]


class Box(NamedTuple):
    """Whole pixels; `right` and `bottom` are just outside."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    def moved(self, x: int, y: int) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def grown(self, x: int, y: int) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def clipped(self, width: int, height: int) -> "Box":
        return Box(
            max(self.left, 0), max(self.top, 0), min(self.right, width), min(self.bottom, height)
        )

    def union(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )


@dataclass(frozen=True, slots=True)
class Face:
    """A font at a size in pixels to the em."""

    font: str
    size: int


@dataclass(frozen=True, slots=True)
class SampledFace(Face):
    """Stands in for a font that we do not have, with those of its glyphs that a page shows."""

    specimens: tuple[tuple[str, Box, bytes], ...] = ()  # each on baseline 0, with its coverage


@dataclass(frozen=True, slots=True, eq=False)
class Glyph:
    """A digit, or a separator between digits. Each is drawn alone, so rivals can take its place."""

    char: str
    face: Face
    box: Box  # tight around `ink`
    ink: Pixels  # coverage: 0 is paper, 255 is full ink
    baseline: int

    def moved(self, x: int, y: int) -> "Glyph":
        return Glyph(self.char, self.face, self.box.moved(x, y), self.ink, self.baseline + y)


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """Text between spaces or changes of script or direction. In Chinese, one character."""

    text: str
    face: Face  # of most of its letters
    box: Box  # tight around `ink`
    ink: Pixels  # coverage, without any stroke through it
    baseline: int
    glyphs: tuple[Glyph, ...] = ()  # left to right
    spaced: bool = True  # false when no space parts it from the word before it in its field

    def moved(self, x: int, y: int) -> "Word":
        glyphs = tuple(glyph.moved(x, y) for glyph in self.glyphs)
        box = self.box.moved(x, y)
        return Word(self.text, self.face, box, self.ink, self.baseline + y, glyphs, self.spaced)


@dataclass(frozen=True, slots=True, eq=False)
class Run:
    """Neighbouring words of one field, on one visual line and in one language."""

    language: str  # Tesseract's code; "indic" for Arabic-Indic or Persian numbers, "math" for LaTeX
    box: Box
    words: tuple[Word, ...]  # in logical order

    @property
    def text(self) -> str:
        return "".join(" " * word.spaced + word.text for word in self.words).lstrip()


@dataclass(frozen=True, slots=True, eq=False)
class PlacedField:
    """A field as drawn. A corrected one appears as its struck values, then its handwritten one."""

    id: str
    role: str
    text: str
    status: Status
    box: Box
    runs: tuple[Run, ...]  # in logical order
    kind: Kind = "text"
    path: str = ""  # of its value in the page's answer, such as items/3/price
    line: int = 0  # fields that share it are read as one line, or one row of a table
    mark: Mark | None = None

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for run in self.runs for word in run.words)


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    image: Pixels  # height x width x RGB; all text is darker than what is behind it
    truth: str
    fields: tuple[PlacedField, ...]  # every piece of text in `truth`, in its order
    medium: Medium = "paper"
    layout: str = ""  # the name of the template or layout
    gaps: tuple[PlacedField, ...] = ()  # where a value is hidden or left out; they have no runs
    dpi: int | None = None  # None for scans, and for pages drawn as the first release drew them
    preprinted: Pixels | None = None  # height x width: the blank form's rules and bands, in grey
    dark_ground: NDArray[np.bool_] | None = None  # height x width: where the text is light instead

    @property
    def size(self) -> tuple[int, int]:
        return self.image.shape[1], self.image.shape[0]


def dark_on_light(luma: Pixels, dark_ground: NDArray[np.bool_] | None) -> Pixels:
    """The top rows of a page, with the negative of any ground that has light text."""
    return luma if dark_ground is None else np.where(dark_ground[: len(luma)], ~luma, luma)
