"""What the search hands over for one document: plain data, ready to be written as a set."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tashif.documents.schema import Json
from tashif.render.page import Status
from tashif.search.recipe import Recipe

# Clockwise from the text's top left, in the final image; four points unless the page is bent.
Polygon = tuple[tuple[float, float], ...]

# "checked": against known words. "inherited": against a real scan's own ink, a weaker claim.
Label = Literal["checked", "inherited"]


@dataclass(frozen=True, slots=True)
class LocatedWord:
    text: str
    polygon: Polygon


@dataclass(frozen=True, slots=True)
class LocatedField:
    role: str
    text: str
    polygon: Polygon
    status: Status = "printed"
    evidence: tuple[str, ...] | None = None  # for key fields: what confirmed the value
    path: str | None = None  # of its value in the answer, such as items/3/price
    line: int | None = None  # fields that share it are read as one line, or one row of a table
    trap: str | None = None
    bait: str | None = None  # its text as a fooled reader gives it
    span: tuple[int, int] | None = None  # of the trapped part of its text, if not all of it is
    control: str | None = None  # on a twin: the trap that this field is under on the trapped page


class Boxes(NamedTuple):
    fields: tuple[LocatedField, ...]
    words: tuple[LocatedWord, ...]
    lines: tuple[LocatedWord, ...]  # each field's visual lines, for exports of line images


@dataclass(frozen=True, slots=True)
class PageVariant:
    recipe: Recipe
    rung: int  # 0 is the undamaged page
    family: str  # print, paper, scan or camera; "clean" on rung 0
    damage: float
    image: bytes  # the file, exactly as it was checked
    suffix: str  # ".png" or ".jpg"
    truth: str
    answer: Json | None
    schema: Json | None
    fields: tuple[LocatedField, ...]
    words: tuple[LocatedWord, ...]
    lines: tuple[LocatedWord, ...]
    label: Label
    reading: str  # the guided reading; empty where the page was not read
    printed: str  # what a faultless `reading` would be
    error: float  # the target's error, 0 to 1


@dataclass(frozen=True, slots=True)
class TranscriptVariant:
    recipe: Recipe  # its page's recipe, plus the transcript steps
    rung: int
    family: str
    text: str
    answer: Json
    schema: Json
    cer: float  # against the reading that it descends from
    page: int | None  # its page's place in `Ladder.pages`; None when made from clean text


@dataclass(slots=True)
class SearchCounts:
    tried: int = 0
    read: int = 0  # new pages that passed every check and were read
    target_calls: int = 0
    cells: int = 0  # page-archive cells that apply to the document
    proposed: dict[str, int] = field(default_factory=dict)  # by effect
    refused: dict[str, int] = field(default_factory=dict)  # by check


@dataclass(frozen=True, slots=True)
class Ladder:
    pages: tuple[PageVariant, ...]  # rung 0 first, then by rung and family
    transcripts: tuple[TranscriptVariant, ...]
    counts: SearchCounts
    pairs: tuple[tuple[PageVariant, PageVariant], ...] = ()  # each trapped page, and its twin
