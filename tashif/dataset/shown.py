"""What the viewer shows of a sample or a transcript, whether or not a model has read it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pydantic import Field, TypeAdapter

from tashif.dataset.load import LoadedSet
from tashif.dataset.schema import UNCATEGORISED, Annotation, Sample, Transcript
from tashif.documents.schema import joined
from tashif.search.results import LocatedField, LocatedWord, Polygon
from tashif.viewer.marked_text import MarkedText
from tashif.viewer.page import Json, present

_SAMPLE_KEYS = {"image", "page", "pages", "traps", "twin", "damage", "writing"}


class _WithoutWords(Annotation):
    """Words and lines are not shown, and their polygons are most of the file."""

    words: tuple[LocatedWord, ...] = Field(default=(), validation_alias="unread")
    lines: tuple[LocatedWord, ...] = Field(default=(), validation_alias="unread")


_WITHOUT_WORDS = TypeAdapter(_WithoutWords)


def shown_annotation(loaded: LoadedSet, entry: Sample | Transcript) -> Annotation:
    return loaded.parsed(entry.annotation, _WITHOUT_WORDS) if entry.annotation else Annotation()


def entry_row(entry: Sample | Transcript, annotation: Annotation) -> Json:
    """What the viewer's lists need."""
    recipe = annotation.recipe
    row = {
        "id": entry.id,
        "document": entry.document or entry.id,
        "category": entry.category or UNCATEGORISED,
        "rung": entry.rung,
        "family": entry.family,
    }
    if isinstance(entry, Transcript):
        return present(row | {"isTranscript": True})
    effects = recipe and list(dict.fromkeys(step.effect for step in recipe.pixels))
    more = {"effects": effects, "searchError": entry.error}
    return present(row | entry.model_dump(include=_SAMPLE_KEYS) | more)


def entry_details(
    entry: Sample | Transcript, annotation: Annotation, text: MarkedText | None
) -> Json:
    """What the view of one sample needs, but for its texts. `text` tells its direction."""
    steps = []
    if recipe := annotation.recipe:
        steps += [f"written: {edit.operator}" for edit in recipe.writing]
        steps += [f"trap: {step.name}" for step in recipe.traps]
        steps += [f"{step.name}: {step.value}" for step in recipe.setting]
        steps += [f"{step.effect} {step.severity:.2f}" for step in recipe.pixels]
        steps += [f"after OCR: {edit.operator}" for edit in recipe.transcript]
    details = {
        "direction": _direction(annotation.fields) or (text.direction if text else "ltr"),
        "steps": steps,
        "annotation": entry.annotation,
        "credit": entry.source.credit if isinstance(entry, Sample) else None,
    }
    return present(details) | {"values": _values(annotation)}


def _values(annotation: Annotation) -> list[Json]:
    """The answer's values with their places on the page, and then any other trapped text."""
    answer = annotation.answer or annotation.key_values or {}
    expected = {path: text for path, text in _leaves(answer, "") if text != ""}
    fields = [field for field in annotation.fields if field.status != "struck"]
    placed = _by_path(fields) or _by_role(fields, list(expected))
    values = [
        _value(path, text, placed.get(path, []))
        for path, text in expected.items()
        if text is not None or path in placed
    ]
    loose = [f for f in fields if f.path not in expected and (f.trap or f.control)]
    parts = [_trapped_part(f) for f in loose if f.bait or f.span or f.status == "hidden"]
    return values + [_value(f"{f.role} {n}", f.text, [f]) for n, f in enumerate(parts, 1)]


def _trapped_part(field: LocatedField) -> LocatedField:
    start, end = field.span or (0, len(field.text))
    bait = field.bait and field.bait[start : len(field.bait) - len(field.text) + end]
    return replace(field, text=field.text[start:end], bait=bait)


def _leaves(node: Any, path: str) -> Iterator[tuple[str, str | None]]:
    if isinstance(node, dict | list):
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _leaves(child, joined(path, step))
    else:
        yield path, node if node is None or isinstance(node, str) else json.dumps(node)


def _by_path(fields: Sequence[LocatedField]) -> dict[str, list[LocatedField]]:
    placed: dict[str, list[LocatedField]] = {}
    for field in fields:
        if field.path:
            placed.setdefault(field.path, []).append(field)
    return placed


def _by_role(fields: Sequence[LocatedField], paths: Sequence[str]) -> dict[str, list[LocatedField]]:
    """For fields without paths: those whose role is a value's key, if they share out evenly."""
    by_key: dict[str, list[str]] = {}
    for path in paths:
        by_key.setdefault(path.rpartition("/")[2], []).append(path)
    placed: dict[str, list[LocatedField]] = {}
    for key, owners in by_key.items():
        found = [field for field in fields if field.role == key]
        each, spare = divmod(len(found), len(owners))
        if not spare:
            placed |= {path: found[n * each : (n + 1) * each] for n, path in enumerate(owners)}
    return placed


def _value(name: str, expected: str | None, fields: Sequence[LocatedField]) -> Json:
    hidden = any(field.status == "hidden" for field in fields)
    printed = fields[0].text if fields and not hidden else ""
    return present(
        {
            "name": name,
            "expected": expected,
            "printed": printed if printed not in ("", expected) else None,
            "boxes": [_corners(field.polygon) for field in fields if field.polygon],
            "trap": next((field.trap for field in fields if field.trap), None),
            "bait": next((field.bait for field in fields if field.bait), None),
            "hidden": hidden,
        }
    )


def _corners(polygon: Polygon) -> list[int]:
    """Four, clockwise from the top left. A bent polygon has as many points below as above."""
    half = len(polygon) // 2
    corners = polygon[0], polygon[half - 1], polygon[half], polygon[-1]
    return [round(number) for corner in corners for number in corner]


def _direction(fields: Sequence[LocatedField]) -> str | None:
    """Which way neighbouring fields follow each other on the page, however it is turned."""
    onwards = 0
    for one, other in pairwise(_corners(field.polygon) for field in fields if field.polygon):
        start, end, below = (complex(*one[at : at + 2]) for at in (0, 2, 6))
        if end != start:
            step = (complex(*other[:2]) - start) * abs(end - start) / (end - start)
            if abs(step.imag) < abs(below - start) * 0.75:
                onwards += 1 if step.real > 0 else -1
    return None if not onwards else "ltr" if onwards > 0 else "rtl"
