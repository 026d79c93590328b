"""Whether a transcript still gives its answer: the validator of the transcript search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz import fuzz

from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Field, Line
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.schema import Json, Schema, read_schema
from tashif.scoring.outcomes import Labels
from tashif.scoring.transcribed import transcribed_outcomes
from tashif.scoring.values import is_same, meanings, meanings_by_schema
from tashif.textops.flatten import STROKE
from tashif.validate.alignment import lost_fields
from tashif.validate.parser import parse
from tashif.validate.tokens import standing_text

_LEAST_LIKENESS = 60  # per cent, between a value's labels and what is left of them


def lost_values(text: str, answer: Json, schema: Json, catalogue: Catalogue) -> tuple[str, ...]:
    """The names of the values that `text` does not give.

    An order's are read by the parser, which never sees the answer. Any others are looked for, as
    `eval` does in a transcription.
    """
    if schema == ORDER_SCHEMA:
        return lost_fields(parse(text, catalogue), answer)
    if STROKE in text or "-" in text:
        text = "\n".join(map(standing_text, text.splitlines()))
    outcomes = transcribed_outcomes(Labels(answer, read_schema(schema)), text, catalogue)
    return tuple(dict.fromkeys(o.name for o in outcomes if o.verdict not in ("right", "absent")))


def spoilt_fields(line: Line, printed: Line, catalogue: Catalogue) -> Iterator[Field]:
    """The printed fields that an edited or misread line must keep for its values, and has not.

    These are the values themselves, the other cells of a row, and a lone value's labels.
    """
    if not any(field.path for field in printed.fields) and printed.role != "columns":
        return
    now = {field.id: field for field in line.fields}
    for field in printed.fields:
        text = now[field.id].text
        if field.path:
            if text != field.text and not _means(text, field, catalogue):
                yield field
        elif field.text and (not text or _is_unrecognisable(text, field)):
            yield field


def proofread(
    lines: Sequence[Line], printed: Sequence[Line], catalogue: Catalogue
) -> tuple[Line, ...]:
    """A reading with its spoilt fields typed in again from the page."""

    def corrected(line: Line, own: Line) -> Line:
        spoilt = {field.id: field for field in spoilt_fields(line, own, catalogue)}
        return replace(line, fields=tuple(spoilt.get(field.id, field) for field in line.fields))

    return tuple(map(corrected, lines, printed))


def _is_unrecognisable(text: str, field: Field) -> bool:
    if field.kind == "date":  # it could be taken for the answer's
        return not is_same(text, field.text, "date")
    return field.role in ("label", "heading") and fuzz.ratio(text, field.text) < _LEAST_LIKENESS


def _means(text: str, field: Field, catalogue: Catalogue) -> bool:
    if is_same(text, field.text, field.kind):
        return True
    meant = meanings_by_schema(text, _listed(field.listed), catalogue) if field.listed else ()
    return not meanings(field.value, "name").isdisjoint(meant)


@lru_cache
def _listed(listed: str) -> Schema:
    return read_schema({"x-kind": "name", "x-listed": listed})
