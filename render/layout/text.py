"""Frames of text: paragraphs, formulas, and lines that a blank form already shows."""

from collections.abc import Sequence
from itertools import pairwise

from tashif.documents.format import Format
from tashif.documents.model import Block, Field
from tashif.documents.scripts import has_arabic
from tashif.render.assets import asset_named
from tashif.render.blank import load_blank, printed_field
from tashif.render.canvas import Canvas
from tashif.render.layout.frame import Frame, offset
from tashif.render.layout.setting import Setting
from tashif.render.layout.widths import Extent
from tashif.render.mathtext import typeset
from tashif.render.page import Box, PlacedField, Run
from tashif.render.paragraph import TextBlock, set_text
from tashif.render.shaping import UndrawableError
from tashif.render.tokens import may_break

_FIGURES = ("number", "money", "date")  # cut in two, they would read as other values
_SHORT_LINE = 4  # ems


def paragraph(fields: Sequence[Field], format: Format, setting: Setting, width: int) -> Frame:
    text = set_fields(fields, format, setting, max(width, 1))
    if not text.words:
        return Frame(width)
    for before, after in pairwise(text.words):
        field = text.spans[after.token.span].field
        is_cut = before.line != after.line and not may_break(before.token, after.token)
        if is_cut and field.kind in _FIGURES:
            raise UndrawableError(
                f"The {field.role} {field.text!r} would be cut over two lines. Give it more room."
            )
    return Frame(
        width,
        text.height,
        paint=lambda canvas, box: canvas.place(text, box.left, box.top),
        baseline=text.baselines[0],
    )


def extent(fields: Sequence[Field], format: Format, setting: Setting) -> Extent:
    line = set_fields(fields, format, setting)
    short = round(_SHORT_LINE * setting.em)
    # Chinese could otherwise shrink to a character a line, and a code would part at its spaces.
    stays_whole = line.width < short or (len(fields) == 1 and fields[0].kind == "code")
    least = line.width if stays_whole else line.narrowest
    has_figure = any(field.kind in _FIGURES and field.text for field in fields)
    return Extent(least, line.width, firm=least if has_figure else min(least, short)).padded(1)


def set_fields(
    fields: Sequence[Field], format: Format, setting: Setting, width: int | None = None
) -> TextBlock:
    # On an Arabic page, a line with any Arabic runs from the right even if a code begins it.
    is_arabic = setting.direction == "rtl" and any(has_arabic(field.text) for field in fields)
    return set_text(
        fields,
        setting.style,
        width,
        align=setting.align if width else "start",
        direction=setting.direction,
        base=setting.direction if is_arabic or format.isolated else None,
        indent=setting.across(format.indent),
        isolated=format.isolated,
        typed_corrections=setting.paper.medium == "screen",
    )


def formula(block: Block, setting: Setting, width: int | None) -> Frame:
    field = next(block.fields(), None)
    if field is None or not field.text:
        return Frame(width or 0)
    word = typeset(field.text, block.format.font_set, setting.style.size)
    if width is not None and word.box.width > width:
        raise UndrawableError(f"The formula {field.text!r} is wider than its page.")
    room = width or word.box.width

    def paint(canvas: Canvas, box: Box) -> None:
        left = box.left + offset(setting.align, room - word.box.width)
        placed = word.moved(left, box.top - word.box.top)
        runs = (Run("math", placed.box, (placed,)),)
        canvas.add_field(PlacedField(field.id, field.role, field.text, "printed", placed.box, runs))

    return Frame(room, word.box.height, paint=paint, baseline=-word.box.top)


def preprinted(block: Block, setting: Setting) -> Frame:
    """Its words are cut from the background's own ink."""
    paper, at = setting.paper, block.format.at
    if paper.background is None or at is None:
        raise UndrawableError("Text that is `printed` needs an `at`, and the page a `background`.")
    blank = load_blank(asset_named(setting.assets, paper.background), paper.width)
    fields = [printed_field(blank, field, Box(*at)) for field in block.fields()]

    def paint(canvas: Canvas, _: Box) -> None:
        for field in fields:
            canvas.add_field(field, None)

    return Frame(paint=paint)
