"""The values of an answer, as a transcription of its page gives them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median_low

from rapidfuzz import fuzz

from tashif.documents.catalogue import Catalogue
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.schema import FIGURES, Schema, pattern_of, read_schema, value_names
from tashif.scoring.baits import locate_with_baits
from tashif.scoring.doubt import notes_as_queries, says_nothing, shows_doubt
from tashif.scoring.locate import FieldReading, Located, locate
from tashif.scoring.outcomes import (
    Labels,
    Outcome,
    Verdict,
    extra_row,
    lost_verdict,
    value_text,
    values_of,
)
from tashif.scoring.parsed_order import parsed_outcomes
from tashif.scoring.printed import PrintedField, PrintedLine
from tashif.scoring.text import reply_lines
from tashif.scoring.values import dates_in, is_same, meanings_by_schema
from tashif.textops.markup.markdown import STRUCK
from tashif.textops.normal_forms import fold_characters

ORDER = read_schema(ORDER_SCHEMA)

_MOST_CHARACTERS = 200_000  # no page holds this much
_NOTE_REACH = 40  # characters after a value, in which a note of doubt may stand
_FIGURE = re.compile(r"\d+(?:[-.,:/٫٬]\d+)*")
_DATE = re.compile(  # a run is tried from its start alone: a looping model's can be very long
    r"\d{4} ?年 ?\d+ ?月 ?\d+ ?日|(?<!\d)\d+[-/.]\w+[-/.]\d+"
    r"|\d\d?\w{0,2} \w+,? \d{4}|\b\w+ \d\d?\w{0,2},? \d{4}"
)
_ROW = re.compile(r"(.*(?:^|/)\d+)(?:/|$)")


def is_order(schema: Schema) -> bool:
    return _outline(schema) == _outline(ORDER)


def _outline(schema: Schema) -> set[tuple[str, str, str]]:
    return {(pattern, value.kind, value.listed) for pattern, value in schema.values()}


def transcribed_outcomes(labels: Labels, reply: str, catalogue: Catalogue) -> list[Outcome]:
    """Each value is read where it is printed. An order without `lines` is read by the parser."""
    if is_order(labels.schema) and not labels.has_paths:
        return parsed_outcomes(labels, reply_lines(reply[:_MOST_CHARACTERS]), catalogue)
    text = plain_reply(labels.lines, reply)
    values = {
        path: (part, wanted)
        for path, part, value in values_of(labels.answer, labels.schema)
        if (wanted := value_text(value))
    }
    page = labels.lines if labels.has_paths else _page_lines(labels, values, catalogue)
    located = locate_with_baits(page, text) if page else Located((), ())
    readings = list(located.readings)
    if not labels.has_paths:  # the truth does not show where these stand
        unplaced = values.keys() - {reading.field.path for reading in readings}
        lines_alone = _answer_lines(
            {p: v for p, v in values.items() if p in unplaced}, text, catalogue
        )
        readings += locate(lines_alone, text, whole_page=False).readings if unplaced else ()

    by_path: dict[str, list[Outcome]] = {path: [] for path in values}
    names = value_names(labels.schema)
    lost = []
    for reading in readings:
        field, path, read = reading.field, reading.field.path, reading.read
        after = text[reading.span[1] :][:_NOTE_REACH] if reading.span else ""
        doubted = bool(read) and shows_doubt(read or "", field.text, after)
        if field.loss and path and (own := labels.schema.at(path)):
            lost.append(Outcome(path, None, read, lost_verdict(field, read), names[own], doubted))
        elif path in values and not field.optional:
            part, wanted = values[path]
            verdict = verdict_of(reading)
            if verdict == "wrong" and _means(reading.read, wanted, part, catalogue):
                verdict = "right"
            by_path[path].append(Outcome(path, wanted, read, verdict, names[part], doubted))
    outcomes = [_deciding(each, values[path][0]) for path, each in by_path.items() if each]
    return [*outcomes, *lost, *_extra_rows(page, located, labels.schema)]


def read_fields(lines: Sequence[PrintedLine], reply: str) -> Located:
    """As `locate`, for a reply in any notation to a page that may have traps."""
    return locate_with_baits(lines, plain_reply(lines, reply))


def plain_reply(lines: Sequence[PrintedLine], reply: str) -> str:
    """A reply to the page with these lines, as the plain text in which they are located."""
    text = standing(reply_lines(reply[:_MOST_CHARACTERS]))
    if not any(field.loss for line in lines for field in line):
        return text
    # A note in the place of a lost value must not be taken for a part of the name beside it.
    printed = " ".join(field.text for line in lines for field in line)
    return notes_as_queries(text, printed)


def standing(lines: Iterable[str]) -> str:
    """The lines of a reply as one text, without what it marks as struck."""
    return STRUCK.sub("", "\n".join(lines))


def verdict_of(reading: FieldReading) -> Verdict:
    """Whether what was read is the value that is printed."""
    if reading.read and is_same(reading.read, reading.field.text, reading.field.kind):
        return "right"
    return "missing" if says_nothing(reading.read) else "wrong"


def _means(text: str | None, wanted: str, part: Schema, catalogue: Catalogue) -> bool:
    meant = meanings_by_schema(text or "", part, catalogue)
    return not meant.isdisjoint(meanings_by_schema(wanted, replace(part, listed=""), catalogue))


def _deciding(outcomes: Sequence[Outcome], part: Schema) -> Outcome:
    """Of a value printed twice. A name needs one language; a figure must not be contradicted."""
    order = ("wrong", "right", "missing") if part.kind in FIGURES else ("right", "wrong", "missing")
    return min(outcomes, key=lambda outcome: order.index(outcome.verdict))


def _extra_rows(page: Sequence[PrintedLine], located: Located, schema: Schema) -> Iterator[Outcome]:
    """Stray text with as many figures as a row has is a row that was repeated or made up."""
    rows = [line for line in page if any(_ROW.match(field.path) for field in line)]
    if not rows:
        return
    usual = median_low(sum(len(_FIGURE.findall(field.text)) for field in line) for line in rows)
    path = next(found[1] for field in rows[0] if (found := _ROW.match(field.path)))
    for stray in located.strays if (row := schema.at(path)) and usual > 1 else ():
        lines = stray.split("\n")
        full = [line for line in lines if len(_FIGURE.findall(line)) >= max(2, usual / 2)]
        broken = [" ".join(lines)] * (len(_FIGURE.findall(stray)) // usual)
        for text in max(full, broken, key=len):
            yield extra_row(pattern_of(path).rstrip("*")[:-1], text[:200], row or schema, schema)


_Values = dict[str, tuple[Schema, str]]


def _page_lines(labels: Labels, values: _Values, catalogue: Catalogue) -> list[PrintedLine]:
    """The page's text as fields, by finding the answer in it. Its other words are their labels."""
    text = labels.text
    found = locate(_answer_lines(values, text, catalogue), text, whole_page=False)
    spans = sorted(
        (reading.span, reading.field.path, reading.field.kind)
        for reading in found.readings
        if reading.span and reading.field.path and verdict_of(reading) == "right"
    )
    lines: list[list[PrintedField]] = [[]]
    done = 0
    for (start, end), path, kind in [*spans, ((len(text), len(text)), "", "text")]:
        for number, words in enumerate(text[done:start].split("\n")):
            lines += [[]] if number else []
            lines[-1].append(PrintedField("", words))
        lines[-1].append(PrintedField(path, text[start:end], kind, path))
        done = end
    # A line with no value may be a table's head, whose cells can come from right to left.
    return [
        line
        if any(field.path for field in line)
        else [PrintedField("", word) for word in line[0].text.split()]
        for line in (lines if spans else ())
    ]


def _answer_lines(values: _Values, text: str, catalogue: Catalogue) -> list[PrintedLine]:
    """A line for each row, and for each other value with its key, spelt as `text` spells them."""
    folded = fold_characters(text, "lenient")
    dates = {iso: found for found in _DATE.findall(text) for iso in dates_in(found)}
    # Where a date is not there, one that the answer does not explain is its misreading.
    known = {iso for own, date in values.values() if own.kind == "date" for iso in dates_in(date)}
    spare = [found for iso, found in dates.items() if iso not in known]
    lines: dict[str, list[PrintedField]] = {}
    for path, (part, wanted) in values.items():
        spellings = [wanted]
        if part.kind == "date":
            spellings = [dates[iso] for iso in dates_in(wanted) if iso in dates] or spare[:1]
        elif part.listed == "items":
            spellings += [name for item in catalogue.items_called(wanted) for name in item.names]
        elif part.listed and (unit := catalogue.unit_called(wanted)):
            spellings += unit.names
        spelt = (
            _spelling(each, folded) for each in spellings if part.kind in ("text", "name", "code")
        )
        printed = next(filter(None, spelt), None) or _nearest(spellings or [wanted], folded)
        row = _ROW.match(path)
        key = PrintedField("", path.rpartition("/")[2].replace("_", " "), optional=True)
        line = lines.setdefault(row[1] if row else path, [] if row else [key])
        line.append(PrintedField(path, printed, part.kind, path))
    return list(lines.values())


def _nearest(spellings: Sequence[str], folded: str) -> str:
    """A misspelt name is best looked for in its own language."""
    if len(spellings) == 1:
        return spellings[0]
    return max(spellings, key=lambda s: fuzz.partial_ratio(fold_characters(s, "lenient"), folded))


def _spelling(value: str, folded: str) -> str | None:
    """The value with the spacing that it has in the text."""
    letters = "".join(fold_characters(value, "lenient").split())
    found = re.search(rf"(?<![a-z\d]){' ?'.join(map(re.escape, letters))}(?![a-z\d])", folded)
    return found[0] if found else None
