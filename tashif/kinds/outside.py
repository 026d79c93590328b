"""A kind of document from outside: its files are read and checked once, as it is registered."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from typing import Any

from tashif.documents.schema import Json, read_schema
from tashif.documents.text_files import read_text
from tashif.errors import InputError
from tashif.kinds import KINDS, MIXED, DocumentKind
from tashif.templates.design import read_design

_MAX_SCHEMA_BYTES = 1 << 20


def add_kind(
    name: str,
    generator: Callable[[Random], Mapping[str, Any]],
    template: Path,
    schema: str | Path | Mapping[str, Any] | None,
) -> None:
    if name in MIXED:
        raise InputError(f"{name!r} is already a built-in category. Choose another name.")
    design = read_design(template)
    if design.template is None or design.suits is not None:
        raise InputError(f"{template}: a kind of document needs an XML template.")
    own = None if schema is None else _checked_schema(schema)
    KINDS.add(
        name, DocumentKind(name, lambda rng, _: generator(rng), design.template, own, design.assets)
    )


def _checked_schema(given: str | Path | Mapping[str, Any]) -> Json:
    name = "schema" if isinstance(given, Mapping) else str(given)
    try:
        text = json.dumps(given) if isinstance(given, Mapping) else None
        schema: Json = json.loads(text or read_text(Path(name), _MAX_SCHEMA_BYTES))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{name}: not valid JSON ({error}).") from error
    if not read_schema(schema, name).properties:
        raise InputError(f"{name}: should be the schema of an object, with `properties`.")
    return schema
