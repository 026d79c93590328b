"""An order confirmed in a chat, as a screenshot of the phone."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tashif.documents.seeds import derive_seed
from tashif.frozen.business.design import Design
from tashif.frozen.business.phone import INPUT_BAR, STATUS_BAR, TICKS_WIDTH, WIDTH, Phone
from tashif.frozen.model import Document, Field, Line
from tashif.render.bidi import first_direction
from tashif.render.canvas import Canvas
from tashif.render.markdown import join_blocks, line_markdown, lines_markdown
from tashif.render.paragraph import TextBlock, set_text
from tashif.render.style import Style
from tashif.templates.toml_format import Chat

_EDGE = 34
_PADDING = 20
_WIDEST_TEXT = 720
_NAME_START, _NAME_WIDTH = 184, 550


@dataclass(frozen=True, slots=True)
class _Message:
    sender: tuple[Field, ...]
    time: tuple[Field, ...]
    lines: list[tuple[Field, ...]]

    @property
    def author(self) -> str:
        return " ".join(field.text for field in self.sender)


def draw_chat(document: Document, design: Design, chat: Chat) -> tuple[Canvas, str]:
    """As on a phone, only the other party is named, once, in the bar at the top."""
    canvas = Canvas(
        WIDTH, chat.height, chat.wallpaper, seed=document.seed, medium="screen", bottom_margin=0
    )
    phone = Phone(canvas, chat, design.direction)
    rng = random.Random(derive_seed(document.seed, "chat"))
    style = replace(design.style, colour=(17, 27, 33), leading=1.5)
    messages = _messages(document.lines)
    replies = [m for m in messages if m.author and m.author != messages[0].author]
    other = replies[:1] if chat.viewer == "supplier" and replies else messages[:1]
    name = other[0].sender if other else ()

    phone.wallpaper(rng)
    title = set_text(
        name,
        replace(style, size=style.size + 2, bold=True),
        _NAME_WIDTH,
        direction=design.direction,
    )
    top = STATUS_BAR + max(108, title.height + 16)
    phone.top_bar(top)
    canvas.place(
        title,
        phone.box(_NAME_START, 0, _NAME_WIDTH, 0).left,
        (STATUS_BAR + top - title.height) // 2,
    )

    truths, was_sent, read = [line_markdown(name)], None, rng.random() < 0.7
    top += 12
    for message in messages:
        sent = bool(was_sent) if not message.author else message.author != other[0].author
        top += 8 if sent == was_sent else 22
        top = _draw_message(phone, message, style, top, sent, sent != was_sent, read)
        truths.append(lines_markdown([*message.lines, message.time]))
        was_sent = sent
    canvas.height = max(chat.height, top + 8 + INPUT_BAR)
    phone.input_bar(canvas.height - INPUT_BAR)
    return canvas, join_blocks(truths)


def _messages(lines: Sequence[Line]) -> list[_Message]:
    messages: list[_Message] = []
    for line in lines:
        sender, time = (tuple(f for f in line.fields if f.role == r) for r in ("sender", "time"))
        if line.kind == "message" or not messages:
            messages.append(_Message(sender, time, []))
        content = tuple(field for field in line.fields if field.role not in ("sender", "time"))
        if any(field.text or field.struck for field in content):
            messages[-1].lines.append(content)
    return messages


def _draw_message(
    phone: Phone, message: _Message, style: Style, top: int, sent: bool, tail: bool, read: bool
) -> int:
    def set_line(fields: Sequence[Field], width: int) -> TextBlock:
        if any(field.role == "price" for field in fields):
            # Left to the bidi algorithm, a mixed line can put the quantity beside the currency.
            votes = Counter(filter(None, (first_direction(field.text) for field in fields)))
            most = max(votes, key=votes.__getitem__, default=phone.direction)
            return set_text(
                fields,
                style,
                width,
                direction=most,
                base=most,
                isolated=True,
                typed_corrections=True,
            )
        direction = first_direction(" ".join(field.text for field in fields)) or phone.direction
        return set_text(fields, style, width, direction=direction, typed_corrections=True)

    time_style = replace(style, size=max(min(style.size, 28), style.size - 3), colour=(52, 62, 68))
    time = set_text(message.time, time_style, typed_corrections=True)
    stamp = time.width + (TICKS_WIDTH + 8) * sent
    measured = [set_line(fields, _WIDEST_TEXT) for fields in message.lines]
    width = max([stamp, 60, *(block.text_width for block in measured)])
    # The time shares the last line when that line starts from the other side and leaves it room.
    shared = measured[-1].line_widths[-1] + 24 + stamp if measured else WIDTH
    shares_line = shared <= _WIDEST_TEXT and measured[-1].direction == phone.direction
    if shares_line:
        width = max(width, shared)

    start = WIDTH - _EDGE - _PADDING - width if sent else _EDGE + _PADDING
    y = top + 10
    for fields in message.lines:
        y = phone.canvas.place(
            set_line(fields, width), phone.box(start, 0, width, 0).left, y
        ).bottom
    time_top = max(top + 10, y - time.height + 6) if shares_line else y
    time_box = phone.box(start + width - stamp, time_top, time.width, time.height)
    phone.canvas.place(time, time_box.left, time_top)
    bottom = time_box.bottom + 6
    phone.bubble(start - _PADDING, top, width + 2 * _PADDING, bottom - top, sent, tail)
    if sent:
        phone.ticks(start + width - TICKS_WIDTH, time_top + time.baselines[0], read)
    return bottom
