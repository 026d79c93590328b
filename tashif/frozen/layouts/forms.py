"""Forms, with answers on lines, in boxes or in a grid, typed or written by hand."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tashif.frozen.layouts.design import GREY, Design, choose_design, finish
from tashif.frozen.layouts.flow import flow, flow_truth
from tashif.frozen.layouts.piece import Piece, abreast, frame, overlay, rule, stack, text
from tashif.frozen.look import Look
from tashif.frozen.model import Document, Field, Line
from tashif.render.markdown import join_blocks, lines_markdown
from tashif.render.page import Box, Page
from tashif.render.paragraph import TextBlock
from tashif.render.style import BLACK, Style

_WIDTH = 1080
_GUTTER = 32
_PADDING = 14
_QUESTIONS = ("entry", "choice")


@dataclass(frozen=True, slots=True)
class _Form:
    design: Design
    written: Style  # of the answers
    label_width: int

    def label(self, line: Line, width: int) -> TextBlock:
        return self.design.set(line.fields[:1], self.design.style(0.94), width)

    def answer(self, line: Line, width: int) -> Piece:
        """At least a line high, so that a blank entry keeps its room."""
        if line.kind == "choice":
            return self._boxes(line.fields[1:], width)
        block = self.design.set(line.fields[1:], self.written, width)
        return overlay([text(block), Piece(round(self.written.size * self.written.leading))])

    def is_short(self, line: Line, width: int) -> bool:
        written = self.design.set(line.fields[1:], self.written)
        return line.kind == "entry" and written.width < width - 2 * _PADDING

    def _boxes(self, fields: Sequence[Field], width: int) -> Piece:
        rows: list[list[tuple[TextBlock, int]]] = [[]]
        left = 0
        for tick, option in zip(fields[::2], fields[1::2], strict=True):
            box = self.design.set(tick, self.design.style(1.2))
            name = self.design.set(option)
            if name.width > width - box.width - 10:
                name = self.design.set(option, width=width - box.width - 10)
            span = box.width + 10 + name.width
            if left and left + span > width:
                rows.append([])
                left = 0
            rows[-1] += [(box, left), (name, left + box.width + 10)]
            left += span + 40
        return stack(map(abreast, rows))


def _lined(form: _Form, lines: Sequence[Line]) -> Piece:
    room = _WIDTH - form.label_width
    rows = []
    for line in lines:
        answer = form.answer(line, room - _PADDING).moved(_PADDING, 0)
        if line.kind == "entry":
            answer = stack([answer, rule(room, GREY, 2, 3)])
        label = text(form.label(line, form.label_width - _PADDING)).moved(0, 4)
        rows.append(overlay([label, answer.moved(form.label_width, 0)]))
    return stack(rows, gap=12)


def _boxed(form: _Form, lines: Sequence[Line]) -> Piece:
    rows = []
    half = (_WIDTH - _GUTTER) // 2
    for row in _paired(lines, lambda line: form.is_short(line, half)):
        span = half if form.is_short(row[0], half) else _WIDTH
        cells = []
        for index, line in enumerate(row):
            answer = form.answer(line, span - 2 * _PADDING)
            if line.kind == "entry":
                answer = answer.moved(_PADDING, 0).padded(8, 6)
                answer = answer.over(*frame(Box(0, 0, span, answer.height), GREY))
            cell = stack([text(form.label(line, span)), answer], gap=4)
            cells.append(cell.moved(index * (half + _GUTTER), 0))
        rows.append(overlay(cells))
    return stack(rows, gap=14)


def _grid(form: _Form, lines: Sequence[Line]) -> Piece:
    rows = []
    label_width = form.label_width
    half = _WIDTH // 2
    for row in _paired(lines, lambda line: form.is_short(line, half - label_width)):
        span = _WIDTH // len(row)
        cells = [
            overlay(
                [
                    text(form.label(line, label_width - 2 * _PADDING)).moved(0, 3),
                    form.answer(line, span - label_width - 2 * _PADDING).moved(label_width, 0),
                ]
            ).moved(index * span + _PADDING, 0)
            for index, line in enumerate(row)
        ]
        piece = overlay(cells).padded(10, 8)
        for left in range(0, _WIDTH, span):
            label = Box(left, 0, left + label_width, piece.height)
            whole = label._replace(right=left + span)
            piece = piece.over((label, form.design.tint), *frame(label, BLACK, 1))
            piece = replace(piece, shapes=(*piece.shapes, *frame(whole, BLACK, 1)))
        rows.append(piece)
    return stack(rows)


def _paired(lines: Sequence[Line], is_short: Callable[[Line], bool]) -> Iterator[Sequence[Line]]:
    for short, group in groupby(lines, key=is_short):
        alike, step = list(group), 2 if short else 1
        yield from (alike[start : start + step] for start in range(0, len(alike), step))


ARRANGEMENTS: Mapping[str, Callable[[_Form, Sequence[Line]], Piece]] = {
    "lined": _lined,
    "boxed": _boxed,
    "grid": _grid,
}


def draw_form(document: Document, look: Look) -> Page:
    design, rng = choose_design(document, look, (24, 25, 26))
    name = rng.choice(look.stock.arrangements or list(ARRANGEMENTS))
    written = replace(design.style(1.06), colour=design.body.typefaces.pen, leading=1.45)
    # No handwriting font has Chinese characters.
    if design.is_latin and rng.random() < 0.6:
        written = written.by_hand()
    labels = [line.fields[:1] for line in document.lines if line.kind in _QUESTIONS]
    widest = max((design.set(label, design.style(0.94)).width for label in labels), default=0)
    form = _Form(design, written, min(max(widest, 100) + 2 * _PADDING + 1, 300))

    parts, truths = [], []
    for asks, group in groupby(document.lines, key=lambda line: line.kind in _QUESTIONS):
        lines = list(group)
        parts.append(ARRANGEMENTS[name](form, lines) if asks else flow(lines, design, _WIDTH))
        truths.append(lines_markdown(x.fields for x in lines) if asks else flow_truth(lines))
    content = stack(parts, gap=22)
    return finish(document, content, _WIDTH, 70, join_blocks(truths), f"form-{name}")
