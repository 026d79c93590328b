"""One document along the ancestors of its hardest variant."""

from collections.abc import Iterator
from dataclasses import dataclass

from tashif.documents.model import Field, Line
from tashif.paper.experiment import DocumentRun
from tashif.textops.flatten import flatten, flatten_line


@dataclass(frozen=True, slots=True)
class Excerpt:
    text: str
    state: str  # clean, changed or deleted; a deleted piece holds the text that it had


@dataclass(frozen=True, slots=True)
class Ancestor:
    generation: int
    text: str
    lines: tuple[tuple[Excerpt, ...], ...]
    cer: float = 0.0
    fitness: float = 0.0
    applications: int = 0
    applied: tuple[str, ...] = ()
    crossed: bool = False
    restorations: int = 0


def lineage(run: DocumentRun) -> list[Ancestor]:
    """From the clean document on. At a crossover it follows the first parent."""
    clean = {field.id: field for line in run.document.lines for field in line.fields}

    def pieces(line: Line) -> Iterator[Excerpt]:
        for field in line.fields:
            if text := _marked(field):
                yield Excerpt(text, "clean" if field == clean.get(field.id) else "changed")
            elif clean[field.id].text:
                yield Excerpt(clean[field.id].text, "deleted")

    def lines(own: tuple[Line, ...]) -> tuple[tuple[Excerpt, ...], ...]:
        return tuple(tuple(pieces(line)) for line in own)

    ancestors = []
    kept = run.hardest
    while kept:
        child = kept.child
        ancestors.append(
            Ancestor(
                generation=child.generation,
                text=kept.text,
                lines=lines(child.draft.lines),
                cer=kept.difficulty.cer,
                fitness=kept.fitness,
                applications=kept.steps,
                applied=child.applied,
                crossed=child.crossed,
                restorations=child.restorations,
            )
        )
        kept = child.parent
    return [
        Ancestor(0, flatten(run.document.lines), lines(run.document.lines)),
        *reversed(ancestors),
    ]


def _marked(field: Field) -> str:
    return flatten_line(Line("", "", (field,)))
