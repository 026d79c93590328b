"""`tashif build --check`: reads and checks the user's files, and writes nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tashif.building.options import BuildOptions, check_options
from tashif.building.sources import read_sources
from tashif.dataset.folder import refuse_strangers
from tashif.like.photos import measure_photos
from tashif.messages import counted, table
from tashif.progress import SILENT, Progress
from tashif.traps.names import checked_traps
from tashif.workers import IN_PROCESS

_MOST_SHOWN = 20


class PlannedDocument(NamedTuple):
    name: str  # as `--leave-out` takes it
    category: str
    pages: int


def check_build(
    options: BuildOptions, out: Path | None = None, progress: Progress = SILENT
) -> list[PlannedDocument]:
    """Raises what a build would raise before its search."""
    check_options(options)
    checked_traps(options.traps, options.stack)
    if out is not None:
        refuse_strangers(out)
    part, _ = read_sources(options, progress)
    if options.like is not None:
        measure_photos(options.like, IN_PROCESS, progress)
    jobs = map(part.make, progress.track(range(part.count), "pages", part.count))
    return [
        PlannedDocument(
            job.origin.id or job.source.id,
            options.as_category or job.category,
            len(job.source.pages()),
        )
        for job in jobs
    ]


def planned_text(documents: Sequence[PlannedDocument]) -> str:
    rows = [(each.name, each.category, f"{each.pages:,}") for each in documents[:_MOST_SHOWN]]
    more = [("...",)] * (len(documents) > _MOST_SHOWN)
    pages = counted(sum(each.pages for each in documents), "page")
    return (
        f"{table([('Document', 'Category', 'Pages'), *rows, *more], gap=3)}\n"
        f"{counted(len(documents), 'document')} of {pages} would be built. Nothing was written."
    )
