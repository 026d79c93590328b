"""The extract task: asking for the answer as JSON, and scoring what comes back."""

import json
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from tashif.documents.catalogue import Catalogue
from tashif.documents.schema import Kind, Schema
from tashif.scoring.field_map import FieldMap, mapped
from tashif.scoring.outcomes import Labels, Outcome, compare_answers
from tashif.scoring.values import UNREADABLE
from tashif.textops.normal_forms import unwrap

_PLACEHOLDERS: dict[Kind, str] = {
    "text": "as written",
    "name": "name",
    "code": "every character, as written",
    "number": "number",
    "money": "amount",
    "date": "YYYY-MM-DD",
}
# Numbers stay as they were written, so that none is rounded.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_OBJECT_START = re.compile(r'\{\s*["}]')
_LIST_START = re.compile(r'\[\s*[-\d"{\[\]]')
_MOST_TRIES = 20
_DEEPEST = 50


def extraction_prompt(schemas: Iterable[Schema]) -> str:
    """It shows the keys of all the schemas, so that it is the same for every sample of a set."""
    shape = json.dumps(_shape(list(dict.fromkeys(schemas))), ensure_ascii=False)
    return (
        f"Read this document and reply with JSON of this shape and nothing else:\n{shape}\n"
        "Give every value as the document prints it, even if it looks mistaken, and compute "
        "nothing. Write numbers in Western digits. Dates in the document put the day before the "
        "month. Ignore anything crossed out. Use null for a value that is not there, and "
        f'"{UNREADABLE}" for one that is covered or lost.'
    )


def _shape(schemas: list[Schema]) -> Any:
    first = schemas[0]
    if first.rows:
        return [_shape([schema.rows for schema in schemas if schema.rows])]
    if keys := dict.fromkeys(key for schema in schemas for key in schema.properties):
        return {k: _shape([s.properties[k] for s in schemas if k in s.properties]) for k in keys}
    # What one kind of paper says of a key would, alone, mislead a reader of another.
    meanings = dict.fromkeys(schema.description for schema in schemas if schema.description)
    return ": ".join(filter(None, (_PLACEHOLDERS[first.kind], "; or ".join(meanings))))


def extracted_outcomes(
    labels: Labels, reply: str, catalogue: Catalogue, field_map: FieldMap | None = None
) -> tuple[list[Outcome], bool]:
    """The outcomes, and whether the reply held JSON."""
    given = given_answer(reply, labels.schema, field_map)
    return compare_answers(labels, given, catalogue), given is not None


def given_answer(reply: str, schema: Schema, field_map: FieldMap | None = None) -> Any:
    """The first JSON with a known key, whatever surrounds it; or else the reply's outermost."""
    text = unwrap(reply)
    first_steps = [source.partition("/")[0].casefold() for source in field_map or ()]
    keys = {key.casefold() for key in schema.properties}.union(first_steps)
    wants_list = schema.rows is not None or "*" in first_steps
    outermost = None
    starts = (_LIST_START if wants_list else _OBJECT_START).finditer(text)
    for number, start in enumerate(islice(starts, _MOST_TRIES)):
        try:
            found = _DECODER.raw_decode(text, start.start())[0]
        except (ValueError, RecursionError):
            continue
        if _depth(found) > _DEEPEST:
            continue
        if wants_list or any(key.strip().casefold() in keys for key in found):
            return mapped(found, field_map) if field_map else found
        outermost = outermost if number else found
    return outermost


def _depth(node: Any) -> int:
    depth, level = 0, [node]
    while level := [
        each
        for part in level
        if isinstance(part, dict | list)
        for each in (part.values() if isinstance(part, dict) else part)
    ]:
        depth += 1
    return depth
