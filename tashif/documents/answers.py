"""The answer that some fields hold: those of a page, or of a whole document."""

from collections.abc import Iterable, Sequence
from typing import Any

from tashif.documents.model import Field
from tashif.documents.schema import Json, Schema


def own_paths(fields: Iterable[Field]) -> dict[str, str]:
    """Each field's path in the answer of these fields alone, whose rows count from 0 as printed."""
    rows: dict[str, dict[str, int]] = {}
    paths = {}
    for field in fields:
        if field.path and field.path not in paths:
            steps: list[str] = []
            for step in field.path.split("/"):
                if step.isdecimal():
                    numbers = rows.setdefault("/".join(steps), {})
                    step = str(numbers.setdefault(step, len(numbers)))
                steps.append(step)
            paths[field.path] = "/".join(steps)
    return paths


def answer_of(fields: Sequence[Field], schema: Schema) -> Json:
    """A value that no field holds is null, or its schema's default."""
    paths = own_paths(fields)
    values: dict[str, str | None] = {}
    for field in fields:
        if field.path and field.mark and field.mark.loss:
            values[paths[field.path]] = None
        elif field.path and field.value:
            values.setdefault(paths[field.path], field.value)
    reached = {
        "/".join(steps[:depth])
        for steps in (path.split("/") for path in paths.values())
        for depth in range(1, len(steps) + 1)
    }

    def part(shape: Schema, path: str) -> Any:
        prefix = f"{path}/" if path else ""
        if shape.rows:
            rows: list[Any] = []
            while f"{prefix}{len(rows)}" in reached:
                rows.append(part(shape.rows, f"{prefix}{len(rows)}"))
            return rows
        if shape.properties:
            return {key: part(child, prefix + key) for key, child in shape.properties.items()}
        return values.get(path, shape.default)

    answer: Json = part(schema, "")
    return answer
