"""A page's words as fields: its answer's values, and the text between them."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from tashif.dataset.polygons import bounds
from tashif.scans.spellings import Span, Spot
from tashif.scans.value_places import Value, WordPage
from tashif.search.results import LocatedField
from tashif.textops.markup.unscored import UNSCORED

_WIDEST_SPACE = 1.0  # in heights of a word


def page_fields(
    page: WordPage, values: Mapping[Spot, Value], evidence: str
) -> dict[Spot, LocatedField]:
    """In reading order. Between them they hold all of the page's text."""
    rest = list(page.text)
    for start, end in (span for spot in values for span in spot):
        rest[start:end] = " " * (end - start)
    fields = {}
    for spot in sorted([*values, *((span,) for span in _phrases(page, "".join(rest)))]):
        text = " ".join(" ".join(page.text[start:end] for start, end in spot).split())
        polygon, line = page.polygon(spot), page.lines[page.word_at(spot[0].start)]
        if value := values.get(spot):
            field = LocatedField(value.key, text, polygon, "printed", (evidence,), value.path, line)
        else:
            role = "unscored" if text == UNSCORED else "text"
            field = LocatedField(role, text, polygon, line=line)
        fields[spot] = field
    return fields


def _phrases(page: WordPage, rest: str) -> Iterator[Span]:
    """Neighbouring words of `rest`. One that holds a figure, or is unscored, stands alone."""
    phrase = None
    for index, (start, end) in enumerate(pairwise(page.starts)):
        for text in rest[start:end].split():
            start = rest.index(text, start)
            span = Span(start, start := start + len(text))
            is_plain = text != UNSCORED and not any(map(str.isdecimal, text))
            if phrase and is_plain and phrase.end + 1 == span.start and _follows(page, index):
                phrase = Span(phrase.start, span.end)
                continue
            yield from filter(None, (phrase, None if is_plain else span))
            phrase = span if is_plain else None
    yield from filter(None, [phrase])


def _follows(page: WordPage, index: int) -> bool:
    """Whether only a space parts a word from the one before it."""
    one, other = (bounds(page.words[at].polygon) for at in (index - 1, index))
    gap = max(one[0], other[0]) - min(one[2], other[2])
    is_level = one[1] < other[3] and other[1] < one[3]
    height = max(one[3] - one[1], other[3] - other[1])
    return page.lines[index - 1] == page.lines[index] and is_level and gap < _WIDEST_SPACE * height
