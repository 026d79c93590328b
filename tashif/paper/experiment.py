"""Both searches on each of the experiment's documents, and what they leave to be counted."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.seeds import derive_seed
from tashif.errors import InputError
from tashif.paper.orders import KINDS, short_order
from tashif.search.drafts import Reading
from tashif.search.results import TranscriptVariant
from tashif.search.transcript_settings import TranscriptSettings
from tashif.search.transcripts import Kept, Offspring, TranscriptSearch


@dataclass(frozen=True, slots=True)
class PaperSettings:
    seed: int = 20261014
    documents: int = 48
    search: TranscriptSettings = field(default_factory=TranscriptSettings)
    per_level: int | None = None  # random variants at each level; None matches the search's cost

    def __post_init__(self) -> None:
        if self.documents < 1 or self.random_per_level < 1:
            raise InputError("documents and per_level must each be at least 1.")

    @property
    def random_per_level(self) -> int:
        if self.per_level is not None:
            return self.per_level
        return -(-self.search.generations * self.search.children // self.search.budget)


@dataclass(frozen=True, slots=True)
class Snapshot:
    """An archive after one generation."""

    cell_cers: tuple[float, ...]
    hardest_cer: float
    hardest_steps: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class DocumentRun:
    document: Reading
    kind: str
    clean_recoverable: bool
    children: list[Offspring]
    random_trials: list[Offspring]
    snapshots: list[Snapshot]
    elites: list[Kept]
    hardest: Kept | None
    hardest_random: Kept | None
    ladder: tuple[TranscriptVariant, ...]


def run_documents(settings: PaperSettings) -> Iterator[DocumentRun]:
    """The three templates in turn."""
    for number in range(settings.documents):
        kind = KINDS[number % len(KINDS)]
        id = f"doc-{number + 1:04}"
        yield _run(short_order(id, settings.seed, kind), kind, settings)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A search makes no cycles worth finding, and each look for them walks the parser's caches."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@_collector_paused()
def _run(document: Reading, kind: str, settings: PaperSettings) -> DocumentRun:
    def start(strategy: str, trials: list[Offspring]) -> TranscriptSearch:
        seed = derive_seed(settings.seed, document.id, strategy)
        readings = [document]
        return TranscriptSearch(readings, builtin_catalogue(), seed, settings.search, trials.append)

    children: list[Offspring] = []
    evolved = start("evolve", children)
    archive = evolved.archive
    snapshots = [
        Snapshot(
            tuple(kept.difficulty.cer for kept in archive.elites()),
            archive.hardest[0].difficulty.cer if archive.hardest else 0.0,
            tuple(kept.steps for kept in archive.hardest),
        )
        for _ in evolved.evolve()
    ]
    random_trials: list[Offspring] = []
    baseline = start("random", random_trials)
    for _ in baseline.sample_randomly(settings.random_per_level):
        pass
    return DocumentRun(
        document=document,
        kind=kind,
        clean_recoverable=bool(evolved.roots),
        children=children,
        random_trials=random_trials,
        snapshots=snapshots,
        elites=archive.elites(),
        hardest=next(iter(archive.hardest), None),
        hardest_random=next(iter(baseline.archive.hardest), None),
        ladder=evolved.ladder(),
    )
