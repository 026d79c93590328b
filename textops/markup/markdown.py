"""Markdown and HTML marks taken out of a text, leaving what a page would show."""

import html
import re
import string

from tashif.textops.markup.latex import FORMULA, formula_source, normal_latex
from tashif.textops.markup.tables import split_tables

STRUCK = re.compile(r"(?<![\\~])~~(?=[^\s~])([^~\n]++)(?<![\s\\])~~")

# Punctuation that is content waits in a private-use plane while marks are removed.
_HIDDEN_FROM = 0x10FF00
_HIDE = {ord(mark): _HIDDEN_FROM + ord(mark) for mark in string.punctuation}
_HIDDEN = re.compile(f"[{chr(_HIDDEN_FROM)}-{chr(_HIDDEN_FROM + 127)}]")
_ESCAPE = re.compile(rf"\\([{re.escape(string.punctuation)}])")

_UNSEEN = re.compile(
    r"<!--(?:[^<>]|<(?!!--))*+(?<=--)>|<!doctype[^<>]*>|<(style|script|title)\b[^<>]*>[^<]*</\1>",
    re.I,
)
# Only real tags: "<lazy>" and "<0.05" are text.
_TAG_END = r"(?:\s+[\w-]+\s*=\s*(?:\"[^\"<>]*\"|'[^'<>]*'|[^\s<>\"']+))*+\s*/?>"
_BLOCK_TAG = re.compile(
    r"<\s?/?\s?(?:br|hr|p|div|center|h[1-6]|ul|ol|li|pre|blockquote|html|head|body|meta|img|caption"
    rf"|colgroup|col|figure|figcaption|section|header|footer|page_number|watermark){_TAG_END}",
    re.I,
)
_INLINE_TAG = re.compile(
    rf"</?(?:b|i|u|s|a|em|strong|del|strike|ins|sub|sup|span|font|code|mark|small){_TAG_END}", re.I
)
_STRUCK_TAG = re.compile(r"<(del|s|strike)>([^<>\n]+)</\1>", re.I)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,10}\d{0,2});")
_IMAGE = re.compile(r"!\[[^\[\]\n]*+\]\([^()\n]*+\)")
_LINK = re.compile(r"\[([^\[\]\n]++)\]\((?:https?:|mailto:|www\.|#|\.{0,2}/)[^()\s]*+\)")
_AUTOLINK = re.compile(r"<(https?://[^<>\s]+)>")
_CHECK_BOX = re.compile(r"\[(?<!\S\[)([ xX])\](?!\S)")
_BOLD = re.compile(r"\*\*(?<!\*\*\*)(\*?)([^*\n]++)\1\*\*")
_ITALIC = re.compile(r"\*(?<![\w*]\*)(?=\S)([^*\n]++)(?<=\S)\*(?![\w*])")
_UNDERSCORED = re.compile(r"(?<!\w)(__?)(?=[^\s_])([^_\n]++)(?<=\S)\1(?!\w)")
_CODE = re.compile(r"`([^`\n]++)`")
# A dash before an amount is its sign, not a bullet.
_LINE_MARK = re.compile(
    r"\n[ \t]*+(?:([-*_=])(?:[ \t]*+\1){2,}+[ \t]*+(?=\n|\Z)"
    r"|(?:(?:#{1,6}|[*•]|>(?![ \t]+\d)|[-+](?![ \t]+\d+[.,٫]\d))[ \t]++)++)"
)


def plain_text(text: str, *, cell_gap: str = " ", mark_struck: bool = False) -> str:
    """The text without marks: a table row is a line, and a formula is normalised LaTeX."""
    if "$" in text or "\\" in text:
        text = FORMULA.sub(_hidden_formula, text)
    if "<" in text:
        text = _UNSEEN.sub("", text)
    parts = []
    for block in split_tables(text):
        if isinstance(block, str):
            parts.append(_LINE_MARK.sub("\n", f"\n{block}"))
        else:
            parts += (cell_gap.join(_one_line(cell.text) for cell in row) for row in block.rows)
    return _drop_inline_marks("\n".join(parts), mark_struck)


def plain_cell(text: str) -> str:
    """The same for one table cell, in which a leading dash or hash is content."""
    return _drop_inline_marks(FORMULA.sub(_hidden_formula, text), mark_struck=False)


def emphasis_as_tags(text: str) -> str:
    if "*" not in text:
        return text
    text = _BOLD.sub(lambda m: f"<b><i>{m[2]}</i></b>" if m[1] else f"<b>{m[2]}</b>", text)
    return _ITALIC.sub(r"<i>\1</i>", text)


def _one_line(cell: str) -> str:
    return (_BLOCK_TAG.sub(" ", cell) if "<" in cell else cell).replace("\n", " ")


def _hidden_formula(match: re.Match[str]) -> str:
    source = formula_source(match)
    if source is None or (match.lastgroup == "inline" and _crosses_cells(source)):
        return match[0]
    return normal_latex(source).translate(_HIDE)


def _crosses_cells(source: str) -> bool:
    """Dollar signs in two cells of a row do not enclose a formula."""
    return "</t" in source or (source.count("|") - source.count(r"\|")) % 2 == 1


def _drop_inline_marks(text: str, mark_struck: bool) -> str:
    if "\\" in text:
        text = _ESCAPE.sub(lambda escape: escape[1].translate(_HIDE), text)
    if "<" in text:
        text = _AUTOLINK.sub(r"\1", _STRUCK_TAG.sub(r"~~\2~~", text))
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", text))
    if "[" in text:
        text = _LINK.sub(r"\1", _IMAGE.sub("", text))
        text = _CHECK_BOX.sub(lambda box: "☐" if box[1] == " " else "☒", text)
    if "*" in text:
        text = _BOLD.sub(r"\2", _ITALIC.sub(r"\1", _BOLD.sub(r"\2", text)))
    if "_" in text:
        text = _UNDERSCORED.sub(r"\2", text)
    if "`" in text:
        text = _CODE.sub(r"\1", text)
    if "~~" in text and not mark_struck:
        text = STRUCK.sub(r"\1", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if text.isascii():
        return text
    return _HIDDEN.sub(lambda mark: chr(ord(mark[0]) - _HIDDEN_FROM), text)
