"""FUNSD: scanned forms, from the authors' folders or from the copy on the Hugging Face hub."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, StringConstraints

from tashif.dataset.polygons import around, rectangle
from tashif.dataset.schema import Source
from tashif.documents.images import check_image
from tashif.documents.text_files import read_text
from tashif.errors import InputError
from tashif.importers import hub
from tashif.importers.annotations import (
    MAX_ANNOTATION_BYTES,
    Corners,
    Files,
    ImportJob,
    annotated_scan,
    label_text,
    parsed,
)
from tashif.importers.parquet import PackedRow, packed_rows
from tashif.importers.reading_order import lines_of
from tashif.scans import ScanReference
from tashif.scans.find import with_safe_ids
from tashif.search.results import LocatedField, LocatedWord
from tashif.textops.markup.unscored import UNSCORED

_CREDIT = "FUNSD: Jaume, Ekenel and Thiran, ICDAR-OST 2019"
_LICENCE = "Non-commercial research and education only"
_HUB_SET = "nielsr/funsd"
_HUB_FILES = ("data/train-00000-of-00001.parquet", "data/test-00000-of-00001.parquet")
_HUB_SCALE = 1000  # its boxes are in thousandths of the page
_HUB_LABELS = ("other", "header", "question", "answer")  # tags are O, then B- and I- of the rest

_Loader = Callable[[], ScanReference]


class _Word(BaseModel):
    text: str
    box: Corners


class _Entity(BaseModel):
    words: list[_Word]
    label: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)] = "other"
    id: int | None = None
    linking: list[tuple[int, int]] = []


class _Form(BaseModel):
    form: list[_Entity]


class _HubForm(BaseModel):
    words: list[str]
    bboxes: list[Corners]
    ner_tags: list[int]


def read(job: ImportJob) -> Iterator[ScanReference]:
    for load in _in_folder(job.source):
        with job.problems.gathered():
            yield load()


def pick_forms(
    ids: Sequence[int], folder: Path | None, revision: str | None
) -> tuple[ScanReference, ...]:
    """The forms at these places in name order, counted from 0. A folder is preferred to the hub."""
    if folder is not None:
        if not folder.is_dir():
            raise InputError(f"--funsd-dir {folder} is not a folder.")
        forms = _in_folder(folder)
    elif revision is not None:
        forms = _on_hub(revision)
    else:
        raise InputError("--funsd-ids needs --funsd-dir or --funsd-revision.")
    if not forms:
        raise InputError(f"{folder or _HUB_SET} holds no FUNSD form with its annotation.")
    if outside := [place for place in ids if not 0 <= place < len(forms)]:
        raise InputError(
            f"--funsd-ids {outside[0]}: there are {len(forms)} forms, from 0 to {len(forms) - 1}."
        )
    return with_safe_ids([forms[place]() for place in dict.fromkeys(ids)])


def _in_folder(folder: Path) -> list[_Loader]:
    def load(image: Path, annotation: Path) -> ScanReference:
        form = parsed(_Form, read_text(annotation, MAX_ANNOTATION_BYTES), annotation)
        return _scan(image, image.stem, form.form)

    return [partial(load, image, found[0]) for image, found in Files(folder).annotated(".json")]


def _on_hub(revision: str) -> list[_Loader]:
    paths = [hub.download(_HUB_SET, revision, name) for name in _HUB_FILES]
    rows = [row for path in paths for row in packed_rows(path, path.parent)]
    return [partial(_hub_scan, row, revision) for row in sorted(rows, key=lambda row: row.name)]


def _hub_scan(row: PackedRow, revision: str) -> ScanReference:
    form = parsed(_HubForm, row.json, row.place)
    if not len(form.words) == len(form.bboxes) == len(form.ner_tags):
        raise InputError(f"{row.place}: its words, boxes and tags differ in number.")
    image = row.unpack()
    across, down = (side / _HUB_SCALE for side in check_image(image)[0])
    entities: list[_Entity] = []
    for text, (x1, y1, x2, y2), tag in zip(form.words, form.bboxes, form.ner_tags, strict=True):
        label = _HUB_LABELS[(tag + 1) // 2 % len(_HUB_LABELS)]
        if tag == 0 or tag % 2 or not entities or entities[-1].label != label:
            entities.append(_Entity(words=[], label=label))
        box = (round(x1 * across), round(y1 * down), round(x2 * across), round(y2 * down))
        entities[-1].words.append(_Word(text=text, box=box))
    return _scan(image, row.name, entities, revision)


def _scan(
    image: Path, name: str, entities: list[_Entity], revision: str | None = None
) -> ScanReference:
    words, lines, fields = [], [], {}
    for place, entity in enumerate(entities):
        own = [LocatedWord(label_text(word.text), rectangle(*word.box)) for word in entity.words]
        lines += lines_of(own)
        if read := [word for word in own if word.text != UNSCORED]:
            words += read
            fields[place if entity.id is None else entity.id] = LocatedField(
                entity.label, " ".join(w.text for w in read), around(w.polygon for w in read)
            )
    answers: dict[str, list[str]] = {}
    for link in sorted({link for entity in entities for link in entity.linking}):
        question, answer = (fields.get(end) for end in link)
        if question and answer and (question.role, answer.role) == ("question", "answer"):
            answers.setdefault(question.text, []).append(answer.text)
    return annotated_scan(
        image,
        Source(name="funsd", id=name, revision=revision, credit=_CREDIT, licence=_LICENCE),
        "forms",
        lines=lines,
        words=words,
        fields=list(fields.values()),
        key_values={question: "; ".join(found) for question, found in answers.items()},
    )
