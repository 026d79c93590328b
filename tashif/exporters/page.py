"""One sample as every format sees it."""

import io
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import regex
from PIL import Image

from tashif.dataset.load import LoadedSet
from tashif.dataset.polygons import holds_middle_of, polygon_faults, rectangle
from tashif.dataset.schema import Annotation, Sample
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.images import Size, image_file
from tashif.documents.truth_form import truth_form
from tashif.errors import InputError
from tashif.exporters.printed_answer import printed_answer
from tashif.search.results import LocatedWord
from tashif.textops.markup.unscored import UNSCORED, has_unscored, without_marks

Task = Literal["ocr", "extract"]
File = tuple[str, bytes]  # a relative path and its content

_NARROWEST_CHARACTER = 1 / 6  # of a line's height, on average over a line


@dataclass(slots=True)
class ExportJob:
    """What the user asked of a format, and what the format has to tell them."""

    task: Task = "ocr"
    prompt: str | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ExportPage:
    sample: Sample
    image: bytes
    suffix: str
    text: str
    annotation: Annotation
    answer: Any  # with its names as they are printed; None if it has none
    hidden: tuple[str, ...]  # the paths of the values that are covered

    @property
    def file_name(self) -> str:
        return self.sample.id + self.suffix

    @cached_property
    def size(self) -> Size:
        return Image.open(io.BytesIO(self.image)).size

    @cached_property
    def lines(self) -> tuple[LocatedWord, ...]:
        """A strip with one line of text and no boxes is itself that line."""
        lines, (width, height) = self.annotation.lines, self.size
        is_strip = width / height >= _NARROWEST_CHARACTER * len(self.text)
        if not lines and self.text and "\n" not in self.text and is_strip:
            lines = (LocatedWord(self.text, rectangle(0, 0, width, height)),)
        return tuple(replace(line, text=one_line(line.text)) for line in lines if line.text.strip())

    @cached_property
    def regions(self) -> tuple[LocatedWord, ...]:
        """The lines; or else the fields, such as a table's cells, which may span lines."""
        located = self.annotation.fields or self.annotation.words
        return self.lines or tuple(LocatedWord(one_line(f.text), f.polygon) for f in located)

    @cached_property
    def plain_lines(self) -> tuple[LocatedWord, ...]:
        return tuple(filter(self.is_plain, self.lines))

    def words_of(self, line: LocatedWord) -> list[LocatedWord]:
        return [
            word
            for word in self.annotation.words
            if word.text in line.text and holds_middle_of(line.polygon, word.polygon)
        ]

    def is_plain(self, region: LocatedWord) -> bool:
        """Whether its text spells out its pixels: not struck, not LaTeX, not untranscribed."""
        return not has_unscored(region.text) and not any(
            holds_middle_of(each.polygon, region.polygon) and region.text in one_line(each.text)
            for each in self.annotation.fields
            if each.status == "struck" or each.role == "formula"
        )


def export_page(loaded: LoadedSet, sample: Sample) -> ExportPage:
    image, suffix = image_file(loaded.path(sample.image))
    text = truth_form(without_marks(loaded.truth(sample))).strip("\n")
    annotation = loaded.annotation(sample) or Annotation()
    answer = printed_answer(annotation, text, loaded.catalogue or builtin_catalogue())
    hidden = tuple(f.path for f in annotation.fields if f.status == "hidden" and f.path)
    # A hidden value and an empty cell have no ink, so no format may teach their text or place.
    shown = tuple(f for f in annotation.fields if f.status != "hidden" and (f.text or not f.trap))
    # What Tesseract read on a scan without a transcript is no label, though there is ink there.
    shown = tuple(replace(f, text=UNSCORED) if f.role == "ocr" else f for f in shown)
    annotation = annotation.model_copy(update={"fields": shown})
    page = ExportPage(sample, image, suffix, text, annotation, answer, hidden)
    if faults := polygon_faults(annotation, page.size):
        raise InputError(
            f"{loaded.root / str(sample.annotation)}: {faults[0]}. Correct or restore it."
        )
    return page


def one_line(text: str) -> str:
    return " ".join(regex.sub(r"[\p{Cc}\ufffe\uffff]", " ", truth_form(text)).split())


def json_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
