"""Reads the XML that a template gives into blocks and fields, and checks it."""

import difflib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields, replace
from itertools import count
from typing import Any, TypeVar, get_args

from lxml import etree
from pydantic import TypeAdapter, ValidationError

from tashif.documents.format import Format, Paper, is_light
from tashif.documents.model import Block, Field, Tag
from tashif.documents.wording import Wording, in_digits
from tashif.errors import InputError
from tashif.templates.values import MARK, Printer, fields_of

Options = TypeVar("Options", Format, Paper, Wording)
Element = etree._Element

_ADAPTERS: dict[type, TypeAdapter[Any]] = {k: TypeAdapter(k) for k in (Format, Paper, Wording)}
_KEYS = {kind: frozenset(key.name for key in fields(kind)) for kind in _ADAPTERS}
_TAGS: dict[str, Tag] = {tag: tag for tag in get_args(Tag)} | {"th": "td", "document": "page"}
_LINES = ("p", "line", "tr", "formula")
_HOLD_TEXT = ("p", "td", "formula")
_INSIDE = {"table": ("thead", "tr"), "group": ("thead", "tr"), "thead": ("tr",), "tr": ("td",)}
_PARENTS = {
    "thead": ("table", "group"),
    "tr": ("table", "group", "thead"),
    "td": ("tr",),
    "header": ("page",),
    "footer": ("page",),
}
_ROLES = {"tr": "row", "formula": "formula"}
_COUNTERS = {"page-number": "#page", "page-count": "#pages", "sum": "#sum"}  # no fact's role
_WIDEST_SUM = 1_000_000
MAX_BLOCKS = 50_000
MAX_DEPTH = 24


class MarkupReader:
    def __init__(self, name: str, printer: Printer) -> None:
        self._name = name
        self._printer = printer
        self._lines: Counter[str] = Counter()

    def read(self, markup: str) -> tuple[Paper, Wording, tuple[Block, ...]]:
        """The pages are those that the template sets apart, or else one that holds it all."""
        parser = etree.XMLParser(
            encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True
        )
        try:
            root = etree.fromstring(markup.strip().encode(errors="xmlcharrefreplace"), parser)
        except etree.XMLSyntaxError as error:
            lines = markup.strip().splitlines() or [""]
            near = MARK.sub("…", lines[min(error.lineno or 1, len(lines)) - 1]).strip()[:120]
            raise InputError(f"{self._name}: not valid XML: {error.msg}, near {near!r}.") from None
        if root.tag != "document":
            raise self._fault(root, "should be <document>, which holds all the rest")
        if sum(1 for _ in root.iter()) > MAX_BLOCKS:
            raise self._fault(root, f"holds more than the limit of {MAX_BLOCKS:,} blocks")
        given = self._attributes(root)
        paper = self._options(Paper, root, given, {})
        wording = self._options(Wording, root, given, {})
        own = {key: value for key, value in given.items() if key not in _KEYS[Paper]}
        page = self._block(root, wording, None, own)
        inner = [block for block in page.blocks if block.tag == "page"]
        if inner and len(inner) < len(page.blocks):
            raise self._fault(root, "holds pages, so it may hold nothing beside them")
        formats = (
            self._options(Format, element, own | self._attributes(element), {})
            for element in root.iterchildren("page")
        )
        pages = tuple(replace(p, format=f) for p, f in zip(inner, formats, strict=True))
        return paper, wording, pages or (page,)

    def _block(
        self, element: Element, outer: Wording, ids: Iterator[str] | None, given: dict[str, str]
    ) -> Block:
        """`ids` number the fields of the line that the element is part of, if it is in one."""
        tag = _TAGS[str(element.tag)]
        self._check_keys(element, given)
        wording = self._options(Wording, element, given, asdict(outer))
        format = self._options(Format, element, given, {})
        if format.hand or format.printed:
            wording = replace(wording, by="hand" if format.hand else "machine")
        role, id = given.get("role", _ROLES.get(tag, "text")), ""
        if ids is None and tag in _LINES:
            self._lines[role] += 1
            id = f"{role}{self._lines[role]}"
            ids = (f"{id}.{number}" for number in count())
        text_role = "heading" if element.tag == "th" else "preprinted" if format.printed else role
        children = tuple(self._children(element, wording, ids, text_role))
        if tag == "formula":
            if len(children) > 1 or any(isinstance(child, Block) for child in children):
                raise self._fault(element, "should hold one text or one value, and nothing else")
            children = tuple(replace(child, role="formula") for child in children)
        block = Block(tag, children, format, id, role if id else "")
        for key, colour in (("fill", format.fill), ("stripe", format.stripe)):
            if colour and not is_light(colour) and any(f.text for f in block.fields()):
                raise self._fault(element, f"has a {key} that is too dark to write on; lighten it")
        return block

    def _children(
        self, element: Element, wording: Wording, ids: Iterator[str] | None, role: str
    ) -> Iterator[Block | Field]:
        tag = _TAGS[str(element.tag)]

        def numbered(parts: Iterator[Block | Field]) -> Iterator[Block | Field]:
            for part in parts:
                if isinstance(part, Field):
                    if ids is None or tag not in _HOLD_TEXT:
                        raise self._fault(element, f"holds the text {part.text!r}; put it in a <p>")
                    part = replace(part, id=next(ids))
                yield part

        yield from numbered(self._text(element.text, wording, role))
        for child in element:
            if child.tag in _COUNTERS:
                yield from numbered(iter([self._counter(child, wording)]))
            else:
                self._check_place(child, tag)
                yield self._block(child, wording, ids, self._attributes(child))
            yield from numbered(self._text(child.tail, wording, role))

    def _text(self, text: str | None, wording: Wording, role: str) -> Iterator[Block | Field]:
        """Fields stand a space apart, so a mark such as a colon joins the label that it touches."""
        first, *rest = MARK.split(text or "")
        yield from self._literal(first, wording, role)
        for number, after in zip(rest[::2], rest[1::2], strict=True):
            own = fields_of(self._printer.printed[int(number)], wording)
            touching = after.split()[0] if after[:1].strip() else ""
            if touching and own[-1].text and (not own[-1].path or touching == "%"):
                own[-1] = in_digits(own[-1].with_text(own[-1].text + touching), wording.digits)
                after = after[len(touching) :]
            for place, field in enumerate(own):
                if place and wording.stacked:
                    yield Block("br")
                is_typed = field.kind in ("name", "text") and field.role != "label"
                yield replace(field, writer=wording.by or ("typist" if is_typed else "machine"))
            yield from self._literal(after, wording, role)

    def _literal(self, text: str, wording: Wording, role: str) -> Iterator[Field]:
        if words := " ".join(text.split()):
            field = Field("", role, words, writer=wording.by or "machine")
            yield field if role in ("formula", "preprinted") else in_digits(field, wording.digits)

    def _counter(self, element: Element, wording: Wording) -> Field:
        """It stands for a figure that is known only once the pages are, and shows its style."""
        is_sum, pattern = element.tag == "sum", element.get("of", "")
        if is_sum and not pattern:
            raise self._fault(element, 'needs the values to add, as in of="items/*/amount"')
        sample = wording.number(_WIDEST_SUM) + ".000" if is_sum else "1"
        role = _COUNTERS[str(element.tag)]
        field = Field("", role, sample, "money" if is_sum else "text", means=pattern)
        return in_digits(replace(field, writer="machine"), wording.digits)

    def _attributes(self, element: Element) -> dict[str, str]:
        """One that is empty is left out, so that a template may set it only sometimes."""

        def raw(mark: Any) -> str:
            fact = self._printer.printed[int(mark[1])].raw
            return "" if fact is None else str(fact)

        given = {str(k).replace("-", "_"): MARK.sub(raw, str(v)) for k, v in element.items()}
        return {key: value for key, value in given.items() if value.strip()}

    def _options(
        self, kind: type[Options], element: Element, given: Mapping[str, str], outer: dict[str, Any]
    ) -> Options:
        own = {key: value for key, value in given.items() if key in _KEYS[kind]}
        try:
            options: Options = _ADAPTERS[kind].validate_python(outer | own)
        except ValidationError as error:
            fault = error.errors()[0]
            key = str(fault["loc"][0])
            message = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
            message = message.removeprefix("String ").removeprefix("Tuple ")
            raise self._fault(element, f"has {key}={own.get(key)!r}, which {message}") from None
        return options

    def _check_keys(self, element: Element, given: Mapping[str, str]) -> None:
        known = _KEYS[Format] | _KEYS[Wording] | {"role"}
        for key in sorted(given.keys() - known):
            raise self._fault(element, f"has no attribute {key!r}.{_suggested(key, known)}")

    def _check_place(self, element: Element, parent: str) -> None:
        name = str(element.tag)
        if name not in _TAGS or name == "document":
            raise self._fault(element, f"is no block.{_suggested(name, frozenset(_TAGS))}")
        tag = _TAGS[name]
        if tag not in _INSIDE.get(parent, (tag,)) or parent not in _PARENTS.get(tag, (parent,)):
            raise self._fault(element, f"cannot stand in <{parent}>")
        around = [outer.tag for outer in element.iterancestors()]
        if len(around) > MAX_DEPTH:
            raise self._fault(element, f"lies deeper than the limit of {MAX_DEPTH} blocks")
        if tag == "page" and around != ["document"]:
            raise self._fault(element, "can stand only in <document>")
        if tag == "formula" and "table" in around:
            raise self._fault(element, "cannot stand in <table>; use a <group>")
        if tag == "thead" and element.getprevious() is not None:
            raise self._fault(element, "should come first in its table")

    def _fault(self, element: Element, fault: str) -> InputError:
        place = element.getroottree().getpath(element)
        end = "" if fault.endswith("?") else "."
        return InputError(f"{self._name}, at {place}: <{element.tag!s}> {fault}{end}")


def _suggested(name: str, known: frozenset[str]) -> str:
    close = difflib.get_close_matches(name, sorted(known), 1)
    return f" Did you mean `{close[0]}`?" if close else " See docs/reference/templates.md"
