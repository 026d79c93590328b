"""From a print to the record that a set stores: its file, truth, boxes and reading."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from tashif.degrade_img.scenes import SCENES
from tashif.documents.model import KEY_ROLES, Document, Field
from tashif.ocr.cleaning import EvenPage
from tashif.ocr.guided import read_field
from tashif.render.page import Box, Page, PlacedField, Run
from tashif.search.results import LocatedField, LocatedWord, PageVariant, Polygon
from tashif.search.rungs import rung_of
from tashif.search.sources import ScanSource
from tashif.search.workbench import Print

Readings = Mapping[PlacedField, str]


def page_variant(print: Print, damage: float) -> PageVariant:
    source, page = print.drawing.workbench.source, print.drawing.page
    image, suffix = print.file()
    is_damaged = bool(print.recipe.pixels)
    if isinstance(source, ScanSource):
        answer = source.answer
        fields = tuple(replace(f, polygon=_carried(print, f.polygon)) for f in source.fields)
        words = tuple(replace(w, polygon=_carried(print, w.polygon)) for w in source.words)
        lines = tuple(replace(w, polygon=_carried(print, w.polygon)) for w in source.lines)
    else:
        answer = print.drawing.document.answer if print.drawing.document else None
        fields = tuple(
            LocatedField(
                f.role,
                f.text,
                _outline(print, f.box),
                f.status,
                _evidence(f),
                f.path or None,
                f.line,
            )
            for f in page.fields
        )
        words = tuple(
            LocatedWord(w.text, _outline(print, w.box)) for f in page.fields for w in f.words
        )
        lines = tuple(
            LocatedWord(text, _outline(print, box))
            for field in page.fields
            if field.status != "struck"
            for text, box in _visual_lines(field.runs)
        )
    return PageVariant(
        recipe=print.recipe,
        rung=rung_of(damage) if is_damaged else 0,
        family=SCENES[print.recipe.scene].family if print.recipe.scene else "clean",
        damage=damage if is_damaged else 0.0,
        image=image,
        suffix=suffix,
        truth=page.truth,
        answer=answer,
        fields=fields,
        words=words,
        lines=lines,
        label="inherited" if isinstance(source, ScanSource) else "checked",
        reading="",
        printed="",
        error=0.0,
    )


def read_in_full(page: Page, pixels: EvenPage, careful: bool) -> Readings:
    return {field: read_field(pixels, field, careful) for field in page.fields}


def transcribed(document: Document, readings: Readings) -> Document:
    """The document with each field's text as it was read; a field that is not drawn is empty."""
    by_id: dict[str, list[tuple[PlacedField, str]]] = {}
    for placed, text in readings.items():
        by_id.setdefault(placed.id, []).append((placed, text))

    def as_read(field: Field) -> Field:
        drawn = by_id.get(field.id, [])
        struck = tuple(text for placed, text in drawn if placed.status == "struck" and text)
        text = " ".join(text for placed, text in drawn if placed.status != "struck")
        return replace(field, text=text, struck=struck)

    lines = (replace(line, fields=tuple(map(as_read, line.fields))) for line in document.lines)
    return replace(document, lines=tuple(lines))


def with_readers(fields: Iterable[LocatedField], readings: Readings) -> tuple[LocatedField, ...]:
    """Adds to each key field's evidence whoever also read it exactly."""
    confirmed = []
    for field, (placed, text) in zip(fields, readings.items(), strict=True):
        if field.evidence and text == field.text:
            readers = (
                "glyph_matcher" if r.language == "indic" else "tesseract" for r in placed.runs
            )
            field = replace(field, evidence=(*field.evidence, *dict.fromkeys(readers)))
        confirmed.append(field)
    return tuple(confirmed)


def _evidence(field: PlacedField) -> tuple[str, ...] | None:
    is_key = field.role in KEY_ROLES and field.status != "struck"
    return ("word_check", "rival_test") if is_key else None


def _visual_lines(runs: Iterable[Run]) -> Iterator[tuple[str, Box]]:
    text, box, baseline = "", None, 0
    for run in runs:
        first = run.words[0]
        if box and abs(first.baseline - baseline) > first.face.size / 2:
            yield text.strip(), box
            text, box = "", None
        text += " " * first.spaced + run.text
        box, baseline = run.box.union(box or run.box), first.baseline
    if box:
        yield text.strip(), box


def _outline(print: Print, box: Box) -> Polygon:
    left, top, right, bottom = box
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)
    return _polygon(print.geometry.outline(corners))


def _carried(print: Print, polygon: Polygon) -> Polygon:
    """A scan's own polygon in the final image."""
    if not print.recipe.pixels:
        return polygon
    points = np.array(polygon, float) * print.drawing.shrunk
    geometry = print.geometry
    return _polygon(geometry.outline(points) if len(points) == 4 else geometry.to_image(points))


def _polygon(points: np.typing.NDArray[np.float64]) -> Polygon:
    return tuple((round(x, 1) + 0.0, round(y, 1) + 0.0) for x, y in points.tolist())
