"""A document as typed fields in lines, with the answer that it holds."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from tashif.documents.schema import Kind

KEY_ROLES = frozenset({"item", "quantity", "unit", "price", "date"})

Direction = Literal["ltr", "rtl"]


@dataclass(frozen=True, slots=True)
class Field:
    """One piece of text with one meaning. Empty text is a deleted field or an empty cell."""

    id: str  # unique in the document, and the same in all its variants
    role: str
    text: str
    column: str = ""  # the table column or form box that it stands in
    struck: tuple[str, ...] = ()  # values crossed out before `text` was written by hand
    means: str = ""  # the SKU, unit id or ISO date behind the text
    kind: Kind = "text"


@dataclass(frozen=True, slots=True)
class Line:
    """Fields in reading order. Neighbouring lines of one kind are laid out as a block."""

    id: str
    kind: str
    fields: tuple[Field, ...]


@dataclass(frozen=True, slots=True)
class AnswerItem:
    item: str
    quantity: Decimal
    unit: str
    price: Decimal


@dataclass(frozen=True, slots=True)
class Answer:
    date: str  # ISO 8601
    items: tuple[AnswerItem, ...]


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    category: str
    kind: str  # delivery_note, purchase_order, chat, ...: chooses the layouts that suit it
    seed: int  # chooses layout and typefaces
    lines: tuple[Line, ...]
    answer: Answer | None = None
    direction: Direction = "ltr"
    languages: tuple[str, ...] = ("eng",)  # Tesseract's codes, the main one first

    @property
    def fields(self) -> tuple[Field, ...]:
        return tuple([field for line in self.lines for field in line.fields])
