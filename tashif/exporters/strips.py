"""Line images for training a recogniser, cut between words where a whole line would not suit it."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from bidi.mirror import MIRRORED
from PIL import Image

from tashif.documents.images import png_bytes
from tashif.documents.model import Direction
from tashif.exporters.page import ExportPage
from tashif.exporters.straighten import columns_of, straightened
from tashif.render.bidi import embedding_levels, first_direction, mask_values, visual_order
from tashif.search.results import LocatedWord


@dataclass(frozen=True, slots=True)
class Phrase:
    """A line, or some words of it that stand side by side."""

    text: str  # in logical order
    visual: str  # its characters as they look, from left to right
    columns: slice  # of the straightened line


@dataclass(frozen=True, slots=True)
class _Word:
    start: int  # in the line's text
    end: int
    left: float  # in the straightened line
    right: float


def strips(
    page: ExportPage, mode: str, suits: Callable[[Phrase], bool]
) -> Iterator[tuple[str, bytes, Phrase]]:
    """Each phrase with a name and its image. One that does not suit could not be cut further."""
    pixels = np.asarray(Image.open(io.BytesIO(page.image)).convert(mode))
    number = 0
    for line in page.plain_lines:
        flat = straightened(pixels, line.polygon)
        for phrase in phrases(line, page.words_of(line), suits):
            number += 1
            image = png_bytes(Image.fromarray(flat[:, phrase.columns]))
            yield f"{page.sample.id}_{number:04}", image, phrase


def visual_text(line: LocatedWord, located: Sequence[LocatedWord]) -> str:
    return next(phrases(line, located, lambda phrase: True)).visual


def phrases(
    line: LocatedWord, located: Sequence[LocatedWord], suits: Callable[[Phrase], bool]
) -> Iterator[Phrase]:
    """The line in the longest phrases that suit, given the words that lie in it."""
    text, words = line.text, _words(line, located)
    across = sorted(words, key=lambda word: word.left + word.right)
    places = [across.index(word) for word in words]
    levels = _levels(text, across)

    def phrase(first: int, last: int) -> Phrase | None:
        low, high = min(places[first : last + 1]), max(places[first : last + 1])
        if high - low != last - first:
            return None  # other words stand between them
        visual = ""
        for place in range(low, high + 1):
            word, before = across[place], across[place - 1]
            is_joined = place == low or before.end == word.start or word.end == before.start
            visual += " " * (not is_joined) + _as_seen(text, levels, word)
        columns = slice(_gap(across, low), _gap(across, high + 1))
        return Phrase(text[words[first].start : words[last].end], visual, columns)

    first = 0
    while first < len(words):
        for last in reversed(range(first, len(words))):
            if (found := phrase(first, last)) and (last == first or suits(found)):
                yield found
                first = last + 1
                break


def _words(line: LocatedWord, located: Sequence[LocatedWord]) -> list[_Word]:
    """Unless the words spell the line, and stand apart, it counts as one word."""
    whole = [_Word(0, len(line.text), 0, 0)]
    if len(located) < 2:
        return whole
    words, end = [], 0
    columns = columns_of([word.polygon for word in located], line.polygon)
    for word, (left, right) in zip(located, columns, strict=True):
        start = end + line.text.startswith(" ", end)
        end = start + len(word.text)
        words.append(_Word(start, end, left, right))
    spelt = [line.text[word.start : word.end] for word in words]
    if end == len(line.text) and spelt == [word.text for word in located]:
        edges = sorted((word.left, word.right) for word in words)
        if all(a[0] + 2 < b[0] and a[1] + 2 < b[1] for a, b in pairwise(edges)):
            return words
    return whole


def _levels(text: str, across: Sequence[_Word]) -> list[int]:
    """Under the direction that puts the words where they stand, or else that of the text."""
    own: Direction = first_direction(text) or "ltr"
    other: Direction = "rtl" if own == "ltr" else "ltr"
    for direction in (own, other):
        levels = embedding_levels(mask_values(text), direction)
        order = visual_order(levels)
        if sorted(across, key=lambda word: order.index(word.start)) == across:
            return levels
    return embedding_levels(mask_values(text), own)


def _as_seen(text: str, levels: Sequence[int], word: _Word) -> str:
    places = (word.start + place for place in visual_order(levels[word.start : word.end]))
    return "".join(MIRRORED.get(text[n], text[n]) if levels[n] % 2 else text[n] for n in places)


def _gap(across: Sequence[_Word], place: int) -> int | None:
    """The column between this word and the one to its left. None is the image's edge."""
    if not 0 < place < len(across):
        return None
    return round((across[place - 1].right + across[place].left) / 2)
