"""The JSON files of a set. Keys may be added; none is renamed or changes its meaning."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from tashif.documents.schema import Json
from tashif.photos.look import Measures
from tashif.search.recipe import Recipe
from tashif.search.results import Label, LocatedField, LocatedWord

SCHEMA_VERSION = 2

MANIFEST = "manifest.json"
JOURNAL = "unfinished.sqlite"  # stands in a set's folder for as long as there is work left
CATALOGUE = "catalogue.json"
UNCATEGORISED = "uncategorised"
GENERATED = "generated"  # the name of the source of the documents that we make up


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore")


class Source(Record):
    """Where a sample's document came from."""

    name: str  # "generated", "records", "scans", "funsd", ...
    id: str | None = None  # the document's id there
    seed: int | None = None
    revision: str | None = None
    credit: str | None = None
    licence: str | None = None


class Imitation(Record):
    """Of a page of `build --like`."""

    photo: int  # its place among the measures in the generator's settings
    eased: bool  # it is milder than that photo, or its label would not have held
    measures: Measures | None = None


class Sample(Record):
    id: str
    image: str  # paths are relative to the set, with forward slashes
    ground_truth: str
    category: str
    source: Source
    sha256: str  # of the image
    annotation: str | None = None
    document: str | None = None
    page: int | None = None  # from 1; its answer is that of this page alone
    pages: int | None = None  # of its document
    rung: int | None = None
    family: str | None = None
    scene: str | None = None
    writing: tuple[str, ...] | None = None  # the operators of its writing edits
    traps: tuple[str, ...] | None = None
    twin: str | None = None  # the id of the same page without its traps
    effects: tuple[str, ...] | None = None  # of its damage
    like: Imitation | None = None
    label: Label | None = None
    languages: tuple[str, ...] | None = None  # Tesseract's codes
    case_blind: bool | None = None  # the truth has no case
    answer_only: bool | None = None  # there is no transcript: score the answer alone
    damage: float | None = None  # as in its annotation
    error: float | None = None
    truth_sha256: str | None = None
    annotation_sha256: str | None = None


class Transcript(Record):
    id: str
    text: str  # a path
    document: str
    rung: int
    family: str
    annotation: str
    category: str | None = None
    page: str | None = None  # the sample whose reading it descends from
    sha256: str | None = None  # of the text
    annotation_sha256: str | None = None


class Generator(Record):
    name: str = "tashif"
    command: str  # "build", "release", "import" or "paper"
    seed: int | None = None
    settings: dict[str, Any] = {}
    versions: dict[str, str] = {}  # of tashif, libraries, shaper, fonts and OCR models


class SearchTotals(Record):
    """What the search did, summed over documents."""

    tried: int = 0
    read: int = 0  # new pages that passed every check and were read
    target_calls: int = 0
    cells: int = 0  # of the page archives
    cells_filled: int = 0
    proposed: dict[str, int] = {}  # by effect
    kept: dict[str, int] = {}  # by effect: its steps in the set's recipes
    refused: dict[str, int] = {}  # by check


class Skipped(Record):
    """A document that gave no samples."""

    document: str
    reason: str


class Manifest(Record):
    schema_version: int = SCHEMA_VERSION
    generator: Generator
    samples: tuple[Sample, ...] = ()
    transcripts: tuple[Transcript, ...] = ()
    catalogue: str | None = None  # a path
    search: SearchTotals | None = None
    skipped: tuple[Skipped, ...] = ()
    files: dict[str, str] = {}  # the SHA-256 of every other file: sources, catalogue, index


class Annotation(Record):
    answer: Json | None = None
    answer_schema: dict[str, Any] | None = None  # a JSON Schema; left out for an order's answer
    fields: tuple[LocatedField, ...] = ()
    words: tuple[LocatedWord, ...] = ()
    lines: tuple[LocatedWord, ...] = ()
    recipe: Recipe | None = None
    damage: float | None = None
    reading: str | None = None  # the guided reading
    printed: str | None = None  # what a faultless reading would be
    error: float | None = None
    key_values: dict[str, str] | None = None  # an imported set's own key fields
