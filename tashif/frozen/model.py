"""A document as format version 1 stores it: lines of fields, with a finished answer."""

from dataclasses import dataclass

from tashif.documents import model
from tashif.documents.model import Direction
from tashif.documents.schema import Json

__all__ = ["Direction", "Document", "Field", "Line"]


@dataclass(frozen=True, slots=True)
class Field(model.Field):
    column: str = ""  # the table column or form box that it stands in


@dataclass(frozen=True, slots=True)
class Line:
    id: str
    kind: str
    fields: tuple[Field, ...]


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    category: str
    kind: str  # chooses the layouts that suit it
    seed: int  # chooses layout and typefaces
    lines: tuple[Line, ...]
    answer: Json | None = None
    direction: Direction = "ltr"
    languages: tuple[str, ...] = ("eng",)

    @property
    def fields(self) -> tuple[Field, ...]:
        return tuple([field for line in self.lines for field in line.fields])
