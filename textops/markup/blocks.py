"""What a text is once its markup is read: prose and tables, whose text holds inline marks.

A mark is one private-use character, so that no printed text can be taken for one.
"""

import re
import string
from dataclasses import dataclass

from tashif.textops.markup.scripts import lowered, raised

_STYLES = ("b", "i", "u", "sub", "sup", "del", "math")
_FIRST_MARK, _FIRST_LITERAL = 0x10FE00, 0x10FF00

OPEN = {style: chr(_FIRST_MARK + 2 * number) for number, style in enumerate(_STYLES)}
CLOSE = {style: chr(ord(mark) + 1) for style, mark in OPEN.items()}
BREAK = chr(_FIRST_MARK + 2 * len(_STYLES))  # a new line in prose, a space in a cell

_MARK = re.compile(f"[{chr(_FIRST_MARK)}-{BREAK}]")
_EMPHASIS = re.compile(f"[{OPEN['b']}{OPEN['i']}{OPEN['u']}]")
_SCRIPTS = f"{OPEN['sub']}-{CLOSE['sup']}"
_SCRIPT = re.compile(f"([{OPEN['sub']}{OPEN['sup']}])([^{_SCRIPTS}]*)[{_SCRIPTS}]")
_STRUCK = re.compile(f"{OPEN['del']}( *)([^{OPEN['del']}{CLOSE['del']}]*){CLOSE['del']}")
_TO_LITERAL = {ord(sign): _FIRST_LITERAL + ord(sign) for sign in string.punctuation}
_LITERAL = re.compile(f"[{chr(_FIRST_LITERAL)}-{chr(_FIRST_LITERAL + 127)}]")


@dataclass(frozen=True, slots=True)
class TextCell:
    text: str
    columns: int = 1
    rows: int = 1


TextRow = tuple[TextCell, ...]


@dataclass(frozen=True, slots=True)
class TextTable:
    rows: tuple[TextRow, ...]
    head_rows: int = 0  # those in a <thead>. Markdown's first row is a head whatever is printed.
    emphasised: bool = False  # whether HTML tags mark bold, italic or underlined text in it


Block = str | TextTable


@dataclass(frozen=True, slots=True)
class ParsedText:
    blocks: tuple[Block, ...]
    formulas: tuple[str, ...] = ()  # as normalised LaTeX

    @property
    def tables(self) -> list[TextTable]:
        return [block for block in self.blocks if isinstance(block, TextTable)]

    def marked_text(self) -> str:
        """All the text with its inline marks. A table row is a line."""
        lines: list[str] = []
        for block in self.blocks:
            if isinstance(block, str):
                lines.append(block)
            else:
                lines += (" ".join([cell.text for cell in row]) for row in block.rows)
        return "\n".join(lines)


def has_emphasis(text: str) -> bool:
    return _EMPHASIS.search(text) is not None


def without_styles(text: str, keep: str = "") -> str:
    """The text as a page shows it, without its marks but for those in `keep`."""
    if text.isascii() or not _MARK.search(text):
        return text
    if OPEN["sup"] not in keep:
        text = _SCRIPT.sub(_script, text)
    return _MARK.sub(lambda mark: mark[0] if mark[0] in keep else "", text)


def struck_as_tildes(text: str) -> str:
    def tildes(span: re.Match[str]) -> str:
        words = span[2].rstrip()
        return f"{span[1]}~~{words}~~{span[2][len(words) :]}" if words else span[1]

    return _STRUCK.sub(tildes, text) if OPEN["del"] in text else text


def as_literal(text: str) -> str:
    """The text with stand-ins for its punctuation, which no later step can take for markup."""
    return text.translate(_TO_LITERAL)


def from_literal(text: str) -> str:
    if text.isascii():
        return text
    return _LITERAL.sub(lambda sign: chr(ord(sign[0]) - _FIRST_LITERAL), text)


def _script(span: re.Match[str]) -> str:
    return (raised if span[1] == OPEN["sup"] else lowered)(_MARK.sub("", span[2]))
