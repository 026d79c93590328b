"""A generator's facts as a template sees them: values that know their path and their kind.

A value prints as a numbered mark, which becomes fields once its block's wording is known. So no
text from a generator or from a user's records ever passes through the template's markup.
"""

import datetime
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from tashif.documents.catalogue import Catalogue, Item, Unit
from tashif.documents.corrections import Corrected
from tashif.documents.glossary import Term
from tashif.documents.model import Field
from tashif.documents.schema import Kind, Schema
from tashif.documents.wording import Wording, in_digits
from tashif.errors import InputError

MARK = re.compile("\ufdd0(\\d+)\ufdd1")  # between two characters that Unicode never assigns
_CAPITALS: dict[str, Callable[[str], str]] = {
    "given": str,
    "first": lambda text: text[:1].upper() + text[1:],
    "words": lambda text: re.sub(r"(?<![\w'])[a-z](?=[a-z]{2})", lambda m: m[0].upper(), text),
    "all": str.upper,
}


@dataclass(frozen=True, slots=True)
class Printer:
    """The values that one template has printed."""

    catalogue: Catalogue
    printed: "list[Value]" = field(default_factory=list)

    def wrapped(self, fact: Any, schema: Schema | None, path: str = "", role: str = "") -> Any:
        def inner(child: Any, key: str | int) -> Any:
            shape = schema and (schema.rows if isinstance(key, int) else schema.properties.get(key))
            own = f"{path}/{key}" if path else str(key)
            return self.wrapped(child, shape, own, key if isinstance(key, str) else role)

        if isinstance(fact, Mapping):
            return {key: inner(child, key) for key, child in fact.items()}
        if isinstance(fact, list):
            return [inner(child, index) for index, child in enumerate(fact)]
        if type(fact) is tuple and len(fact) == 2:
            fact = Term(*fact)
        if schema is None or schema.rows or schema.properties:
            return Value(self, fact, role, _kind_of(fact))
        return Value(self, fact, role, schema.kind, path)


@dataclass(frozen=True, slots=True, eq=False)
class Value:
    """What a template may use of it has no underscore: see docs/reference/templates.md."""

    _printer: Printer
    raw: Any
    _role: str
    _kind: Kind = "text"
    _path: str = ""
    _form: str = ""  # en, ar, sku or grouped
    _count: Decimal = Decimal(1)
    _capitals: str = "given"

    def __str__(self) -> str:
        self._printer.printed.append(self)
        return f"\ufdd0{len(self._printer.printed) - 1}\ufdd1"

    def __bool__(self) -> bool:
        """Whether it prints anything. Zero does; False does not."""
        return self.raw is not False and any(_texts(self.raw, self, Wording(("en", "ar"))))

    def __eq__(self, other: object) -> bool:
        return bool(self.raw == (other.raw if isinstance(other, Value) else other))

    def __hash__(self) -> int:
        return hash(self.raw)

    @property
    def en(self) -> "Value":
        return replace(self, _form="en")

    @property
    def ar(self) -> "Value":
        return replace(self, _form="ar")

    @property
    def sku(self) -> "Value":
        return replace(self, _form="sku", _role="sku", _kind="code", _path="")

    @property
    def grouped(self) -> "Value":
        """In fours, as an IBAN is printed."""
        return replace(self, _form="grouped")

    @property
    def code(self) -> "Value":
        """For a value outside the schema, whose every character is to be checked."""
        return replace(self, _kind="code")

    def after(self, count: "Value") -> "Value":
        """A unit, in the singular or the plural."""
        return replace(self, _count=Decimal(count.raw))

    def capitals(self, style: str = "first") -> "Value":
        """Of a name from the catalogue, or of a label. Other text is an answer as it is spelt."""
        if style not in _CAPITALS:
            raise ValueError(f"capitals are one of {', '.join(_CAPITALS)}, not {style!r}")
        return replace(self, _capitals=style) if isinstance(self.raw, Item | Unit | Term) else self

    def named(self, role: str) -> "Value":
        return replace(self, _role=str(role))


def fields_of(value: Value, wording: Wording) -> list[Field]:
    """One for each language that it is printed in. They have no ids yet."""
    raw, struck = value.raw, None
    if isinstance(raw, Corrected):
        struck, raw = raw
    blank = Field("", value._role, "", value._kind, value._path)
    if isinstance(raw, Item):
        blank = replace(blank, value=raw.name, listed="items", means=raw.key)
    elif isinstance(raw, Unit):
        blank = replace(blank, value=raw.id, listed="units", means=raw.id)
    elif not isinstance(raw, Term):
        blank = replace(blank, value=_canonical(raw, value))
    if struck is not None:
        blank = replace(blank, struck=tuple(_texts(struck, value, wording))[:1])
    texts = dict.fromkeys(" ".join(text.split()) for text in _texts(raw, value, wording))
    if value._kind != "code":
        texts = dict.fromkeys(map(_CAPITALS[value._capitals], texts))
    fields = (replace(blank, text=text, value=blank.value or text) for text in texts)
    return [in_digits(field, wording.digits) for field in fields]


def _texts(raw: Any, value: Value, wording: Wording) -> Iterator[str]:
    form, catalogue = value._form, value._printer.catalogue
    raw = raw.value if isinstance(raw, Corrected) else raw
    sides = [form == "ar"] if form in ("en", "ar") else wording.in_arabic
    if isinstance(raw, Item):
        names = [
            raw.arabic if arabic else raw.english if raw.arabic else raw.name for arabic in sides
        ]
        if form == "sku":
            yield raw.sku
        elif form:
            yield names[0]
        elif any(catalogue.identifies(name, raw) for name in names):
            yield from filter(None, names)
        else:
            yield catalogue.telling_name(raw, sides[0])
    elif isinstance(raw, Unit):
        yield from (raw.written(arabic, value._count) for arabic in sides)
    elif isinstance(raw, Term):
        yield from (raw.written(arabic) for arabic in sides)
    elif isinstance(raw, datetime.date):
        yield wording.date(raw)
    elif value._kind in ("number", "money") and raw not in (None, ""):
        yield wording.number(Decimal(_canonical(raw, value)))
    elif value._kind == "date" and raw:
        yield wording.date(datetime.date.fromisoformat(_canonical(raw, value)))
    else:
        text = _canonical(raw, value)
        yield " ".join(re.findall(".{1,4}", text)) if form == "grouped" else text


def _canonical(raw: Any, value: Value) -> str:
    """As an answer gives it."""
    if raw is None or raw == "":
        return ""
    try:
        if isinstance(raw, datetime.date) or value._kind == "date":
            return datetime.date.fromisoformat(str(raw)[:10]).isoformat()
        if value._kind in ("number", "money"):
            return f"{Decimal(str(raw)):f}"
    except (ValueError, ArithmeticError):
        raise InputError(
            f"The generator gave {raw!r} for {value._path or value._role}, which is no "
            f"{value._kind}. Give a Decimal for a number, and a datetime.date for a date."
        ) from None
    return str(raw)


def _kind_of(fact: Any) -> Kind:
    if isinstance(fact, Corrected):
        return _kind_of(fact.value)
    if isinstance(fact, Decimal):
        return "money" if len(f"{fact:f}".partition(".")[2]) > 1 else "number"
    if isinstance(fact, Item | Unit):
        return "name"
    return "date" if isinstance(fact, datetime.date) else "number" if type(fact) is int else "text"
