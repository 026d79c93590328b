"""`tashif build`, `release` and `verify` as functions."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from tashif.api.arguments import as_names, as_path, checked, progress_of
from tashif.api.datasets import Dataset, folder_of, load_set
from tashif.api.values import Verdict
from tashif.building import build, release
from tashif.building.check import check_build
from tashif.building.options import BuildOptions
from tashif.dataset import load, verify
from tashif.dataset.summary import Summary
from tashif.documents.text_files import reading_as
from tashif.errors import CheckFailedError, InputError
from tashif.messages import listing
from tashif.ocr.engines import EngineSpec
from tashif.ocr.engines.presets import implied_engine
from tashif.ocr.engines.registry import is_registered_here
from tashif.workers import WorkerSettings


@checked
def build_set(
    out: str | Path,
    *,
    documents: int | None = None,
    seed: int = 0,
    effort: Literal["quick", "standard", "thorough"] = "standard",
    strategy: Literal["evolve", "random"] = "evolve",
    category: str | Sequence[str] = (),
    family: Literal["print", "paper", "scan", "camera"] | Sequence[str] = (),
    traps: str | Sequence[str] = (),
    stack: int | None = None,
    as_category: str | None = None,
    scans: str | Path | None = None,
    answers: str | Path | None = None,
    schema: str | Path | None = None,
    like: str | Path | None = None,
    encoding: str | None = None,
    leave_out: str | Sequence[str] = (),
    records: str | Path | None = None,
    column: Mapping[str, str | Sequence[str]] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    decimal_mark: Literal["point", "comma"] | None = None,
    catalogue: str | Path | None = None,
    template: str | Path | None = None,
    corpus: str | Path | None = None,
    latin_font: str | Path | None = None,
    arabic_font: str | Path | None = None,
    cjk_font: str | Path | None = None,
    target: str | None = None,
    target_options: Mapping[str, Any] | None = None,
    target_calls: int | None = None,
    task: Literal["ocr", "extract"] = "ocr",
    clean: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    deadline: float | None = None,
    progress: bool = True,
) -> Dataset:
    """Evolves each document into a ladder, as `tashif build` does. A second call resumes.

    Raises CheckFailedError, once the rest are built, if some documents gave no samples.
    """
    target = target or implied_engine(target_options)
    if target is None and target_options:
        raise InputError("target_options has no effect without target.")
    spec = None if target is None else EngineSpec(target, target_options or {})
    if spec and is_registered_here(spec):
        if jobs or scheduler or deadline:
            raise InputError(
                f"The registered engine {target!r} runs in this process only. Leave out jobs, "
                "scheduler and deadline, or name the engine as module:function."
            )
        jobs = 0
    options = BuildOptions(
        documents=documents,
        seed=seed,
        effort=effort,
        strategy=strategy,
        category=as_names(category),
        family=as_names(family),
        traps=as_names(traps),
        stack=stack,
        task=task,
        as_category=as_category,
        scans=as_path(scans),
        answers=as_path(answers),
        schema=as_path(schema),
        like=as_path(like),
        leave_out=as_names(leave_out),
        records=as_path(records),
        column=_columns(column),
        date_order=date_order,
        decimal_mark=decimal_mark,
        catalogue=as_path(catalogue),
        template=as_path(template),
        corpus=as_path(corpus),
        latin_font=as_path(latin_font),
        arabic_font=as_path(arabic_font),
        cjk_font=as_path(cjk_font),
        target=spec,
        target_calls=target_calls,
        clean=clean,
    )
    workers = WorkerSettings(jobs, scheduler, deadline)
    with reading_as(encoding):
        return _whole(out, build.build_set(Path(out), options, workers, progress_of(progress)))


@checked
def check_files(
    *,
    category: str | Sequence[str] = (),
    scans: str | Path | None = None,
    answers: str | Path | None = None,
    schema: str | Path | None = None,
    records: str | Path | None = None,
    column: Mapping[str, str | Sequence[str]] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    decimal_mark: Literal["point", "comma"] | None = None,
    catalogue: str | Path | None = None,
    template: str | Path | None = None,
    encoding: str | None = None,
    leave_out: str | Sequence[str] = (),
    progress: bool = True,
) -> list[dict[str, Any]]:
    """The `name`, `category` and `pages` of each document that `build_set` would build from these.

    As `tashif build --check`, it writes nothing, and raises InputError for all faults together.
    """
    options = BuildOptions(
        category=as_names(category),
        scans=as_path(scans),
        answers=as_path(answers),
        schema=as_path(schema),
        records=as_path(records),
        column=_columns(column),
        date_order=date_order,
        decimal_mark=decimal_mark,
        catalogue=as_path(catalogue),
        template=as_path(template),
        leave_out=as_names(leave_out),
    )
    with reading_as(encoding):
        return [each._asdict() for each in check_build(options, None, progress_of(progress))]


@checked
def release_set(
    out: str | Path,
    *,
    generator_seed: int,
    scale: float = 1.0,
    traps: str | Sequence[str] = (),
    stack: int | None = None,
    include: Sequence[str | Path] = (),
    funsd_ids: Sequence[int] = (),
    funsd_dir: str | Path | None = None,
    funsd_revision: str | None = None,
    encoding: str | None = None,
    corpus: str | Path | None = None,
    latin_font: str | Path | None = None,
    arabic_font: str | Path | None = None,
    cjk_font: str | Path | None = None,
    clean: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    deadline: float | None = None,
    progress: bool = True,
) -> Dataset:
    """Builds a benchmark set with every category, as `tashif release` does.

    Raises CheckFailedError, once the rest are built, if some documents gave no samples.
    """
    if any(number < 0 for number in funsd_ids):
        raise InputError("release_set: funsd_ids are counted from 0.")
    options = release.ReleaseOptions(
        generator_seed=generator_seed,
        scale=scale,
        traps=as_names(traps),
        stack=stack,
        include=tuple(map(Path, include)),
        funsd_ids=tuple(sorted(set(funsd_ids))),
        funsd_dir=as_path(funsd_dir),
        funsd_revision=funsd_revision,
        corpus=as_path(corpus),
        latin_font=as_path(latin_font),
        arabic_font=as_path(arabic_font),
        cjk_font=as_path(cjk_font),
        clean=clean,
    )
    workers = WorkerSettings(jobs, scheduler, deadline)
    with reading_as(encoding):
        return _whole(out, release.release_set(Path(out), options, workers, progress_of(progress)))


@checked
def verify_set(
    dataset: str | Path | Dataset,
    other: str | Path | Dataset | None = None,
    *,
    quick: bool = False,
    strict: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    deadline: float | None = None,
    progress: bool = True,
) -> Verdict:
    """Checks a set's files, replay and labels; given two, checks both and that they are apart."""
    sets = [load.load_set(folder_of(each)) for each in (dataset, other) if each is not None]
    workers = WorkerSettings(jobs, scheduler, deadline)
    overlaps, results = verify.verify_sets(sets, quick, workers, progress_of(progress), strict)
    faults = [f"{o.first} and {o.second}: shared {o.kind} ({o.detail})" for o in overlaps]
    unconfirmed: list[str] = []
    for loaded, result in zip(sets, results, strict=True):
        faults += (f"{loaded.root}: {fault}" for fault in result.faults)
        unconfirmed += (f"{loaded.root}: {doubt}" for doubt in result.unconfirmed)
    return Verdict(faults=tuple(faults), unconfirmed=tuple(unconfirmed))


def _whole(out: str | Path, summary: Summary) -> Dataset:
    if reasons := summary.skip_reasons:
        heading = (
            f"Documents that gave no samples: {len(reasons):,}. load_set({str(out)!r}) opens the "
            'rest, and its manifest lists these under "skipped".'
        )
        raise CheckFailedError(listing(heading, reasons, most=5))
    return load_set(out)


def _columns(given: Mapping[str, str | Sequence[str]] | None) -> tuple[str, ...]:
    pairs = (given or {}).items()
    return tuple(f"{name}={heading}" for name, headings in pairs for heading in as_names(headings))
