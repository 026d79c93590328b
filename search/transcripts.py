"""The paper's search over text operators, and its random baseline.

`tashif build` starts it from OCR output and `tashif paper` from clean text.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import NamedTuple

from tashif.documents.catalogue import Catalogue
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.seeds import derive_seed
from tashif.search.archive import Archive, Cell
from tashif.search.difficulty import Difficulty, measure
from tashif.search.drafts import Draft, Origin, Reading, cross, mutate, restore
from tashif.search.loop import evolve
from tashif.search.recipe import Recipe
from tashif.search.recovery import lost_values, proofread, spoilt_fields
from tashif.search.results import TranscriptVariant
from tashif.search.transcript_settings import TranscriptSettings
from tashif.textops.operators import OPERATORS


class Child(NamedTuple):
    draft: Draft
    generation: int  # in the random baseline, its number of operators
    applied: tuple[str, ...]  # the operators that made it from its parent
    parent: "Kept | None" = None
    crossed: bool = False
    restorations: int = 0


class Offspring(NamedTuple):
    """What became of one child."""

    generation: int
    applied: tuple[str, ...]
    restorations: int
    lost: tuple[str, ...]
    competed: bool  # recoverable, plausible and not a copy


@dataclass(frozen=True, slots=True)
class Kept:
    """A child that may compete for the archive."""

    child: Child
    text: str
    cell: Cell
    difficulty: Difficulty
    fitness: float

    @property
    def steps(self) -> int:
        return len(self.child.draft.edits)

    @property
    def recipe(self) -> Recipe:
        draft = self.child.draft
        return replace(draft.origin.reading.recipe, transcript=draft.edits)

    @property
    def digest(self) -> str:
        return self.recipe.digest


class TranscriptSearch:
    """One search of one document. It descends only from readings that give their answer."""

    def __init__(
        self,
        readings: Sequence[Reading],
        catalogue: Catalogue,
        seed: int,
        settings: TranscriptSettings,
        observe: Callable[[Offspring], None] | None = None,
    ) -> None:
        self.archive: Archive[Kept] = Archive(settings.hardest)
        self._catalogue = catalogue
        self._settings = settings
        self._observe = observe
        self._operators = [OPERATORS[name] for name in settings.operators]
        self._family_sizes = Counter(operator.family for operator in self._operators)
        self._rng = Random(seed)
        self._seen: set[str] = set()
        self.roots: list[Draft] = []
        for reading in readings:
            self._add_root(reading)
        # On a full page some value is always misread, and no transcript could hold the answer.
        for reading in () if self.roots else readings:
            if reading.printed:
                lines = proofread(reading.lines, reading.printed, catalogue)
                self._add_root(replace(reading, lines=lines))

    def evolve(self) -> Iterator[int]:
        """Runs a generation for each step of the iterator."""
        settings = self._settings
        return self._run(settings.generations, settings.children, self._breed)

    def sample_randomly(self, per_level: int) -> Iterator[int]:
        """The baseline: for each step, variants of the clean text with one more operator."""
        return self._run(self._settings.budget, per_level, self._draw)

    def ladder(self) -> tuple[TranscriptVariant, ...]:
        elites = sorted(self.archive.elites(), key=lambda kept: kept.cell[::-1])
        return tuple(
            TranscriptVariant(
                recipe=kept.recipe,
                rung=kept.cell.rung,
                family=kept.cell.family,
                text=kept.text,
                answer=reading.answer,
                schema=reading.schema,
                cer=kept.difficulty.cer,
                page=reading.page,
            )
            for kept in elites
            for reading in [kept.child.draft.origin.reading]
            if not lost_values(kept.text, reading.answer, reading.schema, self._catalogue)
        )

    def _add_root(self, reading: Reading) -> None:
        root = Draft(Origin(reading), reading.lines)
        text = root.origin.text
        if text and text not in self._seen and not self._lost(root, text):
            self._seen.add(text)
            self.roots.append(root)

    def _lost(self, draft: Draft, text: str) -> tuple[str, ...]:
        """Reading a full page's values takes long, so there only the lines that differ are checked.

        What the ladder keeps is checked whole.
        """
        reading = draft.origin.reading
        if reading.schema == ORDER_SCHEMA:
            return lost_values(text, reading.answer, reading.schema, self._catalogue)
        printed, is_root = {line.id: line for line in reading.printed}, not draft.edits
        return tuple(
            field.role
            for line in draft.lines
            if is_root or line is not draft.origin.lines[line.id]
            for field in spoilt_fields(line, printed[line.id], self._catalogue)
        )

    def _run(self, rounds: int, size: int, make: Callable[[int], Child]) -> Iterator[int]:
        numbers = iter(range(1, rounds + 1) if self.roots else ())

        def breed(archive: Archive[Kept]) -> list[Child]:
            number = next(numbers, None)
            return [] if number is None else [make(number) for _ in range(size)]

        return evolve(self.archive, breed, partial(map, self._evaluate))

    def _draw(self, level: int) -> Child:
        root = self._rng.choice(self.roots)
        draft = mutate(root, level, self._operators, self._catalogue, self._rng)
        return Child(draft, level, tuple([edit.operator for edit in draft.edits]))

    def _breed(self, generation: int) -> Child:
        rng, settings = self._rng, self._settings
        parent = self._choose_parent()
        draft = parent.child.draft if parent else rng.choice(self.roots)
        crossed = False
        if rng.random() < settings.crossover and (mate := self._choose_parent()):
            # Lines of two readings would make a transcript of no one page.
            crossed = mate.child.draft.origin is draft.origin
            draft = cross(draft, mate.child.draft, rng) if crossed else draft

        (count,) = rng.choices(range(1, len(settings.mutations) + 1), settings.mutations)
        restorations = 0
        while len(draft.edits) + count > settings.budget:
            draft = restore(draft, rng)
            restorations += 1
        inherited = len(draft.edits)
        draft = mutate(draft, count, self._operators, self._catalogue, rng)
        applied = tuple([edit.operator for edit in draft.edits[inherited:]])
        return Child(draft, generation, applied, parent, crossed, restorations)

    def _choose_parent(self) -> Kept | None:
        hardest = self.archive.hardest
        if not hardest:
            return None
        if self._rng.random() < self._settings.archive_share:
            return self._rng.choice(list(self.archive.cells.values()))
        entrants = min(self._settings.tournament, len(hardest))
        return hardest[min(self._rng.sample(range(len(hardest)), entrants))]

    def _evaluate(self, child: Child) -> Kept | None:
        draft, origin = child.draft, child.draft.origin
        line_texts = draft.line_texts()
        text = "\n".join(filter(None, line_texts))
        lost = self._lost(draft, text)
        competes = not (
            lost
            or text in self._seen
            or self._settings.bounds.broken(
                text, origin.text, origin.reading.recipe.writing + draft.edits
            )
        )
        if self._observe:
            self._observe(
                Offspring(child.generation, child.applied, child.restorations, lost, competes)
            )
        if not competes:
            return None
        self._seen.add(text)
        cell = Cell(self._dominant_family(draft), self._settings.rung(len(draft.edits)))
        difficulty = measure(draft, line_texts)
        return Kept(child, text, cell, difficulty, difficulty.fitness)

    def _dominant_family(self, draft: Draft) -> str:
        """A tie goes to the family with fewer operators, which is proposed less, then the first."""
        families = [OPERATORS[edit.operator].family for edit in draft.edits]
        return max(sorted(families, key=self._family_sizes.__getitem__), key=families.count)


def transcript_ladder(
    readings: Sequence[Reading],
    catalogue: Catalogue,
    seed: int,
    generations: int = 16,
    operators: Sequence[str] | None = None,
) -> tuple[TranscriptVariant, ...]:
    """The hardest transcript of each cell, by rung and family.

    It is empty when no reading gives its answer.
    """
    if not readings or generations == 0:
        return ()
    settings = TranscriptSettings(
        generations, operators=tuple(OPERATORS if operators is None else operators)
    )
    own_seed = derive_seed(seed, readings[0].id, "transcripts")
    search = TranscriptSearch(readings, catalogue, own_seed, settings)
    for _ in search.evolve():
        pass
    return search.ladder()
