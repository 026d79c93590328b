"""The operators for text that came from elsewhere, where its answer is not an order's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Field, Line
from tashif.documents.schema import Json, read_schema
from tashif.documents.scripts import has_arabic
from tashif.errors import InputError
from tashif.messages import some_of
from tashif.scoring.outcomes import Labels, Outcome
from tashif.scoring.transcribed import transcribed_outcomes
from tashif.search.drafts import Reading
from tashif.search.free_text import MAX_CHARACTERS
from tashif.search.results import TranscriptVariant
from tashif.search.transcripts import transcript_ladder

_FEW_WORDS = re.compile(r"\S+(?: \S+){,2}")  # about the size of a form's fields


def degrade_any_text(
    text: str,
    answer: Json,
    schema: Json,
    catalogue: Catalogue,
    seed: int,
    generations: int,
    operators: Sequence[str] | None,
) -> tuple[TranscriptVariant, ...]:
    """A transcript ladder of `text`, in each variant of which every value is still found."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"A text may have {MAX_CHARACTERS:,} characters. Pass one page at a time.")
    labels = Labels(answer, read_schema(schema))
    outcomes = transcribed_outcomes(labels, text, catalogue)
    if lost := [_described(each) for each in outcomes if each.verdict not in ("right", "absent")]:
        raise InputError(f"The text as it stands does not give the answer: {some_of(lost)}.")
    values = {}
    for each in outcomes:
        if each.given and each.expected and (part := labels.schema.at(each.path)):
            spelt = " ".join(each.given.split())
            field = Field("", each.name, spelt, part.kind, each.path, each.expected, part.listed)
            values[spelt.lower()] = replace(field, means=_key(field, catalogue))
    lines = tuple(
        Line(f"line{number}", "note", tuple(_fields(f"line{number}", " ".join(words), values)))
        for number, line in enumerate(text.splitlines(), 1)
        if (words := line.split())
    )
    reading = Reading("text", lines, answer, schema, has_arabic(text), printed=lines)
    return transcript_ladder([reading], catalogue, seed, generations, operators)


def _described(outcome: Outcome) -> str:
    read = f"reads as {outcome.given!r:.60}" if outcome.given else "is not found"
    return f"{outcome.path} {read}"


def _key(field: Field, catalogue: Catalogue) -> str:
    if field.listed == "items":
        return next((item.key for item in catalogue.items_called(field.value)), "")
    return unit.id if field.listed and (unit := catalogue.unit_called(field.value)) else ""


def _fields(line_id: str, line: str, values: Mapping[str, Field]) -> Iterator[Field]:
    """Words that spell a value are that value wherever they stand, and the rest are its labels."""
    spellings = sorted(values, key=len, reverse=True)
    pattern = rf"(?<!\S)({'|'.join(map(re.escape, spellings)) or '(?!)'})(?!\S)"
    parts = re.split(pattern, line, flags=re.IGNORECASE)
    role = "label" if len(parts) > 1 else "text"
    for place, part in enumerate(parts):
        if value := values.get(part.lower()):
            yield replace(value, id=f"{line_id}.{place}", text=part)
        else:
            for number, words in enumerate(_FEW_WORDS.findall(part)):
                yield Field(f"{line_id}.{place}.{number}", role, words)
