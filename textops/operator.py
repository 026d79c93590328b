"""What an operator is, and the common case: one that changes a single field."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple, Protocol, get_args

from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Field, Line, Writer
from tashif.textops.edit import Edit

Family = Literal["visual", "script", "human", "layout"]
FAMILIES: tuple[Family, ...] = get_args(Family)

Params = tuple[str | int, ...]
PEOPLE: frozenset[Writer] = frozenset({"typist", "chat", "hand", "anyone"})
INFORMAL: frozenset[Writer] = PEOPLE - {"typist"}


class Context(NamedTuple):
    lines: tuple[Line, ...]
    catalogue: Catalogue
    is_bilingual: bool  # Arabic is never brought into a document that has none
    drawn: bool  # the result will be printed, so it must still mean the answer


class Operator(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def family(self) -> Family: ...

    def propose(self, context: Context, rng: Random) -> Edit | None:
        """An edit that changes the document, or None when it offers this operator nothing."""

    def apply(self, context: Context, edit: Edit) -> tuple[Line, ...]:
        """The document's lines after `edit`; as they were, if what it acts on is gone."""


class Rewrite(NamedTuple):
    """What a rule for drawn edits is shown."""

    before: Field
    after: Field
    line: Line  # as it was before
    context: Context


def finder(pattern: str) -> Callable[[str], tuple[re.Match[str], ...]]:
    """Finds every match in a text, and remembers: a search offers the same fields many times."""
    compiled = re.compile(pattern)
    return lru_cache(maxsize=1024)(lambda text: tuple(compiled.finditer(text)))


def rewrite(field: Field, params: Params) -> tuple[Field, ...]:
    """`(new,)` replaces the text; `(position, old, new)` the `old` nearest to that position.

    Nearest, because taking an earlier edit out of a recipe shifts the positions of later ones.
    """
    if len(params) == 1:
        return (field.with_text(str(params[0])),)
    text, at, old = field.text, int(params[0]), str(params[1])
    if not text.startswith(old, at):
        places = [place for place in range(len(text)) if text.startswith(old, place)]
        if not places:
            return (field,)
        at = min((abs(place - at), place) for place in places)[1]
    return (field.with_text(f"{text[:at]}{params[2]}{text[at + len(old) :]}"),)


@dataclass(frozen=True, slots=True)
class FieldOperator:
    """Acts on one field, drawn uniformly from those that it can change."""

    name: str
    family: Family
    choose: Callable[[Field, Context, Random], Params | None]
    may_draw: Callable[[Rewrite], bool]
    change: Callable[[Field, Params], tuple[Field, ...]] = rewrite  # the field, then any new ones
    writers: frozenset[Writer] = PEOPLE  # whose text on a page may have this defect

    def propose(self, context: Context, rng: Random) -> Edit | None:
        untried: list[Field] = []
        for line in context.lines:
            untried += line.fields
        while untried:
            field = untried.pop(int(rng.random() * len(untried)))
            # Inserted phrases are never targets: each edit must stand without the others.
            if not field.text or field.role == "phrase":
                continue
            if context.drawn and field.writer not in self.writers:
                continue
            params = self.choose(field, context, rng)
            if params is None:
                continue
            edit = Edit(self.name, field.id, params)
            if not context.drawn or self.apply(context, edit) != context.lines:
                return edit
        return None

    def apply(self, context: Context, edit: Edit) -> tuple[Line, ...]:
        lines, target = context.lines, edit.target
        for row, line in enumerate(lines):
            for field in line.fields:
                if field.id == target and field.text:
                    changed = list(lines)
                    changed[row] = self._change_line(line, field, edit.params, context)
                    return tuple(changed)
        return lines

    def _change_line(self, line: Line, field: Field, params: Params, context: Context) -> Line:
        after, *added = self.change(field, params)
        # Checked again at each replay, since an edit that was safe beside some is not beside all.
        if context.drawn and not self.may_draw(Rewrite(field, after, line, context)):
            return line
        if added and any(other.id == added[0].id for other in line.fields):
            return line
        fields: list[Field] = []
        for each in line.fields:
            if each is field:
                fields += after, *added
            else:
                fields.append(each)
        return Line(line.id, line.role, tuple(fields))
