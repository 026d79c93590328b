"""Puts a template's own words in place of a document's labels."""

from collections.abc import Mapping
from dataclasses import replace

from tashif.frozen.model import Document, Field, Line

Labels = Mapping[str, tuple[str, ...]]


def relabel(document: Document, labels: Labels) -> tuple[Line, ...]:
    if not labels:
        return document.lines
    lines = list(document.lines)
    # Records may name no supplier, and the template's letterhead is printed all the same.
    for place, role in enumerate(("supplier", "address")):
        if role in labels and not any(field.role == role for field in document.fields):
            at = min(place, sum(line.kind == "letterhead" for line in lines))
            lines.insert(at, Line(role, "letterhead", (Field(f"{role}.0", role, ""),)))
    if "signatures" in labels and any(line.kind == "signature" for line in lines):
        lines = [line for line in lines if line.kind != "signature"]
        for number, text in enumerate(labels["signatures"]):
            id = f"signature{number}"
            lines.append(Line(id, "signature", (Field(f"{id}.0", "label", text),)))
    return tuple(replace(line, fields=_fields(line, document.kind, labels)) for line in lines)


def _fields(line: Line, kind: str, labels: Labels) -> tuple[Field, ...]:
    if line.kind == "columns":
        return tuple(new for f in line.fields for new in _reworded([f], labels.get(f.column)))
    if line.kind in ("letterhead", "title") and line.fields:
        name = kind if line.kind == "title" else line.fields[0].role
        return _reworded(list(line.fields), labels.get(name))
    if line.kind in ("meta", "total"):
        old = [field for field in line.fields if field.role == "label"]
        return (*_reworded(old, labels.get(line.id)), *(f for f in line.fields if f not in old))
    return line.fields


def _reworded(old: list[Field], texts: tuple[str, ...] | None) -> tuple[Field, ...]:
    if not old or texts is None:
        return tuple(old)
    ids = [field.id for field in old] + [f"{old[0].id}.{n}" for n in range(1, len(texts))]
    return tuple(
        replace(old[0], id=id, text=text, struck=()) for id, text in zip(ids, texts, strict=False)
    )
