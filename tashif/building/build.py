"""`tashif build`: a ladder for each document, from generated text, records or scans."""

import os
import shutil
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from tashif.building.drawn import (
    announced_corpus,
    drawn_ahead,
    generated_jobs,
    languages_ahead,
    records_part,
)
from tashif.building.plan import Job, Part, scans_part
from tashif.building.run import Plan, run_plan
from tashif.building.work import make_ladder
from tashif.dataset.folder import refuse_strangers
from tashif.dataset.hashes import sha256
from tashif.dataset.paths import check_category_name
from tashif.dataset.schema import JOURNAL, Generator
from tashif.dataset.stored_sources import shared_files
from tashif.dataset.summary import Summary
from tashif.degrade_img.scenes import FAMILIES
from tashif.documents.catalogue import Catalogue
from tashif.documents.records import Records, read_catalogue, read_records
from tashif.documents.seeds import derive_seed
from tashif.errors import InputError
from tashif.kinds import check_names, default_kinds, with_assets
from tashif.messages import counted
from tashif.ocr.engines import EngineSpec, open_engine
from tashif.progress import SILENT, Progress
from tashif.scans import find_scans
from tashif.search.settings import Effort, SearchSettings, Strategy
from tashif.templates.design import NO_DESIGN, read_design
from tashif.traps.names import checked_traps
from tashif.workers import ALL_CORES, WorkerSettings
from tashif.workers.system import cache_folder

DEFAULT_DOCUMENTS = 12

_DEADLINES = {"quick": 3600, "standard": 7200, "thorough": 21_600}  # a document has many pages
_SECONDS_FOR_A_TARGET_CALL = 600
# An option, and the options without which or with which it would be silently ignored.
_NEEDS = {
    "column": "records",
    "date_order": "records",
    "decimal_mark": "records",
    "corpus": "category",
    "stack": "traps",
}
_EXCLUDES = {
    "scans": ("category", "template", "latin_font", "arabic_font", "cjk_font"),
    "records": ("category",),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildOptions:
    """Each is the command's option of the same name."""

    documents: int | None = None
    seed: int = 0
    effort: Effort = "standard"
    strategy: Strategy = "evolve"
    target: EngineSpec | None = None
    target_calls: int | None = None
    task: Literal["ocr", "extract"] = "ocr"
    family: tuple[str, ...] = ()
    traps: tuple[str, ...] = ()
    stack: int | None = None
    category: tuple[str, ...] = ()
    as_category: str | None = None
    corpus: Path | None = None
    records: Path | None = None
    column: tuple[str, ...] = ()
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    catalogue: Path | None = None
    scans: Path | None = None
    template: Path | None = None
    latin_font: Path | None = None
    arabic_font: Path | None = None
    cjk_font: Path | None = None
    clean: bool = False


def build_set(
    out: Path,
    options: BuildOptions,
    workers: WorkerSettings = ALL_CORES,
    progress: Progress = SILENT,
) -> Summary:
    """Builds or resumes the set. Documents that gave no ladder are in the summary's `skipped`."""
    _check_options(options)
    traps = checked_traps(options.traps, options.stack)
    refuse_strangers(out)
    part, shared = _sources(options, progress)
    if options.as_category is not None:
        part = replace(part, make=partial(_relabelled, part, options.as_category))

    search = SearchSettings(
        options.seed,
        options.effort,
        options.strategy,
        options.target,
        options.target_calls,
        options.task,
        families=tuple(name for name in FAMILIES if name in options.family),
        traps=traps,
        stack=options.stack or 1,
    )
    settings = {
        "documents": part.count,
        "effort": options.effort,
        "strategy": options.strategy,
        "category": options.category,
        "as_category": options.as_category,
        "target": _recorded_target(options, part),
        "target_calls": search.pages_read + 1,  # the clean page is read too
        "task": options.task != "ocr" and options.task,
        "family": search.families,
        "traps": traps,
        "stack": traps and search.stack,
    }
    given = {key: value for key, value in settings.items() if value}
    generator = Generator(command="build", seed=options.seed, settings=given)
    if options.target:
        calls = part.count * (search.pages_read + 1)
        progress.note(f"{options.target.name} will be called at most {counted(calls, 'time')}.")
        replies = _replies_folder(out, generator)
        if options.clean:
            shutil.rmtree(replies, ignore_errors=True)
        search = replace(search, replies=replies)
    learns = options.target is not None and options.strategy == "evolve"
    plan = Plan(
        generator, [part], shared, partial(make_ladder, search), _deadline(search), (), learns
    )
    summary = run_plan(plan, out, options.clean, workers, progress)
    if search.replies and not (out / JOURNAL).exists():
        shutil.rmtree(search.replies, ignore_errors=True)
    return summary


def _replies_folder(out: Path, generator: Generator) -> Path:
    """One for each run: in another, the model may have changed under the same name."""
    run = f"{out.resolve()}\0{generator.model_dump_json()}"
    return cache_folder() / "target-replies" / sha256(os.fsencode(run))[:24]


def _check_options(options: BuildOptions) -> None:
    def flag(name: str) -> str:
        return "--" + name.replace("_", "-")

    for name, needed in _NEEDS.items():
        if getattr(options, name) and not getattr(options, needed):
            raise InputError(f"{flag(name)} has no effect without {flag(needed)}.")
    for name, others in _EXCLUDES.items():
        for other in others:
            if getattr(options, name) and getattr(options, other):
                hint = " To label them, use --as-category." if other == "category" else ""
                raise InputError(f"{flag(other)} has no effect on {flag(name)}.{hint}")
    if options.scans and options.catalogue and not options.records:
        raise InputError("--catalogue has no effect on --scans without --records.")
    if options.task == "extract" and options.target is None:
        raise InputError("--task extract has no effect without --target.")
    for name in set(options.family).difference(FAMILIES):
        raise InputError(f"There is no family {name!r}. Choose {', '.join(FAMILIES)}.")
    check_category_name(options.as_category)
    if options.documents is not None and options.documents < 1:
        raise InputError("--documents must be at least 1.")


def _sources(options: BuildOptions, progress: Progress) -> tuple[Part[Job], dict[str, bytes]]:
    """The documents, all checked, and the files that they share."""
    catalogue = read_catalogue(options.catalogue) if options.catalogue else None
    records = _read_records(options, catalogue)
    if options.scans:
        scans = find_scans(options.scans, records.answers if records else None)
        by_lot = sorted(scans, key=lambda scan: derive_seed(options.seed, scan.id, "sample"))
        drawn = {scan.id for scan in by_lot[: options.documents]}
        part = scans_part("scans", [scan for scan in scans if scan.id in drawn])
        return part, shared_files(records.catalogue if records else None)

    design = read_design(
        options.template, options.latin_font, options.arabic_font, options.cjk_font
    )
    if records:
        records = records.sample(options.documents, options.seed)
        part = records_part(records, options.seed, design, progress)
        return part, shared_files(records.catalogue, design.assets)

    goods = catalogue or design.default_catalogue()
    corpus = announced_corpus(options.corpus, progress)
    names = tuple(dict.fromkeys(options.category)) or default_kinds(design)
    check_names(names, design, corpus)
    design = with_assets(design, names)
    count = options.documents or DEFAULT_DOCUMENTS
    job = generated_jobs(names, options.seed, design, goods, corpus)
    if catalogue or design != NO_DESIGN:
        part = drawn_ahead(job, count, design, "Drawing with your files", progress)
    else:
        part = Part(count, job, languages_ahead(job, count, len(names)))
    inputs = {"corpus": corpus.digest[:16]} if corpus else {}
    return replace(part, inputs=inputs), shared_files(goods, design.assets)


def _read_records(options: BuildOptions, catalogue: Catalogue | None) -> Records | None:
    if options.records is None:
        return None
    return read_records(
        options.records,
        catalogue=catalogue,
        columns=options.column,
        date_order=options.date_order,
        decimal_mark=options.decimal_mark,
    )


def _relabelled(part: Part[Job], category: str, index: int) -> Job:
    return replace(part.make(index), category=category)


def _recorded_target(options: BuildOptions, part: Part[Job]) -> dict[str, Any]:
    """Tries the engine, and gives what the manifest records of it."""
    from tashif.search.ladder import SCAN_TARGET  # heavy: bad input is refused before this

    target = options.target or (SCAN_TARGET if options.scans else None)
    if target is None:
        return {"engine": "guided"}
    with open_engine(target) as engine:
        if options.task == "extract" and not engine.can_extract:
            raise InputError(f"{target.name} only transcribes. Leave out --task extract.")
        if options.task == "extract" and not options.scans and not part.make(0).source.schema:
            raise InputError("These documents have no answers. Leave out --task extract.")
        engine.check(sorted(part.languages))
        return {"engine": target.name, "settings": target.recorded_settings(engine)}


def _deadline(search: SearchSettings) -> float:
    if search.target is None:
        return _DEADLINES[search.effort]
    a_call = search.target.timeout or _SECONDS_FOR_A_TARGET_CALL
    return _DEADLINES[search.effort] + (search.pages_read + 1) * a_call
