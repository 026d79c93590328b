"""The result of an evaluation, as it is stored in JSON. Keys may be added, never renamed."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tashif.documents.parsed_values import unusable_values
from tashif.documents.problems import json_faults
from tashif.documents.text_files import read_text
from tashif.errors import InputError
from tashif.textops.normal_forms import Profile

SCHEMA_VERSION = 1
_MAX_RESULT_BYTES = 2048 << 20

Task = Literal["ocr", "extract"]
Inputs = Literal["images", "transcripts"]
FailureKind = Literal["engine", "transport", "missing"]
Interval = tuple[float, float]


class Model(BaseModel):
    """Keys that do not apply are left out of the JSON."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, exclude_none=True) + "\n"


class Reader(Model):
    """Who made the predictions, and how."""

    engine: str
    settings: dict[str, Any] = {}
    """All that can change a reply: model, prompt, token limit, versions. Never a key."""
    preprocess: tuple[str, ...] = ()
    """Empty for raw images."""


class Part(Model):
    """Which samples were scored: those that meet every condition given, and their twins."""

    of: int
    """How many the whole set has."""
    categories: tuple[str, ...] | None = None
    samples: tuple[str, ...] | None = None
    limit: int | None = None


class Protocol(Reader):
    task: Task
    inputs: Inputs
    normalize: Profile
    normalize_version: int
    case_blind: bool
    set_name: str
    set_digest: str
    """A hash of every sample's id, input, truth and answer."""
    tashif_version: str
    field_map: dict[str, str] | None = None
    """From the keys of the replies to those of the answers."""
    whole_documents: bool | None = None
    """Each sample is all the pages of a document."""
    part: Part | None = None
    """Left out when the whole set was scored."""


class Values(Model):
    """How the values of an answer came back."""

    right: int = Field(default=0, ge=0)
    wrong: int = Field(default=0, ge=0)
    """Another value was given in its place, or one was given where there is none."""
    missing: int = Field(default=0, ge=0)
    """No value was given."""
    extra: int = Field(default=0, ge=0)
    """Rows given that the document does not hold."""

    @property
    def total(self) -> int:
        return self.right + self.wrong + self.missing


def add_values(parts: Iterable[Values]) -> Values:
    rows = [(part.right, part.wrong, part.missing, part.extra) for part in parts]
    totals = map(sum, zip(*rows, strict=True))
    return Values.model_validate(dict(zip(Values.model_fields, totals, strict=False)))


class Mistake(Model):
    """A value that did not come back right."""

    path: str
    """In the answer, such as items/3/price. An extra row has its list's, such as items/*."""
    expected: str | None = None
    given: str | None = None
    verdict: Literal["wrong", "missing", "extra"]


class ErrorRise(Model):
    """How much higher an error is than on pages that are otherwise alike."""

    size: float
    """The mean over documents, each against itself."""
    interval: Interval | None = None
    """95%, by Student's t. There is none for a single document."""
    documents: int


class TrapCounts(Model):
    """How the values under one trap came back."""

    right: int = Field(default=0, ge=0)
    fooled: int = Field(default=0, ge=0)
    """The bait was given."""
    wrong: int = Field(default=0, ge=0)
    missing: int = Field(default=0, ge=0)
    inferred: int | None = Field(default=None, ge=0)
    """A hidden value was given all the same. It counts neither for nor against the model."""
    twin: "TrapCounts | None" = None
    """The same values on the pages without the trap."""
    rise: ErrorRise | None = None
    """In the share that is not right, against the twins. A single page has none."""

    @property
    def total(self) -> int:
        return self.right + self.fooled + self.wrong + self.missing

    @property
    def share_not_right(self) -> float:
        return 1 - self.right / self.total


class Tally(Model):
    """A rate before its division: edits over length, or right over all."""

    count: int = Field(ge=0)
    of: int = Field(ge=0)


class Scores(Model):
    cer: float | None = None
    """Edits over the truth's length, in graphemes. It can pass 1."""
    wer: float | None = None
    capped_cer: float | None = None
    """CER with no page counting for more than its length."""
    order_free_cer: float | None = None
    """CER with words matched wherever they stand."""
    number_accuracy: float | None = None
    teds: float | None = None
    formula_accuracy: float | None = None
    field_accuracy: float | None = None
    document_accuracy: float | None = None
    """The share of samples with every value right and no extra row."""
    values: Values | None = None
    fields: dict[str, Values] | None = None
    """`values` for each key, or for each whole pattern where two values share a key."""
    undoubted: Tally | None = None
    """Of the values that were not right, those given wrongly with no sign of doubt."""
    undoubted_share: float | None = None


class SampleResult(Scores):
    id: str
    document: str
    category: str
    rung: int | None = None
    """A trapped page and its twin are on no ladder, and have neither a rung nor a family."""
    family: str | None = None
    effects: tuple[str, ...] | None = None
    writing: tuple[str, ...] | None = None
    page: int | None = None
    pages: int | None = None
    traps: tuple[str, ...] | None = None
    twin: str | None = None
    by_trap: dict[str, TrapCounts] | None = None
    controls: dict[str, TrapCounts] | None = None
    """Only a twin has it: by trap, the values that stand for the trapped ones."""
    mistakes: tuple[Mistake, ...] | None = None
    """At most 1,000, with those that are only missing last."""
    wrote_table: bool | None = None
    """The reply holds a table. Left out where neither it nor the truth does."""
    tallies: dict[str, Tally] = {}
    """The numerator and denominator behind each rate but TEDS."""
    loop: bool = False
    cut: bool = False
    not_json: bool | None = None
    """In the extract task, the reply held no JSON object."""
    failure: FailureKind | None = None
    """The sample was scored as empty, for this reason."""
    error: str | None = None
    seconds: float | None = None
    reply: str | None = None
    """Its first 30,000 characters, so that the result can be shown without the saved replies."""

    @property
    def lists_every_mistake(self) -> bool:
        """Whether a value that is not among `mistakes` was right. Earlier results list none."""
        values = self.values
        if values is None:
            return False
        return values.wrong + values.missing + values.extra == len(self.mistakes or ())


class Group(Scores):
    count: int
    documents: int
    intervals: dict[str, Interval] = {}
    """95% intervals from a bootstrap over documents. There are none for a single document."""
    loops: int = 0
    cut: int = 0
    not_json: int | None = None
    wrote_tables: bool | None = None
    """False when truths have tables and no reply in the whole run has one: TEDS says nothing."""
    failures: int = 0
    """Pages on which the engine failed, `transport_failures` included."""
    transport_failures: int = 0
    missing: int = 0
    """Samples without a prediction file."""
    seconds_per_page: float | None = None
    rise: ErrorRise | None = None
    """Of an effect: in capped CER, or else in values not right, against the same pages on the
    same rungs without it."""


class RungBound(Model):
    rung: int
    documents: int
    right: int
    """Documents with every variant on this rung wholly right."""
    lower: float
    """The exact one-sided 95% bound on `right` over `documents`."""
    verdict: Literal["holds", "fails", "too_few"]


class BreakingPoint(Model):
    min_accuracy: float
    holds_up_to: int | None = None
    """The highest rung that holds, with all those below it."""
    documents_needed: int
    """The fewest documents that can show `min_accuracy`, if none has an error."""
    rungs: tuple[RungBound, ...]
    statement: str


class Confusion(Model):
    truth: str
    prediction: str
    count: int


class OnPhotos(Model):
    """On the pages that imitate the photos of `build --like`."""

    scores: dict[str, float]
    intervals: dict[str, Interval] = {}
    """95%, from a bootstrap over both documents and photos. There are none for one document."""
    pages: int
    documents: int
    photos: int
    eased_share: float
    """Of the pages: those that are milder than their photo. They make the scores too good."""
    beyond_share: float
    """Of the photos: those that are worse than any legible page."""
    incomplete_share: float
    """Of the photos: those with glare, a covered part or a cut edge, which no page has."""
    unmatched: tuple[str, ...] = ()
    """The measures that over a quarter of the pages miss."""


class Result(Model):
    schema_version: int = SCHEMA_VERSION
    protocol: Protocol
    overall: Group
    by_category: dict[str, Group]
    by_rung: dict[str, Group]
    by_family: dict[str, Group]
    by_writing: dict[str, Group] = {}
    """By writing edit. A sample counts under each of its edits, or under "none"."""
    by_effect: dict[str, Group] = {}
    """A sample without traps counts under each of its effects."""
    by_trap: dict[str, TrapCounts] = {}
    by_family_and_rung: dict[str, dict[str, Group]] = {}
    breaking_point: BreakingPoint | None = None
    like: OnPhotos | None = None
    confusions: tuple[Confusion, ...] = ()
    samples: tuple[SampleResult, ...]


def read_result(path: str | Path) -> Result:
    cure = "Make one with `tashif eval --json FILE`."
    try:
        content = json.loads(read_text(Path(path), _MAX_RESULT_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}). {cure}") from error
    version = content.get("schema_version") if isinstance(content, dict) else None
    # A set's manifest, which lists `files`, counts its versions apart.
    if isinstance(version, int) and version > SCHEMA_VERSION and "files" not in content:
        raise InputError(f"{path} was written by a newer Tashif (schema {version}). Upgrade.")
    if faults := unusable_values(content):
        raise InputError(f"{path} is not a result ({faults[0]}). {cure}")
    try:
        return Result.model_validate(content)
    except ValidationError as error:
        raise InputError(f"{path} is not a result ({json_faults(error)[0]}). {cure}") from error
