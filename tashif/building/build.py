"""`tashif build`: a ladder for each document, from generated text, records or scans."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tashif.building.imitations import make_imitations
from tashif.building.options import BuildOptions, check_options
from tashif.building.plan import Job, Part
from tashif.building.run import Plan, run_plan
from tashif.building.sources import read_sources
from tashif.building.work import make_ladder
from tashif.dataset.folder import refuse_strangers
from tashif.dataset.hashes import sha256
from tashif.dataset.schema import JOURNAL, Generator
from tashif.dataset.summary import Summary
from tashif.degrade_img.scenes import FAMILIES
from tashif.errors import InputError
from tashif.like.match import SETTING, as_setting
from tashif.messages import counted
from tashif.ocr.engines import open_engine
from tashif.progress import SILENT, Progress
from tashif.search.settings import SearchSettings
from tashif.traps.names import checked_traps
from tashif.workers import ALL_CORES, WorkerSettings
from tashif.workers.system import cache_folder

_DEADLINES = {"quick": 3600, "standard": 7200, "thorough": 21_600}  # a document has many pages
_SECONDS_FOR_A_TARGET_CALL = 600


def build_set(
    out: Path,
    options: BuildOptions,
    workers: WorkerSettings = ALL_CORES,
    progress: Progress = SILENT,
) -> Summary:
    """Builds or resumes the set. Documents that gave no ladder are in the summary's `skipped`."""
    check_options(options)
    traps = checked_traps(options.traps, options.stack)
    refuse_strangers(out)
    part, shared = read_sources(options, progress)
    if options.as_category is not None:
        part = replace(part, make=partial(_relabelled, part, options.as_category))

    if options.like is not None:
        plan = _like_plan(options.like, options, part, shared, workers, progress)
        return run_plan(plan, out, options.clean, workers, progress)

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


def _like_plan(
    folder: Path,
    options: BuildOptions,
    part: Part[Job],
    shared: Mapping[str, bytes],
    workers: WorkerSettings,
    progress: Progress,
) -> Plan:
    """No search: the photos say what the damage is."""
    from tashif.like.photos import measure_photos  # heavy

    if options.strategy != "evolve":
        raise InputError("--strategy has no effect on --like.")
    photos = measure_photos(folder, workers, progress)
    settings = {
        "documents": part.count,
        "effort": options.effort,
        "category": options.category,
        "as_category": options.as_category,
        SETTING: as_setting(photos),
    }
    given = {key: value for key, value in settings.items() if value}
    generator = Generator(command="build", seed=options.seed, settings=given)
    work = partial(make_imitations, photos, options.seed, options.effort)
    return Plan(generator, [part], shared, work, _DEADLINES[options.effort])


def _replies_folder(out: Path, generator: Generator) -> Path:
    """One for each run: in another, the model may have changed under the same name."""
    run = f"{out.resolve()}\0{generator.model_dump_json()}"
    return cache_folder() / "target-replies" / sha256(os.fsencode(run))[:24]


def _relabelled(part: Part[Job], category: str, index: int) -> Job:
    return replace(part.make(index), category=category)


def _recorded_target(options: BuildOptions, part: Part[Job]) -> dict[str, Any]:
    """Tries the engine, and gives what the manifest records of it."""
    from tashif.search.ladder import SCAN_TARGET  # heavy: bad input is refused before this

    target = options.target or (SCAN_TARGET if part.has_scans else None)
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
