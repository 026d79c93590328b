"""The whole experiment: its seeds, its figures and, if asked for, its variants as a set."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path

from pydantic import TypeAdapter

from tashif.dataset.annotate import transcript_annotation
from tashif.dataset.bundle import Bundle
from tashif.dataset.schema import CATALOGUE, Generator
from tashif.dataset.writer import SetWriter, open_set
from tashif.documents.catalogue import Catalogue, builtin_catalogue
from tashif.errors import InputError
from tashif.paper.experiment import DocumentRun, PaperSettings, run_documents
from tashif.paper.figures import Figures, count_figures, spread
from tashif.paper.lineage import Ancestor, lineage
from tashif.paper.orders import category_of
from tashif.paper.tables import published
from tashif.progress import SILENT, Progress

GENERATOR = "tashif paper"


@dataclass(frozen=True, slots=True)
class Experiment:
    figures: Figures
    followed: DocumentRun  # the first one
    ancestors: list[Ancestor]

    def to_json(self) -> str:
        steps = [asdict(ancestor) for ancestor in self.ancestors]
        for step in steps:
            del step["lines"]  # the report's markup of `text`
        whole = self.figures | {"lineage": steps, "paper": published()}
        return json.dumps(whole, indent=2, ensure_ascii=False) + "\n"


def run_paper(
    settings: PaperSettings, seeds: int = 1, out: Path | None = None, progress: Progress = SILENT
) -> Experiment:
    """Runs `seeds` consecutive seeds. Only the spread comes from any but the first."""
    if seeds < 1:
        raise InputError(f"seeds must be at least 1, not {seeds}.")

    def run(seed: int) -> list[DocumentRun]:
        runs = run_documents(replace(settings, seed=seed))
        return list(progress.track(runs, f"seed {seed}, documents", settings.documents))

    with _set_writer(out, settings) as writer:
        runs = run(settings.seed)
        if writer:
            for position, each in enumerate(runs):
                if not writer.is_done(position):
                    writer.commit(position, _bundle(each))
            writer.finish()
    by_seed = {settings.seed: count_figures(runs, settings)}
    for seed in range(settings.seed + 1, settings.seed + seeds):
        by_seed[seed] = count_figures(run(seed), settings)
    figures = {"generator": GENERATOR, "schema_version": 1, "settings": _recorded(settings)}
    figures |= by_seed[settings.seed]
    if seeds > 1:
        figures["spread"] = spread(by_seed)
    return Experiment(figures, runs[0], lineage(runs[0]))


def _recorded(settings: PaperSettings) -> Figures:
    return asdict(replace(settings, per_level=settings.random_per_level))


@contextmanager
def _set_writer(out: Path | None, settings: PaperSettings) -> Iterator[SetWriter | None]:
    if out is None:
        yield None
        return
    generator = Generator(
        command="paper",
        seed=settings.seed,
        settings=_recorded(settings),
        versions={name: metadata.version(name) for name in ("tashif", "rapidfuzz")},
    )
    catalogue = TypeAdapter(Catalogue).dump_json(builtin_catalogue())
    with open_set(out, generator, {CATALOGUE: catalogue}) as writer:
        yield writer


def _bundle(run: DocumentRun) -> Bundle:
    bundle = Bundle()
    for variant in run.ladder:
        bundle.add_transcript(
            f"{run.document.id}-t{variant.rung}-{variant.family}",
            variant.text,
            transcript_annotation(variant),
            document=run.document.id,
            rung=variant.rung,
            family=variant.family,
            category=category_of(run.kind),
        )
    return bundle
