"""What is evaluated: a set's images or its transcripts, each with what it should be read as."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from tashif.dataset.hashes import sha256
from tashif.dataset.load import LoadedSet
from tashif.dataset.schema import Sample, Transcript
from tashif.documents import images
from tashif.documents.problems import Problems
from tashif.documents.schema import Schema, infer_schema, read_schema
from tashif.errors import InputError
from tashif.evaluate.results import Inputs, Task
from tashif.evaluate.whole_documents import WholeDocument, merged_labels
from tashif.progress import Progress
from tashif.scoring.outcomes import Labels, value_text, values_of
from tashif.scoring.printed import PrintedField, PrintedLine, lines_of
from tashif.scoring.text import reply_lines
from tashif.scoring.transcribed import ORDER, is_order, standing

Entry = Sample | Transcript


Content = bytes | str | tuple[bytes, ...]  # an image, a transcript, or a document's pages


@dataclass(frozen=True, slots=True)
class Expected:
    truth: str | None  # None where only the answer is scored
    labels: Labels | None = None  # None where there is no answer
    identity: str = "None, None"  # the answer and the key values, as a set's digest hashes them
    effects: tuple[str, ...] = ()
    traps: tuple[str, ...] = ()  # that it has, or that a twin is without
    is_twin: bool = False
    lines: Sequence[PrintedLine] = ()  # of a page that has `traps`


@dataclass(frozen=True, slots=True)
class _Step:
    effect: str = ""  # of damage
    name: str = ""  # of a trap


@dataclass(frozen=True, slots=True)
class _Recipe:
    pixels: tuple[_Step, ...] = ()
    controls: tuple[_Step, ...] = ()


@dataclass(frozen=True, slots=True)
class _Answers:
    """The part of an annotation that is always scored. Its polygons take far longer to read."""

    answer: dict[str, Any] | list[Any] | None = None
    answer_schema: dict[str, Any] | None = None
    key_values: dict[str, str] | None = None
    recipe: _Recipe | None = None


@dataclass(frozen=True, slots=True)
class _Field:
    text: str
    status: str = "printed"
    path: str | None = None
    line: int | None = None
    trap: str | None = None
    control: str | None = None
    bait: str | None = None
    span: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class _Fields:
    fields: tuple[_Field, ...] = ()


_ANSWERS = TypeAdapter(_Answers)
_FIELDS = TypeAdapter(_Fields)


def choose_entries(
    loaded: LoadedSet, task: Task, inputs: Inputs | None
) -> tuple[Inputs, Sequence[Entry]]:
    manifest = loaded.manifest
    chosen = inputs or ("images" if manifest.samples or not manifest.transcripts else "transcripts")
    if chosen == "transcripts" and task != "extract":
        raise InputError("Transcripts are already text: score them with --task extract.")
    entries: Sequence[Entry] = manifest.samples if chosen == "images" else manifest.transcripts
    if not entries:
        raise InputError(f"{loaded.root} has no {chosen}.")
    if task == "extract":
        entries = [entry for entry in entries if read_schema_of(loaded, entry)]
        if not entries:
            raise InputError(
                f"{loaded.root} has no answers, so --task extract has nothing to score. "
                "Use --task ocr."
            )
    return chosen, entries


def read_schema_of(loaded: LoadedSet, entry: Entry) -> Schema | None:
    """The schema of its answer, if it has one."""
    page = pages_of(entry)[0]
    found = _read_answer(loaded, page, _stored_answers(loaded, page))
    return found and found[1]


def read_expected(loaded: LoadedSet, entry: Entry, task: Task) -> Expected:
    if isinstance(entry, WholeDocument):
        pages = [read_expected(loaded, page, task) for page in entry.members]
        labelled = [page.labels for page in pages if page.labels]
        schemas = {page.schema for page in labelled}
        answers = (page.answer for page in labelled)
        schema = schemas.pop() if len(schemas) == 1 else read_schema(infer_schema(*answers))
        effects = tuple(dict.fromkeys(effect for page in pages for effect in page.effects))
        identity = "".join(page.identity for page in pages)
        return Expected(None, merged_labels(labelled, schema), identity, effects)
    stored = _stored_answers(loaded, entry)
    found = _read_answer(loaded, entry, stored)
    if isinstance(entry, Transcript):
        labels = found and Labels(found[0], found[1], text=loaded.text(entry))
        return Expected(None, labels, found[2]) if found else Expected(None)
    truth = loaded.truth(entry) if task == "ocr" and not entry.answer_only else None
    recipe = stored.recipe or _Recipe()
    expected = Expected(
        truth,
        effects=entry.effects or tuple(step.effect for step in recipe.pixels),
        traps=entry.traps or tuple(step.name for step in recipe.controls),
        is_twin=bool(recipe.controls),
    )
    if expected.traps:
        expected = replace(expected, lines=_printed_lines(loaded, entry, found and found[1]))
    if found is None:
        return expected
    answer, schema, identity = found
    # A trap is there to fool a parser too, so a trapped order and its twin are read in place.
    is_parsed = task == "ocr" and is_order(schema)
    lines = expected.lines or ([] if is_parsed else _printed_lines(loaded, entry, schema))
    if lines and (task == "extract" or any(field.path for line in lines for field in line)):
        text = "\n".join(" ".join(f.text for f in line if not f.loss) for line in lines)
    else:
        text = standing(reply_lines(truth)) if truth else ""
    return replace(expected, labels=Labels(answer, schema, lines, text), identity=identity)


def _stored_answers(loaded: LoadedSet, entry: Entry) -> _Answers:
    return loaded.parsed(entry.annotation, _ANSWERS) if entry.annotation else _Answers()


def _read_answer(
    loaded: LoadedSet, entry: Entry, found: _Answers
) -> tuple[Any, Schema, str] | None:
    """The answer, its schema and its `Expected.identity`."""
    if entry.annotation is None:
        return None
    filled = {
        key: value for key, value in (found.key_values or {}).items() if value.strip()
    } or None
    answer: Any = filled if found.answer is None else found.answer
    if answer is None:
        return None
    name = f"{loaded.root / entry.annotation}: answer_schema"
    if found.answer_schema is not None:
        schema = read_schema(found.answer_schema, name)
    elif found.answer is not None and ORDER.properties.keys() == set(map(str, answer)):
        schema = ORDER
    else:
        schema = read_schema(infer_schema(answer), name)
    return answer, schema, f"{_answer_identity(found, schema)}, {filled!r}"


def _answer_identity(found: _Answers, schema: Schema) -> str:
    if found.answer is None:
        return "None"
    if schema is not ORDER or any(value is None for *_, value in values_of(found.answer, ORDER)):
        return json.dumps([found.answer, found.answer_schema], sort_keys=True)
    # An order is spelt as the first release spelt it, so that its sets keep their digests.
    date, *cells = (value_text(value) or "" for *_, value in values_of(found.answer, ORDER))
    row = "AnswerItem(item={!r}, quantity=Decimal({!r}), unit={!r}, price=Decimal({!r}))"
    rows = [row.format(*cells[start : start + 4]) for start in range(0, len(cells), 4)]
    return f"Answer(date={date!r}, items=({', '.join(rows)}{',' * (len(rows) == 1)}))"


def _printed_lines(loaded: LoadedSet, sample: Sample, schema: Schema | None) -> list[PrintedLine]:
    def printed(field: _Field) -> PrintedField:
        part = schema.at(field.path) if schema and field.path else None
        stands = field.status in ("printed", "handwritten")
        kind = part.kind if part else "text"
        plain = PrintedField("", field.text, kind, field.path or "", optional=not stands)
        if trap := field.trap or field.control:
            return plain.under(trap, field.bait or "", field.span, field.status == "hidden")
        return plain

    fields = loaded.parsed(sample.annotation, _FIELDS).fields if sample.annotation else ()
    return lines_of((field.line, printed(field)) for field in fields)


def pages_of(entry: Entry) -> Sequence[Entry]:
    return entry.members if isinstance(entry, WholeDocument) else (entry,)


def read_input(loaded: LoadedSet, entry: Entry) -> Content:
    """The file as it is. Only a page that a viewer would turn, stretch or join is encoded anew."""

    def image(sample: Sample) -> bytes:
        content = loaded.image(sample)
        return content if loaded.is_ours else images.plain_file(content)

    if isinstance(entry, Transcript):
        return loaded.text(entry)
    return tuple(map(image, entry.members)) if isinstance(entry, WholeDocument) else image(entry)


def input_hash(content: Content) -> str:
    if isinstance(content, tuple):
        content = "".join(map(sha256, content))
    return sha256(content.encode() if isinstance(content, str) else content)


def check_files(
    loaded: LoadedSet, entries: Sequence[Entry], task: Task, progress: Progress
) -> None:
    """Find every unreadable file now, and not after hours of a model's time."""
    problems = Problems(str(loaded.root))
    pages = [page for entry in entries for page in pages_of(entry)]
    for entry in progress.track(pages, "checking", len(pages)):
        try:
            read_expected(loaded, entry, task)
            if isinstance(entry, Transcript):
                loaded.text(entry)
                continue
            sizes = images.check_image(loaded.path(entry.image))
            if not images.within_limits(images.stacked_size(sizes)):
                problems.add(
                    f"{entry.image}: its {len(sizes)} pages are too many to join; split it."
                )
        except InputError as error:
            problems.add(str(error))
    problems.raise_any()


def languages_of(entry: Entry) -> tuple[str, ...]:
    return (entry.languages or ()) if isinstance(entry, Sample) else ()
