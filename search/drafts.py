"""An edited transcript, and the ways in which one gives rise to another."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from tashif.documents.catalogue import Catalogue
from tashif.documents.model import KEY_ROLES, Document, Line
from tashif.search.recipe import Recipe
from tashif.textops.edit import Edit
from tashif.textops.flatten import flatten, flatten_line
from tashif.textops.layout_edits import LINE_REORDER
from tashif.textops.operator import Context, Operator
from tashif.textops.operators import with_lines

_LINE_ORDER = None  # the site of an edit that moves a line; any other's site is its line's id


@dataclass(frozen=True, slots=True)
class Reading:
    """A document whose field texts are real OCR output, or clean text where there is no page."""

    document: Document
    recipe: Recipe = Recipe()  # noqa: RUF009 (frozen)
    page: int | None = None


class Origin:
    """A reading, indexed for the variants that descend from it."""

    def __init__(self, reading: Reading) -> None:
        lines = reading.document.lines
        self.reading = reading
        self.text = flatten(reading.document)
        self.lines = {line.id: line for line in lines}
        self.line_texts = {line.id: flatten_line(line) for line in lines}
        self.places = {line.id: place for place, line in enumerate(lines)}
        self.fields = {field.id: field for field in reading.document.fields}
        present = [field for field in self.fields.values() if field.text]
        self.field_count = len(present)
        self.key_field_count = sum(field.role in KEY_ROLES for field in present)
        self._line_of = {field.id: line.id for line in lines for field in line.fields}

    def site(self, edit: Edit) -> str | None:
        return _LINE_ORDER if edit.operator == LINE_REORDER.name else self._line_of[edit.target]


@dataclass(frozen=True, slots=True)
class Draft:
    """`document` is always what `edits` make of the origin, so a draft replays from its recipe."""

    origin: Origin
    document: Document
    edits: tuple[Edit, ...] = ()

    def line_texts(self) -> list[str]:
        clean, texts = self.origin.lines, self.origin.line_texts
        return [
            texts[line.id] if line is clean[line.id] else flatten_line(line)
            for line in self.document.lines
        ]


def mutate(
    draft: Draft, count: int, operators: Sequence[Operator], catalogue: Catalogue, rng: Random
) -> Draft:
    """Applies `count` operators, each drawn uniformly from those that have something to act on."""
    document, edits = draft.document, list(draft.edits)
    for _ in range(count):
        context = Context(document, catalogue, False)
        untried = list(operators)
        while untried:
            operator = untried.pop(rng.randrange(len(untried)))
            if edit := operator.propose(context, rng):
                document = with_lines(document, operator.apply(context, edit))
                edits.append(edit)
                break
    return Draft(draft.origin, document, tuple(edits))


def cross(first: Draft, second: Draft, rng: Random) -> Draft:
    """Each line comes from one parent or the other, and their order from the first."""
    donated = {line.id: line for line in second.document.lines if rng.random() < 0.5}
    site = first.origin.site
    edits = [edit for edit in first.edits if site(edit) not in donated]
    edits += [edit for edit in second.edits if site(edit) in donated]
    return _rebuilt(first, [donated.get(line.id, line) for line in first.document.lines], edits)


def restore(draft: Draft, rng: Random) -> Draft:
    """Puts one damaged line, or the line order, back as it was."""
    origin, lines = draft.origin, draft.document.lines
    sites = [origin.site(edit) for edit in draft.edits]
    chosen = rng.choice(list(dict.fromkeys(sites)))
    edits = [edit for edit, site in zip(draft.edits, sites, strict=True) if site != chosen]
    if chosen is _LINE_ORDER:
        return _rebuilt(draft, sorted(lines, key=lambda line: origin.places[line.id]), edits)
    return _rebuilt(draft, [origin.lines[x.id] if x.id == chosen else x for x in lines], edits)


def _rebuilt(draft: Draft, lines: list[Line], edits: list[Edit]) -> Draft:
    return Draft(draft.origin, with_lines(draft.document, tuple(lines)), tuple(edits))
