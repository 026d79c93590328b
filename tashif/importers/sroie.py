"""SROIE: receipts, each with a box file of lines and a file of four key fields."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import RootModel

from tashif.dataset.schema import Source
from tashif.documents.text_files import read_text
from tashif.errors import InputError
from tashif.importers.annotations import (
    MAX_ANNOTATION_BYTES,
    Files,
    ImportJob,
    annotated_scan,
    label_text,
    parsed,
)
from tashif.scans import ScanReference
from tashif.scans.folder import BOX_LINE
from tashif.search.results import LocatedWord
from tashif.textops.markup.unscored import UNSCORED

_CREDIT = "SROIE: Huang, Chen, He, Bai, Karatzas, Lu and Jawahar, ICDAR 2019"
_LICENCE = "The terms of the ICDAR 2019 Robust Reading Competition"
_PLACEHOLDERS = ("***", "###")
_KeyFields = RootModel[dict[str, str]]


def read(job: ImportJob) -> Iterator[ScanReference]:
    for image, files in Files(job.source).annotated(".txt", ".csv", ".json"):
        with job.problems.gathered():
            yield _receipt(image, files)


def _receipt(image: Path, files: list[Path]) -> ScanReference:
    texts = {path: read_text(path, MAX_ANNOTATION_BYTES) for path in files}
    keys = [path for path, text in texts.items() if text.lstrip().startswith("{")]
    boxes = [path for path in texts if path not in keys]
    if not boxes:
        raise InputError(f"{image}: has key fields but no box file; add the task 1 files.")
    key_values = parsed(_KeyFields, texts[keys[0]], keys[0]).root if keys else {}
    return annotated_scan(
        image,
        Source(name="sroie", id=image.stem, credit=_CREDIT, licence=_LICENCE),
        "invoices_receipts",
        lines=list(_lines(texts[boxes[0]], boxes[0])),
        key_values={key: value for key, value in key_values.items() if value.strip()},
        case_blind=True,
    )


def _lines(text: str, path: Path) -> Iterator[LocatedWord]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        parts = BOX_LINE.fullmatch(line)
        if parts is None:
            raise InputError(f"{path}, line {number}: expected eight coordinates, then the text.")
        values = [float(value) for value in parts[1].split(",")[:8]]
        yield LocatedWord(
            UNSCORED if parts[2].strip() in _PLACEHOLDERS else label_text(parts[2]),
            tuple(zip(values[::2], values[1::2], strict=True)),
        )
