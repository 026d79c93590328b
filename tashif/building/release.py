"""`tashif release`: one page from each of many documents, in every category."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from tashif.building.drawn import announced_corpus, generated_jobs, languages_ahead
from tashif.building.included import included_part
from tashif.building.plan import Job, Part, generated_id, scans_part
from tashif.building.run import Plan, run_plan
from tashif.building.work import make_page
from tashif.dataset.folder import refuse_strangers
from tashif.dataset.schema import Generator
from tashif.dataset.stored_sources import shared_files
from tashif.dataset.summary import Summary
from tashif.degrade_img.scenes import FAMILIES
from tashif.documents.gulf.goods import trade_catalogue
from tashif.errors import InputError
from tashif.progress import SILENT, Progress
from tashif.scans import ScanReference
from tashif.search.rungs import TOP_RUNG
from tashif.search.settings import SearchSettings
from tashif.templates.design import read_design
from tashif.traps.names import checked_traps
from tashif.workers import ALL_CORES, WorkerSettings

# Each category's id, with its number of samples in a full release.
CATEGORIES = {
    "english_printed": 75,
    "simplified_chinese": 50,
    "traditional_chinese": 50,
    "chinese_english_mixed": 50,
    "tables": 75,
    "forms": 50,
    "invoices_receipts": 50,
    "math_formulas": 30,
    "multicolumn": 40,
    "low_quality_scans": 50,
    "long_text": 30,
    "arabic_printed": 50,
    "arabic_english_mixed": 50,
    "chat_orders": 50,
}
MAX_SCALE = 10_000

_DAMAGED = "low_quality_scans"
_DEADLINE = 600


@dataclass(frozen=True, slots=True, kw_only=True)
class ReleaseOptions:
    """Each is the command's option of the same name."""

    generator_seed: int
    scale: float = 1.0
    traps: tuple[str, ...] = ()
    stack: int | None = None
    corpus: Path | None = None
    latin_font: Path | None = None
    arabic_font: Path | None = None
    cjk_font: Path | None = None
    funsd_ids: tuple[int, ...] = ()
    funsd_dir: Path | None = None
    funsd_revision: str | None = None
    include: tuple[Path, ...] = ()
    clean: bool = False


def release_set(
    root: Path,
    options: ReleaseOptions,
    workers: WorkerSettings = ALL_CORES,
    progress: Progress = SILENT,
) -> Summary:
    """Builds or resumes the set. FUNSD forms and included sets come on top of the counts."""
    _check_options(root, options)
    traps = checked_traps(options.traps, options.stack)
    search = SearchSettings(options.generator_seed, "quick", traps=traps, stack=options.stack or 1)
    refuse_strangers(root)
    seed, catalogue = options.generator_seed, trade_catalogue()
    design = read_design(None, options.latin_font, options.arabic_font, options.cjk_font)
    corpus = announced_corpus(options.corpus, progress)

    counts = category_counts(options.scale)
    parts = []
    for category, count in counts.items():
        job = generated_jobs([category], seed, design, catalogue, corpus)
        if category == _DAMAGED:
            parts.append(Part(count, partial(_damaged, job), languages_ahead(job, count)))
        else:
            parts.append(Part(count, job))  # clean pages are not read, so need no model
    forms = _funsd_forms(options)
    if forms:
        parts.append(replace(scans_part("funsd", forms), languages=frozenset()))

    taken = {generated_id(name, seed, i) for name, count in counts.items() for i in range(count)}
    taken.update(form.id.casefold() for form in forms)
    copies = [included_part(path, number, taken) for number, path in enumerate(options.include, 1)]

    settings: dict[str, Any] = {"scale": options.scale, "counts": counts}
    settings |= {"traps": traps, "stack": search.stack} if traps else {}
    generator = Generator(
        command="release",
        seed=seed,
        settings=settings | ({"corpus": corpus.digest[:16]} if corpus else {}),
    )
    shared = shared_files(catalogue, design.assets)
    plan = Plan(generator, parts, shared, partial(make_page, search), _DEADLINE, copies)
    return run_plan(plan, root, options.clean, workers, progress)


def category_counts(scale: float) -> dict[str, int]:
    """Rounded up, so that no category drops out."""
    return {name: math.ceil(count * Decimal(str(scale))) for name, count in CATEGORIES.items()}


def damaged_cell(index: int) -> tuple[str, int]:
    """Any four in a row from a multiple of four hold every family and rung; 16 hold every cell."""
    lap, turn = divmod(index, len(FAMILIES))
    return FAMILIES[turn], (turn + lap) % TOP_RUNG + 1


def _damaged(job: Callable[[int], Job], index: int) -> Job:
    return replace(job(index), cell=damaged_cell(index))


def _check_options(root: Path, options: ReleaseOptions) -> None:
    if not 0 < options.scale <= MAX_SCALE:
        raise InputError(f"--scale must be above 0 and at most {MAX_SCALE:,}.")
    if (options.funsd_dir or options.funsd_revision) and not options.funsd_ids:
        raise InputError("Say which FUNSD forms to take, as in --funsd-ids 0,1.")
    included = [path.resolve() for path in options.include]
    if root.resolve() in included:
        raise InputError(f"{root} cannot include itself. Choose another --output-root.")
    if len(set(included)) < len(included):
        raise InputError("--include names one set twice.")


def _funsd_forms(options: ReleaseOptions) -> tuple[ScanReference, ...]:
    if not options.funsd_ids:
        return ()
    from tashif.importers.funsd import pick_forms

    return pick_forms(options.funsd_ids, options.funsd_dir, options.funsd_revision)
