"""The operators and the validator for text that came from elsewhere, given its answer."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tashif.documents.catalogue import Catalogue, Item, Unit
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.model import Field, Line
from tashif.documents.order_schema import with_order_meanings
from tashif.documents.schema import Json
from tashif.documents.scripts import has_arabic
from tashif.errors import InputError
from tashif.search.drafts import Reading
from tashif.search.results import TranscriptVariant
from tashif.search.transcripts import transcript_ladder
from tashif.validate.alignment import lost_fields
from tashif.validate.parser import Parsed, locate_values, parse
from tashif.validate.tokens import standing_text

MAX_CHARACTERS = 200_000
MAX_LINE_CHARACTERS = 5_000

_WORDS_IN_A_FIELD = 3  # of text that holds no value: about the size of a form's fields
_WORD = re.compile(r"\S+")
_SPACES = re.compile(r"[ \t]+")  # not the no-break ones, which may stand inside a number


def validate_text(text: str, answer: Json, catalogue: Catalogue | None = None) -> tuple[str, ...]:
    """The kinds of field of `answer` that the parser cannot find in `text`. Empty: recoverable.

    The answer may call an item or unit by any name that the catalogue gives it. Without a
    catalogue the parser knows the answer's items and the common units, but no value.
    """
    _check_size(text)
    catalogue = _completed(catalogue, answer)
    return lost_fields(parse(text, catalogue), _canonical(answer, catalogue))


def degrade_text(
    text: str,
    answer: Json,
    catalogue: Catalogue | None = None,
    seed: int = 0,
    generations: int = 16,
    operators: Sequence[str] | None = None,
) -> tuple[TranscriptVariant, ...]:
    """A transcript ladder of `text`: up to 16 variants, from each of which `answer` can be read.

    Each item must stand on a line of its own. Runs of spaces become one, and empty lines go.
    """
    _check_size(text)
    catalogue = _completed(catalogue, answer)
    canonical = _canonical(answer, catalogue)
    parsed = parse(text, catalogue)
    if lost := lost_fields(parsed, canonical):
        raise InputError(
            f"The parser does not find the answer's {', '.join(lost)} in the text as it stands. "
            f"It read {_describe(parsed)}. It needs one date, and each item on its own line with "
            "its quantity, unit and price."
        )
    lines = tuple(
        Line(f"line{number}", "note", tuple(_fields(f"line{number}", line, catalogue)))
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip()
    )
    reading = Reading(
        "text", with_order_meanings(lines, canonical), canonical, is_bilingual=has_arabic(text)
    )
    ladder = transcript_ladder([reading], catalogue, seed, generations, operators)
    return tuple(replace(variant, answer=answer) for variant in ladder)


def _check_size(text: str) -> None:
    if len(text) > MAX_CHARACTERS or any(len(x) > MAX_LINE_CHARACTERS for x in text.splitlines()):
        raise InputError(
            f"A text may have {MAX_CHARACTERS:,} characters, and a line {MAX_LINE_CHARACTERS:,}. "
            "Pass one document at a time, with its line breaks."
        )


def _completed(catalogue: Catalogue | None, answer: Json) -> Catalogue:
    builtin = trade_catalogue()
    if catalogue is None:
        named = {row["item"].casefold(): row["item"] for row in answer["items"]}.values()
        items = [next(iter(builtin.items_called(name)), Item("", name)) for name in named]
        catalogue = Catalogue(tuple(dict.fromkeys(items)))
    if not catalogue.units:
        catalogue = Catalogue(catalogue.items, builtin.units)
    for row in answer["items"]:
        if row["unit"] and catalogue.unit_called(row["unit"]) is None:
            catalogue = Catalogue(catalogue.items, (*catalogue.units, Unit(row["unit"])))
    return catalogue


def _canonical(answer: Json, catalogue: Catalogue) -> Json:
    """The answer in the parser's terms."""
    rows = []
    for row in answer["items"]:
        names = {item.name for item in catalogue.items_called(row["item"])}
        if row["item"] not in names and len(names) != 1:
            problem = "fits several items of" if names else "is not in"
            raise InputError(f"The answer's item {row['item']!r} {problem} the catalogue.")
        unit = catalogue.unit_called(row["unit"])
        name = row["item"] if row["item"] in names else names.pop()
        rows.append(row | {"item": name, "unit": unit.id if unit else ""})
    try:
        date = answer["date"] and datetime.date.fromisoformat(str(answer["date"])).isoformat()
    except ValueError:
        raise InputError(f"The answer's date {answer['date']!r} is not like 2026-10-16.") from None
    return {"date": date, "items": rows}


def _describe(parsed: Parsed) -> str:
    rows = (
        ", ".join("?" if value is None else str(value) for value in row) for row in parsed.items
    )
    return f"the date as {parsed.date or '?'} and the items as [{'; '.join(rows)}]"


def _fields(line_id: str, line: str, catalogue: Catalogue) -> Iterator[Field]:
    """Types a line's words by what the parser read from them."""
    words = list(_WORD.finditer(standing_text(line)))
    # In a word that holds two values, `12ctn`, the number's role wins.
    spans = sorted(locate_values(line, catalogue), key=lambda s: s.role in ("quantity", "price"))
    owners = {word: span for span in spans for word in range(span.start, span.end)}
    start = done = 0
    while start <= len(words):
        upto = words[start].start() if start < len(words) else len(line)
        if struck := " ".join(line[done:upto].split()):
            yield Field(f"{line_id}.{start}~", "phrase", struck)  # a role that nothing edits
        if start == len(words):
            return
        span, end = owners.get(start), start + 1
        while (
            end < len(words)
            and owners.get(end) is span
            and (span is not None or end - start < _WORDS_IN_A_FIELD)
        ):
            end += 1
        role, means = (span.role, span.means) if span else ("text", "")
        if role == "item":
            means = next((i.key for i in catalogue.items_called(means) if i.name == means), "")
        done = words[end - 1].end()
        yield Field(f"{line_id}.{start}", role, _SPACES.sub(" ", line[upto:done]), means=means)
        start = end
