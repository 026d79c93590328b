"""HTML read with lxml into prose and tables. Markdown in their text is left for the next step."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from lxml import etree

from tashif.textops.markup.blocks import (
    BREAK,
    CLOSE,
    OPEN,
    Block,
    TextCell,
    TextTable,
    as_literal,
)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_STYLES = {"strong": "b", "em": "i", "s": "del", "strike": "del"}
_STYLES |= {name: name for name in ("b", "i", "u", "sub", "sup", "del")}
_TABLE_TAGS = _names("table thead tbody tfoot tr td th")
_BLOCK_TAGS = _names(
    """br hr p div center h1 h2 h3 h4 h5 h6 ul ol li dl dt dd pre blockquote img caption colgroup
    col figure figcaption section header footer page_number watermark html head body meta"""
)
# These are tags only in a text that also closes them: a form may print "<signature>".
_PAIRED_BLOCK_TAGS = _names(
    """stamp seal signature logo barcode qrcode handwriting handwritten footnote page page_header
    page_footer article main aside nav address form fieldset legend details summary"""
)
_PAIRED_TAGS = _PAIRED_BLOCK_TAGS.union(
    _STYLES, _names("a ins span font code mark small big label abbr cite kbd tt bdi bdo chem")
)
_ON_ITS_OWN_LINE = _BLOCK_TAGS | _PAIRED_BLOCK_TAGS
_ALWAYS_TAGS = _TABLE_TAGS | _BLOCK_TAGS
_NESTING_TAGS = _names("table div ol ul").union(_STYLES)
_ITEM = "hr"  # stands for <li>, as a tag that holds nothing and so is never left open
_DEEPEST = 30  # of one name: at each closing tag, lxml searches all the open ones
_PICTURE_LABELS = _names("image picture figure")

_UNSEEN = re.compile(
    r"<!--(?:[^<>]|<(?!!--)|(?<!--)>)*+>|<!doctype[^<>]*>|<(style|script|title)\b[^<>]*>[^<]*</\1>"
    r"|<img\b[^<>]*+>(?:[^<]|<(?!/?(?:img|t[dhr])\b))*+</img>",
    re.I,
)
_TAG_OR_SIGN = re.compile(r"<(?:(\s?/?\s?)([A-Za-z][\w-]{0,20})(?![\w-])([^<>]*+)>)?|&")
_CLOSING_TAG = re.compile(r"</(\w{1,20})>")
# Only real attributes: "a <b and c> d" is text.
_ATTRIBUTES = re.compile(
    r"(?:\s+(?:[\w:-]+\s*=\s*(?:\"[^\"]*\"|'[^']*'|[^\s\"']+)|checked|disabled|readonly))*+\s*/?",
    re.I,
)
_CUT_TAG = re.compile(r"</?(?:t[a-z]{0,4}|div)(?:\s[^<>\n]{0,200})?\Z|</\Z")
_OWN_NUMBER = re.compile(r"\s*(?:\(?\w{1,3}[.)、](?!\d)|\[\d)")
_SIZE = re.compile(r"\d{1,4}")
_UNPARSABLE = re.compile("[\0\ud800-\udfff]")


def html_blocks(text: str) -> list[Block]:
    """The text in order, as stretches of prose and the tables between them."""
    text = _UNSEEN.sub("", text)
    if "<td" in text or "<div" in text:
        text = _CUT_TAG.sub("", text)
    source, has_tags = _only_real_tags(text)
    if not has_tags:
        return [text]
    reader = _Reader()
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    etree.fromstring(_UNPARSABLE.sub("\ufffd", f"<body><main>{source}").encode(), parser)
    return reader.blocks


def _only_real_tags(text: str) -> tuple[str, bool]:
    """The text with the tags that say more than a line break, and whether it had any tag.

    Unknown tags are escaped, for "<lazy>" and "<0.05" are printed text. Entities are
    escaped too: they are read last, so that they can stand for no markup.
    """
    known = _ALWAYS_TAGS | (_PAIRED_TAGS & {name.lower() for name in _CLOSING_TAG.findall(text)})
    has_tags = False
    depths: Counter[str] = Counter()

    def checked(found: re.Match[str]) -> str:
        nonlocal has_tags
        name, attributes = (found[2] or "").lower(), found[3]
        if not (name and _is_tag(found[1], name, attributes, known)):
            return found[0].replace("&", "&amp;").replace("<", "&lt;")
        has_tags = True
        closes = "/" in found[1]
        if name in _NESTING_TAGS:
            depth = depths[name] + (not closes)
            depths[name] = max(0, depth - closes)
            if depth > _DEEPEST or (depth == 0 and name != "table"):
                return "" if name in _STYLES else "<br>"
        elif name == "li" and not closes:
            return f"<{_ITEM}>"
        elif name not in _TABLE_TAGS and name != "input":
            return "<br>" if name in _ON_ITS_OWN_LINE else ""
        return f"<{found[1].strip()}{name}{attributes}>"

    return _TAG_OR_SIGN.sub(checked, text), has_tags


def _is_tag(lead: str, name: str, attributes: str, known: frozenset[str]) -> bool:
    """`lead` is what stands between the bracket and the name."""
    if name in _TABLE_TAGS:
        return " " not in lead
    is_known = name in known or (name == "input" and bool(attributes.strip(" /")))
    is_comparison = lead.isspace() and len(name) == 1  # "a < b > c"
    return is_known and not is_comparison and _ATTRIBUTES.fullmatch(attributes) is not None


@dataclass(slots=True)
class _OpenTable:
    rows: list[list[TextCell]] = field(default_factory=list)
    head_rows: int = 0
    in_head: bool = False
    in_row: bool = False
    cell: list[str] | None = None
    spans: tuple[int, int] = (1, 1)

    def start_row(self) -> None:
        self.end_cell()
        self.rows.append([])
        self.head_rows += self.in_head
        self.in_row = True

    def start_cell(self, attributes: Mapping[str, str]) -> None:
        self.end_cell()
        if not self.in_row:
            self.start_row()
        self.cell = []
        self.spans = (_size(attributes, "colspan"), _size(attributes, "rowspan"))

    def end_cell(self) -> None:
        if self.cell is not None:
            self.rows[-1].append(TextCell("".join(self.cell), *self.spans))
            self.cell = None


def _size(attributes: Mapping[str, str], name: str) -> int:
    size = _SIZE.search(attributes[name]) if name in attributes else None
    return max(1, int(size[0])) if size else 1


@dataclass(slots=True)
class _Reader:
    """A target for lxml's parser, which closes the tags that a reply leaves open."""

    blocks: list[Block] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    table: _OpenTable | None = None
    inner_tables: int = 0  # a table in a cell is that cell's text
    lists: list[int | None] = field(default_factory=list)  # the next number of each open list
    item_number: int | None = None
    in_picture: list[bool] = field(default_factory=list)  # for each open <div>

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _TABLE_TAGS:
            self._start_in_table(tag, attributes)
        elif tag in _STYLES:
            self._write(OPEN[_STYLES[tag]])
        elif tag == "input":
            self._write(_field_text(attributes))
        elif tag in _ON_ITS_OWN_LINE:
            self._write(BREAK)
            if tag == "div":
                self.in_picture.append(attributes.get("data-label", "").lower() in _PICTURE_LABELS)
            elif tag in ("ol", "ul"):
                counts = tag == "ol" and attributes.get("type", "1") == "1"
                counts &= "none" not in attributes.get("style", "")
                self.lists.append(_size(attributes, "start") if counts else None)
            elif tag == _ITEM and self.lists and (number := self.lists[-1]):
                self.item_number, self.lists[-1] = number, number + 1

    def end(self, tag: str) -> None:
        if tag in _TABLE_TAGS:
            self._end_in_table(tag)
        elif tag in _STYLES:
            self._write(CLOSE[_STYLES[tag]])
        elif tag in _ON_ITS_OWN_LINE:
            self._write(BREAK)
            if tag == "div":
                del self.in_picture[-1:]
            elif tag in ("ol", "ul"):
                del self.lists[-1:]

    def data(self, text: str) -> None:
        if self.in_picture and self.in_picture[-1] and not self.table:
            return  # the model's description of it
        if self.item_number and text.strip():
            text = text if _OWN_NUMBER.match(text) else f"{self.item_number}. {text}"
            self.item_number = None
        self._write(text)

    def close(self) -> None:
        self._end_table()
        self._end_prose()

    def _write(self, text: str) -> None:
        """Text in a table but in no cell, such as a caption, is shown before the table."""
        cell = self.table.cell if self.table else None
        (self.prose if cell is None else cell).append(text)

    def _start_in_table(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "table" and self.table and self.table.cell is not None:
            self.inner_tables += 1
        if self.inner_tables:
            self._write(BREAK)
            return
        if tag == "table":
            self._end_table()
        table = self.table = self.table or _OpenTable()
        if tag in ("td", "th"):
            table.start_cell(attributes)
        elif tag == "tr":
            table.start_row()
        else:
            table.end_cell()
            table.in_head, table.in_row = tag == "thead", False

    def _end_in_table(self, tag: str) -> None:
        if self.inner_tables:
            self.inner_tables -= tag == "table"
            self._write(BREAK)
        elif tag == "table":
            self._end_table()
        elif self.table:
            self.table.end_cell()
            self.table.in_row &= tag in ("td", "th")
            self.table.in_head &= tag != "thead"

    def _end_table(self) -> None:
        if table := self.table:
            table.end_cell()
            self._end_prose()
            if table.rows:
                self.blocks.append(TextTable(tuple(map(tuple, table.rows)), table.head_rows))
            self.table = None

    def _end_prose(self) -> None:
        self.blocks.append("".join(self.prose))
        self.prose.clear()


def _field_text(attributes: Mapping[str, str]) -> str:
    if attributes.get("type", "").lower() in ("checkbox", "radio"):
        is_ticked = attributes.get("checked", "false").lower() != "false"
        return " ☒ " if is_ticked else " ☐ "
    return f" {as_literal(attributes.get('value', ''))} "
