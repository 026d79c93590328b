"""A scan's answer set against its pages: each keeps the values that are found on it, as fields."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tashif.degrade_img.sheet import decode_luma
from tashif.documents.schema import AMOUNTS, Json, Schema, read_schema
from tashif.messages import counted, listing
from tashif.scans.languages import languages_of
from tashif.scans.page_fields import page_fields
from tashif.scans.page_words import laid_over, read_scan, words_of
from tashif.scans.pdf_fields import word_page
from tashif.scans.reference import ScanReference, load_scan
from tashif.scans.spellings import Spot
from tashif.scans.value_places import Place, Steps, Value, WordPage, place_values
from tashif.scoring.outcomes import value_text
from tashif.scoring.text import reply_lines
from tashif.scoring.transcribed import standing
from tashif.search.results import LocatedField, Polygon
from tashif.textops.markup.unscored import SPAN, UNSCORED, has_unscored

logger = logging.getLogger(__name__)

OPEN = ""  # in an answer: a value that is not scored, whatever a model gives

# Of an answer's values. Another invoice of the same supplier shares a few with the page.
_LEAST_FOUND = 0.25


@dataclass(frozen=True, slots=True)
class _Seen:
    page: WordPage
    evidence: str  # who says that these words are printed
    in_scan: Callable[[Polygon], Polygon] = tuple


def with_values_found(scan: ScanReference, json_schema: Json) -> ScanReference | None:
    """Warns of each value that is on none of its pages. None if it then has no label at all."""
    schema, pages = read_schema(json_schema), scan.parts or (scan,)
    values = list(_values(scan.answer, schema, ()))
    seen = [_seen(page, values) for page in pages]
    found = place_values(values, [each.page for each in seen])
    is_its_own = bool(found) and len(found) >= _LEAST_FOUND * len(values)
    _report(scan, values, found, is_its_own, any(each.evidence == "tesseract" for each in seen))
    if not is_its_own:
        kept = tuple(replace(page, answer=None) for page in pages if page.truth)
        return _as_document(scan, kept) if kept else None
    rows = _pages_of_rows(values, found, len(pages))
    labelled = []
    for number, (page, own) in enumerate(zip(pages, seen, strict=True)):
        is_known = own.evidence != "tesseract" and not has_unscored(page.truth)
        share = _PageAnswer(number, found, rows, is_known)
        here = {
            place.spot: replace(value, steps=share.own_steps(value.steps))
            for value in values
            for place in found.get(value.steps, ())
            if place.page == number
        }
        answer = share.part(scan.answer, schema, ())
        page = replace(page, answer=answer, schema=json_schema)
        labelled.append(
            replace(page, values=here) if page.layer else replace(page, fields=_fields(own, here))
        )
    return _as_document(scan, tuple(labelled))


def _as_document(scan: ScanReference, pages: tuple[ScanReference, ...]) -> ScanReference:
    if len(pages) == 1:
        return replace(pages[0], id=scan.id)
    return replace(scan, answer=None, parts=pages)


def _fields(seen: _Seen, values: Mapping[Spot, Value]) -> tuple[LocatedField, ...]:
    fields = page_fields(seen.page, values, seen.evidence)
    if seen.evidence == "tesseract":
        fields = {spot: _as_read(field, values.get(spot)) for spot, field in fields.items()}
    return tuple(replace(field, polygon=seen.in_scan(field.polygon)) for field in fields.values())


def _as_read(field: LocatedField, value: Value | None) -> LocatedField:
    """Tesseract's other words are no label, but show where a value stands in a transcription."""
    if value is None:
        return replace(field, role="ocr")
    # It may have read O for 0.
    return field if value.part.kind in (*AMOUNTS, "date") else replace(field, text=value.text)


def _values(node: Any, schema: Schema, steps: Steps) -> Iterator[Value]:
    if schema.rows:
        for number, row in enumerate(node or ()):
            yield from _values(row, schema.rows, (*steps, number))
    elif schema.properties:
        for key, part in schema.properties.items():
            yield from _values((node or {}).get(key), part, (*steps, key))
    elif text := value_text(node):
        yield Value(steps, text, schema)


def _seen(page: ScanReference, values: Sequence[Value]) -> _Seen:
    if page.layer:
        return _Seen(word_page(page.layer.typed), "pdf_text")
    marked = standing(reply_lines(SPAN.sub("\ufffc", page.truth)))
    texts = marked.replace("\ufffc", UNSCORED).split("\n")
    luma = decode_luma(load_scan(page).image)
    given = page.words or [word for line in page.lines for word in words_of(line)]
    if page.truth and given:
        return _Seen(WordPage(laid_over(texts, given, luma.shape[::-1])), "transcript")
    if not page.truth:
        read = read_scan(luma, _with_english(languages_of(" ".join(v.text for v in values))))
        return _Seen(WordPage(read.lines, is_ocr=True), "tesseract", read.in_scan)
    read = read_scan(luma, page.languages)
    words = [word for line in read.lines for word in line]
    return _Seen(WordPage(laid_over(texts, words, read.size)), "transcript", read.in_scan)


def _with_english(languages: Sequence[str]) -> tuple[str, ...]:
    """First, since it reads figures best."""
    return tuple(dict.fromkeys(("eng", *languages)))


def _report(
    scan: ScanReference,
    values: Sequence[Value],
    found: Mapping[Steps, object],
    is_its_own: bool,
    by_ocr: bool,
) -> None:
    lost = [f"{v.path}: {v.text[:80]!r}" for v in values if v.steps not in found]
    if not lost:
        return
    heading = f"{scan.path}: not found{' by Tesseract' * by_ocr} on its page, and so not scored"
    share = f"{len(lost)} of {counted(len(values), 'value')}"
    ending = ":" if is_its_own else ". The answer may be another document's, and is left out:"
    logger.warning("%s", listing(f"{heading} ({share}){ending}", lost))


def _pages_of_rows(
    values: Sequence[Value], found: Mapping[Steps, Sequence[Place]], count: int
) -> dict[Steps, set[int]]:
    """A row of which nothing was found may be on any page between those of its neighbours."""
    rows: dict[Steps, set[int]] = {}
    for value in values:
        for depth, step in enumerate(value.steps, 1):
            if isinstance(step, int):
                pages = rows.setdefault(value.steps[:depth], set())
                pages.update(place.page for place in found.get(value.steps, ()))
    for row in [row for row, pages in rows.items() if not pages]:
        others = [(other, pages) for other, pages in rows.items() if other[:-1] == row[:-1]]
        first = max((n for other, pages in others if other < row for n in pages), default=0)
        last = min((n for other, pages in others if other > row for n in pages), default=count - 1)
        rows[row] = set(range(min(first, last), max(first, last) + 1))
    return rows


@dataclass(frozen=True, slots=True)
class _PageAnswer:
    number: int
    found: Mapping[Steps, Sequence[Place]]
    rows: Mapping[Steps, set[int]]
    is_known: bool  # all of the page's text is, so what is found only on others is not on it

    def own_steps(self, steps: Steps) -> Steps:
        """With its rows counted from the page's first."""
        return tuple(
            sum(self.number in self.rows.get((*steps[:depth], row), ()) for row in range(step))
            if isinstance(step, int)
            else step
            for depth, step in enumerate(steps)
        )

    def part(self, node: Any, schema: Schema, steps: Steps) -> Any:
        if node is None or (node == OPEN and not schema.properties):
            return node
        if schema.rows:
            return [
                self.part(row, schema.rows, (*steps, n))
                for n, row in enumerate(node)
                if self.number in self.rows.get((*steps, n), ())
            ]
        if schema.properties:  # a key that the answer lacks is one that nobody labelled
            return {
                key: self.part((node or {}).get(key, OPEN), each, (*steps, key))
                for key, each in schema.properties.items()
            }
        pages = {place.page for place in self.found.get(steps, ())}
        if self.number in pages:
            return node
        return None if not value_text(node) or (pages and self.is_known) else OPEN
