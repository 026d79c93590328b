"""An edited transcript, and the ways in which one gives rise to another."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Line
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.schema import Json
from tashif.search.recipe import Recipe
from tashif.textops.edit import Edit
from tashif.textops.flatten import flatten, flatten_line
from tashif.textops.layout_edits import LINE_REORDER
from tashif.textops.operator import Context, Operator

_LINE_ORDER = None  # the site of an edit that moves a line; any other's site is its line's id


@dataclass(frozen=True, slots=True)
class Reading:
    """Lines whose fields hold real OCR output, or clean text where there is no page."""

    id: str
    lines: tuple[Line, ...]
    answer: Json
    schema: Json = field(default_factory=lambda: ORDER_SCHEMA)
    is_bilingual: bool = False
    recipe: Recipe = Recipe()  # noqa: RUF009 (frozen)
    page: int | None = None
    printed: tuple[Line, ...] = ()  # a faultless reading of that page


class Origin:
    """A reading, indexed for the variants that descend from it."""

    def __init__(self, reading: Reading) -> None:
        lines = reading.lines
        self.reading = reading
        self.text = flatten(lines)
        self.lines = {line.id: line for line in lines}
        self.line_texts = {line.id: flatten_line(line) for line in lines}
        self.places = {line.id: place for place, line in enumerate(lines)}
        self.fields = {field.id: field for line in lines for field in line.fields}
        present = [field for field in self.fields.values() if field.text]
        self.field_count = len(present)
        self.key_field_count = sum(bool(field.path) for field in present)
        self._line_of = {field.id: line.id for line in lines for field in line.fields}

    def site(self, edit: Edit) -> str | None:
        return _LINE_ORDER if edit.operator == LINE_REORDER.name else self._line_of[edit.target]


@dataclass(frozen=True, slots=True)
class Draft:
    """`lines` are always what `edits` make of the origin, so a draft replays from its recipe."""

    origin: Origin
    lines: tuple[Line, ...]
    edits: tuple[Edit, ...] = ()

    def line_texts(self) -> list[str]:
        clean, texts = self.origin.lines, self.origin.line_texts
        return [
            texts[line.id] if line is clean[line.id] else flatten_line(line) for line in self.lines
        ]


def mutate(
    draft: Draft, count: int, operators: Sequence[Operator], catalogue: Catalogue, rng: Random
) -> Draft:
    """Applies `count` operators, each drawn uniformly from those that have something to act on."""
    lines, edits = draft.lines, list(draft.edits)
    for _ in range(count):
        context = Context(lines, catalogue, draft.origin.reading.is_bilingual, False)
        untried = list(operators)
        while untried:
            operator = untried.pop(rng.randrange(len(untried)))
            if edit := operator.propose(context, rng):
                lines = operator.apply(context, edit)
                edits.append(edit)
                break
    return Draft(draft.origin, lines, tuple(edits))


def cross(first: Draft, second: Draft, rng: Random) -> Draft:
    """Each line comes from one parent or the other, and their order from the first."""
    donated = {line.id: line for line in second.lines if rng.random() < 0.5}
    site = first.origin.site
    edits = [edit for edit in first.edits if site(edit) not in donated]
    edits += [edit for edit in second.edits if site(edit) in donated]
    return _rebuilt(first, [donated.get(line.id, line) for line in first.lines], edits)


def restore(draft: Draft, rng: Random) -> Draft:
    """Puts one damaged line, or the line order, back as it was."""
    origin, lines = draft.origin, draft.lines
    sites = [origin.site(edit) for edit in draft.edits]
    chosen = rng.choice(list(dict.fromkeys(sites)))
    edits = [edit for edit, site in zip(draft.edits, sites, strict=True) if site != chosen]
    if chosen is _LINE_ORDER:
        return _rebuilt(draft, sorted(lines, key=lambda line: origin.places[line.id]), edits)
    return _rebuilt(draft, [origin.lines[x.id] if x.id == chosen else x for x in lines], edits)


def _rebuilt(draft: Draft, lines: list[Line], edits: list[Edit]) -> Draft:
    return Draft(draft.origin, tuple(lines), tuple(edits))
