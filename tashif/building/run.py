"""Runs a plan on workers, and commits each document as it arrives."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from tashif.building.hints import hardest_recipes
from tashif.building.plan import Instalment, Job, Made, Part
from tashif.dataset.bundle import Bundle
from tashif.dataset.hashes import sha256
from tashif.dataset.schema import Generator
from tashif.dataset.summary import Summary
from tashif.dataset.writer import SetWriter, open_set
from tashif.messages import counted
from tashif.progress import Progress
from tashif.search.extensions import recorded_extensions, with_extensions
from tashif.search.recipe import Recipe
from tashif.search.rungs import RUNG_SCALE
from tashif.versions import versions
from tashif.workers import Failure, Workers, WorkerSettings, open_workers

_FIRST_WAVE, _WAVE_GROWTH = 2, 4


@dataclass(frozen=True, slots=True)
class Plan:
    generator: Generator  # the run adds the versions, and the hashes of the inputs
    parts: Sequence[Part[Job]]
    shared: Mapping[str, bytes]
    work: Callable[[Job], Bundle | Instalment]
    deadline: float  # seconds for one job
    copies: Sequence[Part[Bundle]] = ()  # need no worker
    learns: bool = False  # later jobs begin with the recipes that were hardest in earlier ones


def run_plan(
    plan: Plan, root: Path, clean: bool, workers: WorkerSettings, progress: Progress
) -> Summary:
    languages = sorted({code for part in plan.parts for code in part.languages})
    inputs = {path: sha256(content)[:16] for path, content in plan.shared.items()}
    parts: list[Part[Job] | Part[Bundle]] = [*plan.parts, *plan.copies]
    for part in parts:
        inputs |= part.inputs
    settings = plan.generator.settings | {"rung_scale": RUNG_SCALE} | inputs | recorded_extensions()
    generator = plan.generator.model_copy(
        update={"settings": settings, "versions": versions(languages)}
    )
    total = sum(part.count for part in parts)
    with (
        open_workers(workers, languages, progress) as pool,
        open_set(root, generator, plan.shared, clean) as writer,
    ):
        if writer.was_finished:
            progress.note(f"{root} was already built with these settings.")
            return writer.finish()
        if done := writer.count_done():
            progress.note(f"Resuming: {done:,} of {total:,} documents are done.")
        else:
            progress.note(f"Making {counted(total, 'document')}. Progress shows as each one ends.")
        try:
            commits = _commits(plan, writer, pool, progress)
            for _ in progress.track(commits, "documents", total, done):
                pass
        except KeyboardInterrupt:
            progress.note("Finished documents are kept; the same command will resume.")
            raise
        return writer.finish()


def _commits(plan: Plan, writer: SetWriter, pool: Workers, progress: Progress) -> Iterator[None]:
    """Yields once for each document that has been settled."""
    for wave, hints in _waves(plan, writer):
        undone = _undone(plan.parts, 0, writer, wave)
        jobs = (replace(job, hints=hints, position=position) for position, job in undone)
        for job, result in _ends(plan, jobs, writer, pool, progress):
            if isinstance(result, Failure):
                progress.note(f"Left out {job.source.id}: {result.reason}")
                writer.skip(job.position, job.source.id, result.reason, result.lasting)
            else:
                writer.commit(job.position, result)
            yield
    for position, bundle in _undone(plan.copies, sum(part.count for part in plan.parts), writer):
        writer.commit(position, bundle)
        yield


def _ends(
    plan: Plan, jobs: Iterator[Job], writer: SetWriter, pool: Workers, progress: Progress
) -> Iterator[tuple[Job, Bundle | Failure]]:
    """Each document's last result. Its instalments are written as they come."""
    rests: deque[Job] = deque(islice(jobs, 1))

    def waiting() -> Iterator[Job]:
        while job := rests.popleft() if rests else next(jobs, None):
            yield job

    while rests:
        for outcome in pool.map(with_extensions(plan.work), waiting(), plan.deadline):
            job, result = outcome.task, outcome.result
            if isinstance(result, Instalment):
                writer.write_ahead(job.position, result.files)
                rests.append(result.rest)
                if begun := result.rest.begun:
                    progress.note(f"{job.source.id}: {begun.done} of {len(begun.pages)} pages")
            else:
                yield job, result


def _waves(plan: Plan, writer: SetWriter) -> Iterator[tuple[range, tuple[Recipe, ...]]]:
    """Jobs that run together. They learn only from whole waves, so timing changes no byte."""
    total, start = sum(part.count for part in plan.parts), 0
    while start < total:
        end = max(_FIRST_WAVE, start * _WAVE_GROWTH) if plan.learns else total
        yield range(start, end), hardest_recipes(writer, start)
        start = end


def _undone(
    parts: Sequence[Part[Made]], first: int, writer: SetWriter, only: range | None = None
) -> Iterator[tuple[int, Made]]:
    places = ((part, index) for part in parts for index in range(part.count))
    for position, (part, index) in enumerate(places, first):
        if (only is None or position in only) and not writer.is_done(position):
            yield position, part.make(index)
