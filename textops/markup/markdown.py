"""Markdown, with the HTML and LaTeX that models mix into it, parsed once into blocks."""

import re

from tashif.textops.markup.blocks import (
    BREAK,
    Block,
    ParsedText,
    TextCell,
    TextTable,
    as_literal,
    from_literal,
    has_emphasis,
    struck_as_tildes,
    without_styles,
)
from tashif.textops.markup.html_blocks import html_blocks
from tashif.textops.markup.inline import INLINE_SIGNS, read_inline
from tashif.textops.markup.latex_prose import latex_as_html
from tashif.textops.markup.layout import layout_json_text
from tashif.textops.markup.markdown_lines import markdown_blocks, without_line_marks
from tashif.textops.markup.maths import mark_formulas
from tashif.textops.markup.otsl import otsl_as_html

STRUCK = re.compile(r"(?<![\\~])~~(?=[^\s~])([^~\n]++)(?<![\s\\])~~")

_ESCAPED_BRACKET = re.compile(r"\\\\|\\(<)")
_UNREAD = re.compile(f"[{re.escape(INLINE_SIGNS)}\n{BREAK}-\U0010ffff]")


def read_markup(text: str) -> ParsedText:
    """Formulas go first, since they hold the signs of every other notation."""
    text = layout_json_text(text)
    formulas: list[str] = []
    if "$" in text or "\\" in text or "<math" in text:
        text, formulas = mark_formulas(text)
    if "\\<" in text:
        text = _ESCAPED_BRACKET.sub(lambda sign: as_literal("<") if sign[1] else sign[0], text)
    text = latex_as_html(text)
    blocks: list[Block] = []
    for block in html_blocks(otsl_as_html(text)) if "<" in text else [text]:
        for part in markdown_blocks(block) if isinstance(block, str) else [block]:
            if isinstance(part, str):
                blocks += filter(None, [_prose(part)])
            elif part.rows:
                blocks.append(_table(part))
    return ParsedText(tuple(blocks), tuple(formulas))


def plain_text(text: str, *, mark_struck: bool = False) -> str:
    """The text without marks. A table row is a line."""
    marked = read_markup(text).marked_text()
    return without_styles(struck_as_tildes(marked) if mark_struck else marked)


def _prose(text: str) -> str:
    """A <br> may stand inside emphasis, so it ends its line only after that is read."""
    if BREAK not in text:
        return from_literal(read_inline(without_line_marks(text)))
    lines = without_line_marks(text.replace(BREAK, f"{BREAK}\n")).replace(f"{BREAK}\n", BREAK)
    return from_literal(read_inline(lines)).replace(BREAK, "\n")


def _table(table: TextTable) -> TextTable:
    all_text = " ".join([cell.text for row in table.rows for cell in row])
    rows = table.rows
    if _UNREAD.search(all_text):
        rows = tuple(tuple(map(_cell, row)) for row in rows)
    return TextTable(rows, table.head_rows, has_emphasis(all_text))


def _cell(cell: TextCell) -> TextCell:
    text = cell.text
    if "\n" in text or BREAK in text:  # the layout of the markup, not of the page
        text = " ".join(text.replace(BREAK, " ").split())
    text = from_literal(read_inline(text))
    return cell if text == cell.text else TextCell(text, cell.columns, cell.rows)
