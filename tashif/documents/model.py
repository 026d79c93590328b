"""A document: a tree of blocks that hold fields. Its truth, answer and boxes are views of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tashif.documents.format import Direction, Format, Paper
from tashif.documents.schema import Json, Kind, Listed

__all__ = ["Block", "Direction", "Document", "Field", "Line", "Loss", "Mark", "Tag", "Writer"]

Tag = Literal[
    "page", "header", "footer", "stack", "row", "columns", "p", "line", "br", "formula",
    "table", "group", "thead", "tr", "td", "picture", "stamp",
]  # fmt: skip
# Who put a field's text on the page, which decides the slips that it can have.
Writer = Literal["machine", "typist", "chat", "hand", "anyone"]
Loss = Literal["empty", "fluid", "tear", "blot", "marker"]  # a blank cell, or what covers a value


@dataclass(frozen=True, slots=True)
class Mark:
    """What a trap has made of a field."""

    trap: str
    bait: str = ""  # the field's text as a fooled reader gives it
    span: tuple[int, int] | None = None  # of the trapped part, if that is not the whole text
    loss: Loss | None = None
    is_control: bool = False  # the field is on a twin, and only stands for a trapped one


@dataclass(frozen=True, slots=True)
class Field:
    """One piece of text with one meaning. Empty text is a deleted field or an empty cell."""

    id: str  # unique on its page, and the same in all the page's variants
    role: str  # what it is to a reader: label, heading, text, or the name of its value
    text: str
    kind: Kind = "text"
    path: str = ""  # of its value in the document's answer, such as items/3/price
    value: str = ""  # as the answer gives it
    listed: Listed = ""  # the list of the catalogue that it names an entry of
    means: str = ""  # the key of that entry
    struck: tuple[str, ...] = ()  # values crossed out before `text` was written by hand
    writer: Writer = "anyone"
    mark: Mark | None = None

    @property
    def names(self) -> Listed:
        """The list whose entry it names in words, and not by a code."""
        return self.listed if self.kind == "name" else ""

    def with_text(self, text: str) -> "Field":
        f = self  # spelt out: `dataclasses.replace` takes three times as long, in the inner loop
        return Field(
            f.id,
            f.role,
            text,
            f.kind,
            f.path,
            f.value,
            f.listed,
            f.means,
            f.struck,
            f.writer,
            f.mark,
        )


@dataclass(frozen=True, slots=True)
class Line:
    """The fields that are read as one line: a paragraph, a labelled value or a table's row."""

    id: str
    role: str
    fields: tuple[Field, ...]


@dataclass(frozen=True, slots=True)
class Block:
    tag: Tag
    children: "tuple[Block | Field, ...]" = ()
    format: Format = Format()
    id: str = ""  # only a block that is read as one line has one
    role: str = ""

    @property
    def blocks(self) -> "list[Block]":
        return [child for child in self.children if isinstance(child, Block)]

    def walk(self) -> "Iterator[Block]":
        """Itself and every block inside it, in reading order."""
        yield self
        for block in self.blocks:
            yield from block.walk()

    def fields(self) -> Iterator[Field]:
        for child in self.children:
            yield from child.fields() if isinstance(child, Block) else (child,)

    def lines(self) -> tuple[Line, ...]:
        return tuple(Line(b.id, b.role, tuple(b.fields())) for b in self.walk() if b.id)

    def with_fields(self, change: Callable[[Field], Sequence[Field]]) -> "Block":
        """Each field replaced by those that `change` gives for it."""
        children: list[Block | Field] = []
        for child in self.children:
            children += [child.with_fields(change)] if isinstance(child, Block) else change(child)
        return replace(self, children=tuple(children))

    def with_blocks(self, change: "Callable[[Block], Block]") -> "Block":
        """Itself and every block inside it replaced, the innermost first."""
        children = (c.with_blocks(change) if isinstance(c, Block) else c for c in self.children)
        return change(replace(self, children=tuple(children)))

    def with_lines(self, lines: Sequence[Line]) -> "Block":
        """The tree after edits to its `lines()`. A new field stands after the one before it."""
        known = {field.id for field in self.fields()}
        edited: dict[str, list[Field]] = {}
        for line in lines:
            for field in line.fields:
                if field.id in known:
                    place = edited[field.id] = []
                place.append(field)
        ranks = {line.id: rank for rank, line in enumerate(lines)}

        def ordered(block: Block) -> Block:
            moved = iter(sorted((b for b in block.blocks if b.id), key=lambda b: ranks[b.id]))
            children = (next(moved) if isinstance(c, Block) and c.id else c for c in block.children)
            return replace(block, children=tuple(children))

        return self.with_fields(lambda field: edited[field.id]).with_blocks(ordered)


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    category: str
    seed: int  # of what a pen and a stamp do
    pages: tuple[Block, ...]  # until it is paginated, one of any length
    paper: Paper = Paper()
    schema: Json | None = None  # of its answer, if it has one
    languages: tuple[str, ...] = ("eng",)  # Tesseract's codes, the main one first

    @property
    def fields(self) -> tuple[Field, ...]:
        return tuple(field for page in self.pages for field in page.fields())
