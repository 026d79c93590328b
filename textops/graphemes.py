"""Graphemes: what a reader counts as characters. A letter with its marks is one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import regex

_GRAPHEME = regex.compile(r"\X")

# Unicode's full rules are slow. In these ranges, which cover most of our pages, they come down to
# one: an Arabic vowel mark joins the character before it.
_UNUSUAL = re.compile(
    "[^\n -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u0606-\u060f\u061b\u061d-\u06d5\u06f0-\u06ff"
    "\u2010-\u2027\u2030-\u205e\u20a0-\u20bf\u2100-\u2bff\u3000-\u3029\u3400-\u9fff\uff01-\uff60"
    "\u1d00-\u1dbf\u2070-\u209c\u2c7c\u2c7d]"
)
_MARKS = "[\u064b-\u065f\u0670]"
_MARK = re.compile(_MARKS)
_MARKED = re.compile(f"([^\n]{_MARKS}+)")

_FIRST_CODE, _CODES = 0xF0000, 0x20000  # the private-use planes


@dataclass(frozen=True, slots=True)
class Packed:
    """Texts with one code point for each grapheme, so that string functions count graphemes."""

    texts: tuple[str, ...]
    stands_for: dict[int, str]

    def unpack(self, text: str) -> str:
        return text.translate(self.stands_for) if self.stands_for else text


def graphemes(text: str) -> Sequence[str]:
    return _GRAPHEME.findall(text) if _UNUSUAL.search(text) or _MARK.search(text) else text


def pack(*texts: str) -> Packed:
    codes: dict[str, str] = {}

    def code(grapheme: str) -> str:
        if grapheme not in codes:
            codes[grapheme] = chr(_FIRST_CODE + len(codes) % _CODES)
        return codes[grapheme]

    def packed(text: str) -> str:
        if text.isascii() and "\r\n" not in text:
            return text
        if _UNUSUAL.search(text):
            found = _GRAPHEME.findall(text)
            return "".join(g if len(g) == 1 and ord(g) < _FIRST_CODE else code(g) for g in found)
        if not _MARK.search(text):
            return text
        parts = _MARKED.split(text)
        parts[1::2] = map(code, parts[1::2])
        return "".join(parts)

    packed_texts = tuple(map(packed, texts))
    return Packed(packed_texts, {ord(code): grapheme for grapheme, code in codes.items()})
