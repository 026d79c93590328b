"""OmniDocBench: page images, and one JSON file of their blocks in reading order."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import Annotated

from pydantic import BaseModel, Field, RootModel

from tashif.dataset.schema import Source
from tashif.documents.text_files import read_text
from tashif.documents.truth_form import truth_form
from tashif.errors import InputError
from tashif.importers.annotations import Coordinate, Files, ImportJob, annotated_scan, parsed
from tashif.scans import ScanReference
from tashif.search.results import LocatedField, Polygon
from tashif.textops.markup.unscored import UNSCORED, unscored

logger = logging.getLogger(__name__)

_CREDIT = "OmniDocBench: Ouyang et al., OpenDataLab, CVPR 2025"
_LICENCE = "For research only, not for commercial use"
_MOST_BYTES = 512 << 20
# The benchmark scores none of these, since parsers may leave them out.
_FURNITURE = frozenset({"header", "footer", "page_number", "page_footnote", "abandon"})
# Annotators typed "\t" or "/t" for an indent. In a formula, \t begins a command.
_INDENT = re.compile(r"(\$\$[^$]*\$\$|\$[^$\n]*\$)|(?:\\t(?![a-z]{2})|(?<!\S)/t(?![a-z]))")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class _Block(BaseModel):
    category_type: str
    poly: Annotated[list[Coordinate], Field(min_length=8)]
    order: float | None = None
    ignore: bool | None = False
    text: str | None = None
    latex: str | None = None
    html: str | None = None

    @property
    def polygon(self) -> Polygon:
        return tuple(zip(self.poly[::2], self.poly[1::2], strict=False))

    @property
    def middle(self) -> float:
        return (min(self.poly[1::2]) + max(self.poly[1::2])) / 2

    @property
    def markup(self) -> str:
        text = self.html or self.latex or _INDENT.sub(lambda m: m[1] or " ", self.text or "")
        lines = (
            " ".join(_CONTROL.sub(" ", truth_form(line)).split()) for line in text.splitlines()
        )
        return "\n".join(filter(None, lines))


class _PageInfo(BaseModel):
    image_path: str


class _Page(BaseModel):
    layout_dets: list[_Block]
    page_info: _PageInfo


_Pages = RootModel[list[_Page]]


def read(job: ImportJob) -> Iterator[ScanReference]:
    """The source is the JSON file or its folder. Pages without their image are left out."""
    files = Files(job.source if job.source.is_dir() else job.source.parent)
    listing = _listing(job.source, files) if job.source.is_dir() else job.source
    # The download also has the pages with their boxes drawn on, under the same names.
    images = {i.name: i for i in sorted(files.images, key=lambda i: i.parent.name == "images")}
    absent = []
    for page in parsed(_Pages, read_text(listing, _MOST_BYTES), listing).root:
        name = PureWindowsPath(page.page_info.image_path).name  # with either kind of slash
        if name not in images:
            absent.append(name)
            continue
        with job.problems.gathered():
            yield _scan(images[name], page)
    if absent:
        logger.warning(
            "%d pages have no image and are left out, such as %s.", len(absent), absent[0]
        )


def _listing(folder: Path, files: Files) -> Path:
    found = files.ending(".json")
    named = [path for path in found if path.name.lower().startswith("omnidocbench")] or found
    if len(named) != 1:
        raise InputError(
            f"{folder} holds {len(named)} JSON files that could be OmniDocBench's annotations; "
            "give the path of that file, with the images in or below its folder."
        )
    return named[0]


def _scan(image: Path, page: _Page) -> ScanReference:
    fields = [
        LocatedField(block.category_type, block.markup, block.polygon)
        for block in page.layout_dets
        if block.text and block.markup and not block.ignore
    ]
    source = Source(name="omnidocbench", id=image.stem, credit=_CREDIT, licence=_LICENCE)
    return annotated_scan(
        image, source, "omnidocbench", fields=fields, truth=_truth(page.layout_dets)
    )


def _truth(blocks: Sequence[_Block]) -> str:
    """The body in reading order. The rest is unscored, at the nearer end of the page."""
    body = [b for b in blocks if b.order is not None and b.category_type not in _FURNITURE]
    body.sort(key=lambda block: block.order or 0)
    rest = sorted((block for block in blocks if block not in body), key=lambda b: b.middle)
    heights = [block.middle for block in blocks] or [0.0]
    middle = (min(heights) + max(heights)) / 2
    above = [block for block in rest if block.middle <= middle]
    parts = [_unscored(above), *map(_body_text, body), _unscored(rest[len(above) :])]
    return "\n\n".join(filter(None, parts)) or UNSCORED


def _body_text(block: _Block) -> str:
    if block.ignore or not block.markup:  # as for a figure, whose lettering a model may read
        return _unscored([block])
    return f"# {block.markup}" if block.category_type == "title" else block.markup


def _unscored(blocks: Sequence[_Block]) -> str:
    return unscored(" ".join(block.markup for block in blocks)) if blocks else ""
