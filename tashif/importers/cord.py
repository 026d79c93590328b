"""CORD: receipts as `image/` and `json/` folders, or as the hub's Parquet files."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from tashif.dataset.polygons import around
from tashif.dataset.schema import Source
from tashif.documents.text_files import read_text
from tashif.importers.annotations import (
    MAX_ANNOTATION_BYTES,
    Coordinate,
    Files,
    ImportJob,
    annotated_scan,
    label_text,
    parsed,
)
from tashif.importers.parquet import packed_rows
from tashif.importers.reading_order import lines_of
from tashif.scans import ScanReference
from tashif.search.results import LocatedField, LocatedWord, Polygon
from tashif.textops.markup.unscored import UNSCORED

_CREDIT = "CORD: Park, Shin, Lee, Lee, Surh, Seo and Lee, NeurIPS Document Intelligence 2019"
_LICENCE = "CC BY 4.0"


class _Quad(BaseModel):
    x1: Coordinate
    y1: Coordinate
    x2: Coordinate
    y2: Coordinate
    x3: Coordinate
    y3: Coordinate
    x4: Coordinate
    y4: Coordinate

    @property
    def polygon(self) -> Polygon:
        return (self.x1, self.y1), (self.x2, self.y2), (self.x3, self.y3), (self.x4, self.y4)


class _Word(BaseModel):
    quad: _Quad
    text: str = ""
    is_key: bool = False  # a printed label, such as TOTAL


class _Line(BaseModel):
    words: list[_Word]
    category: str
    group_id: int = 0


class _Meta(BaseModel):
    split: str | None = None
    image_id: int | None = None


class _Receipt(BaseModel):
    valid_line: list[_Line]
    meta: _Meta = _Meta()
    dontcare: list[list[_Quad | _Word]] = []
    repeating_symbol: list[list[_Word] | _Word] = []


def read(job: ImportJob) -> Iterator[ScanReference]:
    files = Files(job.source)
    for image, found in files.annotated(".json"):
        with job.problems.gathered():
            text = read_text(found[0], MAX_ANNOTATION_BYTES)
            yield _scan(image, image.stem, parsed(_Receipt, text, found[0]))
    for path in files.ending(".parquet"):
        for row in packed_rows(path, job.scratch):
            with job.problems.gathered():
                receipt = parsed(_Receipt, str(row.columns.get("ground_truth")), row.place)
                yield _scan(row.unpack(), row.name, receipt)


def _scan(image: Path, name: str, receipt: _Receipt) -> ScanReference:
    words, lines, fields = [], list(_untranscribed(receipt)), []
    values: dict[str, list[str]] = {}
    groups = sorted({line.group_id for line in receipt.valid_line if line.category[:4] == "menu"})
    for line in receipt.valid_line:
        own = [LocatedWord(label_text(word.text), word.quad.polygon) for word in line.words]
        words += [word for word in own if word.text != UNSCORED]
        lines += lines_of(own)
        value = [w for w, given in zip(own, line.words, strict=True) if not given.is_key]
        if text := " ".join(word.text for word in value if word.text != UNSCORED):
            fields.append(LocatedField(line.category, text, around(w.polygon for w in value)))
            key = line.category
            if key.startswith("menu."):
                key = key.replace(".", f".{groups.index(line.group_id) + 1}.", 1)
            values.setdefault(key, []).append(text)
    meta = receipt.meta
    if meta.split and meta.image_id is not None:  # file names repeat from one split to the next
        name = f"{meta.split}-{meta.image_id:05}"
    return annotated_scan(
        image,
        Source(name="cord", id=name, credit=_CREDIT, licence=_LICENCE),
        "invoices_receipts",
        lines=lines,
        words=words,
        fields=fields,
        key_values={key: " ".join(texts) for key, texts in values.items()},
    )


def _untranscribed(receipt: _Receipt) -> Iterator[LocatedWord]:
    """Rules of repeated symbols, and text that the annotators set aside."""
    for group in (*receipt.dontcare, *receipt.repeating_symbol):
        parts = group if isinstance(group, list) else [group]
        quads = [part.quad if isinstance(part, _Word) else part for part in parts]
        if quads:
            yield LocatedWord(UNSCORED, around(quad.polygon for quad in quads))
