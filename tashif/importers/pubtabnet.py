"""PubTabNet: table images, and a JSON Lines file of their structure and cells."""

import html
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from tashif.dataset.polygons import rectangle
from tashif.dataset.schema import Source
from tashif.documents.truth_form import truth_form
from tashif.errors import InputError
from tashif.importers.annotations import Corners, Files, ImportJob, annotated_scan, parsed
from tashif.scans import ScanReference
from tashif.search.results import LocatedField

logger = logging.getLogger(__name__)

_CREDIT = "PubTabNet: Zhong, ShafieiBavani and Jimeno Yepes, IBM, 2019"
_LICENCE = "Annotations: CDLA-Permissive-1.0. Images: the PMC Open Access Subset's terms"
_FILE_NAME = re.compile(rb'"filename"\s*:\s*"([^"]*)"')
_TAG = re.compile(r"</?\w+>")


class _Tokens(BaseModel):
    tokens: list[str]  # a cell's are single characters and whole tags
    bbox: Corners | None = None


class _Html(BaseModel):
    structure: _Tokens
    cells: list[_Tokens]


class _Entry(BaseModel):
    html: _Html


def read(job: ImportJob) -> Iterator[ScanReference]:
    """Takes the tables whose images are under the source, so `pubtabnet/val` is one split."""
    folder = job.source if job.source.is_dir() else job.source.parent
    files = Files(folder)
    listings = files.ending(".jsonl") or sorted(folder.resolve().parent.glob("*.jsonl"))
    images = {image.name: image for image in files.images}
    for listing in listings if job.source.is_dir() else [job.source]:
        with listing.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                place, name = f"{listing}, line {number}", _FILE_NAME.search(line)
                if name is None and line.strip():
                    job.problems.add(f'{place}: expected an object with a "filename".')
                elif name and (image := images.pop(name[1].decode(errors="replace"), None)):
                    with job.problems.gathered():
                        entry = parsed(_Entry, line.decode("utf-8-sig", "replace"), place)
                        yield _scan(image, entry.html, place)
    if images:
        logger.warning("%d images have no annotation, such as %s.", len(images), min(images))


def _scan(image: Path, table: _Html, place: str) -> ScanReference:
    if table.structure.tokens.count("</td>") != len(table.cells):
        raise InputError(f"{place}: the structure and the list of cells differ in length.")
    structure, texts = table.structure.tokens, list(map(_cell_markup, table.cells))
    fields = [
        LocatedField("cell", text, rectangle(*cell.bbox))
        for cell in table.cells
        if cell.bbox and (text := _cell_text(cell))
    ]
    source = Source(name="pubtabnet", id=image.stem, credit=_CREDIT, licence=_LICENCE)
    truth = _markdown(structure, texts) or _html(structure, texts)
    return annotated_scan(image, source, "tables", fields=fields, truth=truth)


def _cell_markup(cell: _Tokens) -> str:
    parts = (t if _TAG.fullmatch(t) else html.escape(t, quote=False) for t in cell.tokens)
    return truth_form("".join(parts))


def _cell_text(cell: _Tokens) -> str:
    return " ".join(truth_form("".join(t for t in cell.tokens if not _TAG.fullmatch(t))).split())


def _html(structure: list[str], texts: list[str]) -> str:
    cells = iter(texts)
    inside = "".join(next(cells) + token if token == "</td>" else token for token in structure)
    return f"<table>{inside}</table>"


def _markdown(structure: list[str], texts: list[str]) -> str | None:
    """None unless Markdown can hold the table: one head row with text, no spans, no short rows."""
    skeleton = "".join(structure)
    widths = {row.count("</td>") for row in skeleton.split("<tr>")[1:]}
    head_rows = skeleton.rpartition("</thead>")[0].count("<tr>")
    if head_rows != 1 or len(widths) != 1 or "span=" in skeleton:
        return None
    cells = [re.sub(r"[|\\]", r"\\\g<0>", text.strip()) for text in texts]
    width = widths.pop()
    if not any(cells[:width]):
        return None
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    rows.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
