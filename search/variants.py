"""From a print to the record that a set stores: its file, truth, boxes and reading."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from tashif.degrade_img.scenes import SCENES
from tashif.documents.model import Field, Line
from tashif.render.page import Box, PlacedField, Run
from tashif.search.replayer import Print
from tashif.search.results import Boxes, LocatedField, LocatedWord, PageVariant, Polygon
from tashif.search.rungs import rung_of

Readings = Mapping[PlacedField, str]


def page_variant(print: Print, damage: float) -> PageVariant:
    source, original = print.drawing.replayer.source, print.drawing.original
    image, suffix = print.file()
    is_damaged = bool(print.recipe.pixels)
    given = original.boxes
    fields, words, lines = _drawn_boxes(print) if given is None else _carried_boxes(print, given)
    return PageVariant(
        recipe=print.recipe,
        rung=rung_of(damage) if is_damaged else 0,
        family=SCENES[print.recipe.scene].family if print.recipe.scene else "clean",
        damage=damage if is_damaged else 0.0,
        image=image,
        suffix=suffix,
        truth=original.page.truth,
        answer=original.answer,
        schema=source.schema,
        fields=fields,
        words=words,
        lines=lines,
        label=source.label,
        reading="",
        printed="",
        error=0.0,
    )


def transcribed(lines: Iterable[Line], readings: Readings) -> tuple[Line, ...]:
    """The lines with each field's text as it was read; a field that is not drawn is empty."""
    by_id: dict[str, list[tuple[PlacedField, str]]] = {}
    for placed, text in readings.items():
        by_id.setdefault(placed.id, []).append((placed, text))

    def as_read(field: Field) -> Field:
        drawn = by_id.get(field.id, [])
        struck = tuple(text for placed, text in drawn if placed.status == "struck" and text)
        text = " ".join(text for placed, text in drawn if placed.status != "struck")
        return replace(field, text=text, struck=struck)

    return tuple(replace(line, fields=tuple(map(as_read, line.fields))) for line in lines)


def with_readers(
    fields: Iterable[LocatedField], drawn: Iterable[PlacedField], readings: Readings
) -> tuple[LocatedField, ...]:
    """Adds to each key field's evidence whoever also read it exactly."""
    confirmed = []
    for field, placed in zip(fields, drawn, strict=True):
        if field.evidence and readings.get(placed) == field.text:
            readers = (
                "glyph_matcher" if r.language == "indic" else "tesseract" for r in placed.runs
            )
            field = replace(field, evidence=(*field.evidence, *dict.fromkeys(readers)))
        confirmed.append(field)
    return tuple(confirmed)


def _drawn_boxes(print: Print) -> Boxes:
    original = print.drawing.original
    placed = original.page.fields
    # A gap comes after the fields that stand before it in its line.
    order = {f.id: n for n, f in enumerate(f for x in original.lines for f in x.fields)}
    every = list(placed)
    for gap in original.page.gaps:
        later = (n for n, field in enumerate(every) if order.get(field.id, 0) > order[gap.id])
        every.insert(next(later, len(every)), gap)
    words = [(word.text, word.box) for field in placed for word in field.words]
    lines = [
        line
        for field in placed
        if field.status != "struck" and field.role != "stamp"  # whose words may run in a circle
        for line in _visual_lines(field.runs)
    ]
    outlines = _outlines(print, {f.box for f in every} | {box for _, box in words + lines})
    return Boxes(
        tuple(_located(field, outlines[field.box]) for field in every),
        tuple(LocatedWord(text, outlines[box]) for text, box in words),
        tuple(LocatedWord(text, outlines[box]) for text, box in lines),
    )


def _located(field: PlacedField, polygon: Polygon) -> LocatedField:
    evidence = ("word_check", "rival_test") if field.path and field.runs else None
    located = LocatedField(
        field.role, field.text, polygon, field.status, evidence, field.path or None, field.line
    )
    if (mark := field.mark) is None:
        return located
    if mark.is_control:
        return replace(located, control=mark.trap, span=mark.span)
    return replace(located, trap=mark.trap, bait=mark.bait or None, span=mark.span)


def _carried_boxes(print: Print, given: Boxes) -> Boxes:
    if not print.recipe.steps:
        return given
    return Boxes(
        tuple(replace(f, polygon=_carried(print, f.polygon)) for f in given.fields),
        tuple(replace(w, polygon=_carried(print, w.polygon)) for w in given.words),
        tuple(replace(w, polygon=_carried(print, w.polygon)) for w in given.lines),
    )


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


def _outlines(print: Print, boxes: Collection[Box]) -> dict[Box, Polygon]:
    sides = np.array(list(boxes), float).reshape(-1, 4)
    moved = print.geometry.outlines(sides[:, [[0, 1], [2, 1], [2, 3], [0, 3]]])
    return {box: _polygon(print.in_file(each)) for box, each in zip(boxes, moved, strict=True)}


def _carried(print: Print, polygon: Polygon) -> Polygon:
    """A scan's own polygon in the final image."""
    points = np.array(polygon, float) * print.drawing.original.shrunk
    geometry = print.geometry
    moved = geometry.outline(points) if len(points) == 4 else geometry.to_image(points)
    return _polygon(print.in_file(moved))


def _polygon(points: np.typing.NDArray[np.float64]) -> Polygon:
    return tuple((round(x, 1) + 0.0, round(y, 1) + 0.0) for x, y in points.tolist())
