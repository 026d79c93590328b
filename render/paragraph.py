"""Sets fields as a paragraph: wrapped, ordered for their direction, aligned and measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import regex

from tashif.documents.model import Direction, Field
from tashif.render.bidi import first_direction
from tashif.render.page import Box, Face, Status, Word
from tashif.render.shaping import CLEARANCE, Shaped, arrange, gap_before, shape, space_width
from tashif.render.style import Style
from tashif.render.tokens import Token, clean_text, may_break, tokenize

Align = Literal["start", "end", "left", "right", "center", "justify"]

_UNLIMITED = 1 << 20
_PEN_ROOM = 8  # beside a struck value, for the ends of the stroke
_LINE_MARGIN = CLEARANCE // 2 + 1
_TALLEST_AND_DEEPEST = "أيجم"


@dataclass(frozen=True, slots=True)
class Span:
    """One value of a field: a struck one, or the one that stands."""

    field: Field
    text: str
    status: Status
    style: Style


@dataclass(frozen=True, slots=True, eq=False)
class SetWord:
    word: Word  # placed from the block's top left corner
    token: Token
    line: int


@dataclass(frozen=True, slots=True, eq=False)
class TextBlock:
    """Text ready to be placed. Its ink lies inside it, clear of its top and bottom."""

    spans: tuple[Span, ...]
    words: tuple[SetWord, ...]  # in logical order
    width: int  # as asked for, or that of the longest line
    height: int
    baselines: tuple[int, ...]
    line_widths: tuple[int, ...]
    direction: Direction

    @property
    def text_width(self) -> int:
        return max(self.line_widths)

    @property
    def narrowest(self) -> int:
        """The least width at which no word has to be cut."""
        return max(
            (_shaped(w.token, self.spans[w.token.span]).width for w in self.words), default=0
        )


def set_text(
    fields: Field | Sequence[Field],
    style: Style,
    width: int | None = None,
    *,
    align: Align = "start",
    direction: Direction = "ltr",
    base: Direction | None = None,
    indent: int = 0,
    isolated: bool = False,
    typed_corrections: bool = False,
) -> TextBlock:
    """Fields a space apart, wrapped to `width`. Empty fields take no room.

    `direction` is the page's, and says which side `start` is. The text itself runs in the
    direction of its first letter, unless `base` is given. `indent` moves the first line in.
    `isolated` fields keep their order along the line, whatever their scripts.
    Corrections are handwritten, unless `typed_corrections`.
    """
    fields = (fields,) if isinstance(fields, Field) else tuple(fields)
    return _set(fields, style, width, align, direction, base, indent, isolated, typed_corrections)


@lru_cache(maxsize=1024)
def _set(
    fields: tuple[Field, ...],
    style: Style,
    width: int | None,
    align: Align,
    direction: Direction,
    base: Direction | None,
    indent: int,
    isolated: bool,
    typed_corrections: bool,
) -> TextBlock:
    spans = tuple(span for field in fields for span in _spans(field, style, typed_corrections))
    texts = tuple(span.text for span in spans)
    base = base or first_direction(" ".join(texts)) or direction
    room = width or _UNLIMITED
    codes = tuple(n for n, span in enumerate(spans) if span.field.kind == "code")
    whole = tokenize(texts, base, isolated, codes)
    tokens = [part for token in whole for part in _fitted(token, spans[token.span], room - indent)]
    shapes = [_shaped(token, spans[token.span]) for token in tokens]
    spaces = [0, *(_space(before, after, spans) for before, after in pairwise(tokens))]

    lines = _wrap(tokens, shapes, spaces, room, indent)
    arranged = [arrange(tokens[line], shapes[line], spaces[line]) for line in lines]
    indents = [indent] + [0] * (len(lines) - 1)
    line_widths = tuple(used + extra for (_, used), extra in zip(arranged, indents, strict=True))
    width = width or max(line_widths)
    pitch = round(style.size * style.leading)
    ascent = round(pitch / 2 + style.size * 0.3)
    words: list[SetWord] = []
    baselines: list[int] = []
    top = 0
    for number, (line, (lefts, _)) in enumerate(zip(lines, arranged, strict=True)):
        slack = width - line_widths[number]
        if align == "justify" and line is not lines[-1] and len(lefts) > 1:
            lefts, slack = _justified(lefts, tokens[line], slack)
        shift = _offset(align, direction, slack) + (indents[number] if direction == "ltr" else 0)
        boxes = [shaped.word.box for shaped in shapes[line]]
        if style.even_lines and any(token.kind == "arabic" for token in tokens[line]):
            boxes.append(_arabic_reach(replace(style, handwritten=False).face("arabic")))
        baselines.append(top + max([ascent, *(_LINE_MARGIN - box.top for box in boxes)]))
        top = baselines[-1] + max([pitch - ascent, *(_LINE_MARGIN + box.bottom for box in boxes)])
        for token, shaped, left in zip(tokens[line], shapes[line], lefts, strict=True):
            word = shaped.word.moved(left + shift, baselines[-1])
            words.append(
                SetWord(word if token.spaced else replace(word, spaced=False), token, number)
            )
    return TextBlock(spans, tuple(words), width, top, tuple(baselines), line_widths, base)


@lru_cache(maxsize=64)
def _arabic_reach(face: Face) -> Box:
    return Box.around(shape(letter, face, True).word.box for letter in _TALLEST_AND_DEEPEST)


def _spans(field: Field, style: Style, typed: bool) -> Iterator[Span]:
    struck = [text for value in field.struck if (text := clean_text(value))]
    for index, text in enumerate([*struck, clean_text(field.text)]):
        written = style.by_hand() if index and not typed else style
        if index < len(struck):
            yield Span(field, text, "struck", written)
        elif text:
            yield Span(field, text, "handwritten" if written.handwritten else "printed", written)


def _shaped(token: Token, span: Span) -> Shaped:
    return shape(token.text, span.style.face(token.kind), token.level % 2 == 1, span.field.kind)


def _space(before: Token, after: Token, spans: Sequence[Span]) -> int:
    width = max(space_width(spans[t.span].style.face(t.kind)) for t in (before, after))
    is_struck = any(spans[t.span].status == "struck" for t in (before, after))
    return width + _PEN_ROOM * (is_struck and before.span != after.span)


def _fitted(token: Token, span: Span, width: int) -> Iterator[Token]:
    """The token, cut between letters if it is wider than a whole line."""
    if _shaped(token, span).width > width:
        first, *letters = regex.findall(r"\X", token.text)
        token = replace(token, text=first)
        for letter in letters:
            longer = replace(token, text=token.text + letter)
            if _shaped(longer, span).width > width:
                yield token
                longer = replace(token, text=letter, spaced=False, gap_level=token.level)
            token = longer
    yield token


def _wrap(
    tokens: Sequence[Token], shapes: Sequence[Shaped], spaces: Sequence[int], width: int, used: int
) -> list[slice]:
    lines: list[slice] = []
    start = last_break = index = 0
    while index < len(tokens):
        if index > start:
            used += gap_before(tokens[index - 1], tokens[index], spaces[index])
            if may_break(tokens[index - 1], tokens[index]):
                last_break = index
        used += shapes[index].width
        if used > width and index > start:
            index = last_break if last_break > start else index
            lines.append(slice(start, index))
            start, used = index, 0
        else:
            index += 1
    return [*lines, slice(start, len(tokens))]


def _justified(lefts: list[int], tokens: Sequence[Token], slack: int) -> tuple[list[int], int]:
    """Spreads the slack over the line's spaces, or between its Chinese characters."""
    spread, opened = list(lefts), []
    count = 0
    order = sorted(range(len(lefts)), key=lefts.__getitem__)
    for left, right in pairwise(order):
        count += may_break(tokens[min(left, right)], tokens[max(left, right)])
        opened.append((right, count))
    if not count or slack > 24 * count:  # rivers that wide look worse than a ragged edge
        return lefts, slack
    for index, before in opened:
        spread[index] += slack * before // count
    return spread, 0


def _offset(align: Align, direction: Direction, slack: int) -> int:
    if align == "center":
        return slack // 2
    flush_right = ("right", "end") if direction == "ltr" else ("right", "start", "justify")
    return slack if align in flush_right else 0
