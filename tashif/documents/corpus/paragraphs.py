"""Cuts a user's text into paragraphs short enough for a column."""

from collections.abc import Iterator

import regex

_LONGEST = 600  # in Latin letters; a Chinese character counts as three

_WIDE = r"[\p{Han}\u3001-\u303f\uff01-\uff60]"
_BLANK_LINE = regex.compile(r"\n\s*\n")
_AFTER_SENTENCE_LINE = regex.compile(r"(?<=[.!?؟。！？][\"'”’»」』)）]?[^\S\n]*)\n")
_BEFORE_INDENT = regex.compile(r"\n(?=\u3000)")
_BREAK_IN_CHINESE = regex.compile(rf"(?<={_WIDE})[^\S\n]*\n\s*(?={_WIDE})")
_COLOUR_CODE = r"\x1b\[[0-9;]*m"  # left in text that was saved from a terminal
_CONTROL = regex.compile(rf"{_COLOUR_CODE}|[\x00-\x08\x0e-\x1b\x7f-\x9f\u200c\u200d\ufe00-\ufe0f]")
_HAN = regex.compile(r"\p{Han}")
# Where to cut, best first: after a sentence, after a clause, between words, anywhere.
_CUTS = tuple(
    regex.compile(pattern, regex.REVERSE)
    for pattern in (r"[.!?؟][\"”»]? |[。！？][”」』]?", r"[,;،؛] |[，；、]", " ", r"\X")
)
_MARKDOWN = tuple(
    (regex.compile(pattern, regex.MULTILINE), kept)
    for pattern, kept in (
        (r"(?s)\A---\n.*?\n---$|^(```|~~~).*?(?:^\1|\Z)|<!--.*?(?:-->|\Z)", "\n"),
        (r"^ *(?:\|.*|[-=*_ ]{3,}|\[[^\]\n]+\]: .*)$", ""),
        (r"^#{1,6} +(.*)", r"\n\1\n"),
        (r"^ *(?:[-*+]|\d+[.)]) +", "\n"),
        (r"^ *>+ ?|!\[[^\]\n]{0,500}\]\([^)\n]{0,500}\)|</?[A-Za-z][^<>\n]{0,500}>", ""),
        (r"\[([^\]\n]{0,500})\]\([^)\n]{0,500}\)", r"\1"),
        (r"(\*{1,3}|`|(?<!\w)_{1,2})(\S(?:.{0,500}?\S)??)\1", r"\2"),
    )
)


def split_paragraphs(text: str, markdown: bool = False) -> Iterator[str]:
    """Blank lines part paragraphs. In a file with none, each line that ends a sentence does."""
    text = _CONTROL.sub("", "\n".join(text.splitlines())).strip()
    if markdown:
        for pattern, kept in _MARKDOWN:
            text = pattern.sub(kept, text)
    divider = _BLANK_LINE if _BLANK_LINE.search(text) else _AFTER_SENTENCE_LINE
    for block in divider.split(text):
        for paragraph in _BEFORE_INDENT.split(block):
            yield from _pieces(" ".join(_BREAK_IN_CHINESE.sub("", paragraph).split()))


def _pieces(paragraph: str) -> Iterator[str]:
    longest = _LONGEST // 3 if _HAN.search(paragraph) else _LONGEST
    start = 0
    while len(paragraph) - start > longest:
        found = (cut.search(paragraph, start + longest // 4, start + longest) for cut in _CUTS)
        end = next(match.end() for match in found if match)
        yield paragraph[start:end].strip()
        start = end
    if rest := paragraph[start:].strip():
        yield rest
