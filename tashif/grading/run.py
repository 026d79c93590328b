"""`tashif grade`: from files and an optional result to grades and thresholds."""

from collections.abc import Sequence
from pathlib import Path

from tashif.dataset.load import load_set
from tashif.errors import InputError
from tashif.evaluate.result_file import read_result
from tashif.evaluate.results import Result
from tashif.grading.estimator import BEYOND
from tashif.grading.files import find_images, grade_files
from tashif.grading.results import Grades, Rates
from tashif.grading.review import errors_per_page, thresholds
from tashif.progress import SILENT, Progress
from tashif.search.rungs import RUNG_SCALE
from tashif.workers import ALL_CORES, WorkerSettings

NO_RUNG_HOLDS = -1


def grade(
    paths: Sequence[Path],
    *,
    result: Result | str | Path | None = None,
    set_path: Path | None = None,
    max_rung: int | None = None,
    workers: WorkerSettings = ALL_CORES,
    progress: Progress = SILENT,
) -> Grades:
    """With `set_path`, the result's errors are counted by the grades of that set's own images."""
    if set_path and not result:
        raise InputError("--set has no effect without --result.")
    files = find_images(paths)
    result = _ladder_result(result) if result else None
    scored = _scored_images(set_path, result) if set_path and result else {}
    graded = grade_files(list(dict.fromkeys([*files, *scored.values()])), workers, progress)

    samples = result.samples if result else ()
    rungs = {sample.id: sample.rung for sample in samples if sample.rung is not None}
    for id, file in scored.items():
        if error := graded[file][0].error:
            raise InputError(error)
        rungs[id] = graded[file][0].rung
    if max_rung is None and result and result.breaking_point:
        holds_up_to = result.breaking_point.holds_up_to
        max_rung = NO_RUNG_HOLDS if holds_up_to is None else holds_up_to

    pages = [page for file in files for page in graded[file]]
    if max_rung is not None:
        pages = [page.model_copy(update={"review": page.rung > max_rung}) for page in pages]
    grades = [page.rung for page in pages]
    return Grades(
        graded_on_scale=RUNG_SCALE,
        by_rung={str(rung): grades.count(rung) for rung in range(BEYOND + 1)},
        max_rung=max_rung,
        thresholds=thresholds(grades, errors_per_page(samples, rungs)),
        rates=_rates(result, bool(scored)) if result else None,
        pages=tuple(pages),
    )


def _ladder_result(given: Result | str | Path) -> Result:
    name, result = (
        ("The result", given) if isinstance(given, Result) else (given, read_result(given))
    )
    if result.protocol.inputs != "images":
        raise InputError(f"{name} scores transcripts. Run `tashif eval` with --inputs images.")
    if not any(sample.values and sample.rung is not None for sample in result.samples):
        raise InputError(
            f"{name} has no sample with a rung and an answer, so it counts no wrong values. "
            "Evaluate a set that `tashif build` made from records or generated orders."
        )
    return result


def _scored_images(set_path: Path, result: Result) -> dict[str, Path]:
    loaded = load_set(set_path)
    samples = {(sample.id, sample.rung): sample for sample in loaded.manifest.samples}
    if absent := [each.id for each in result.samples if (each.id, each.rung) not in samples]:
        raise InputError(
            f"{set_path} is not the set of this result: it lacks {absent[0]!r}. "
            f"That set was called {result.protocol.set_name!r}."
        )
    return {s.id: loaded.path(samples[s.id, s.rung].image) for s in result.samples if s.values}


def _rates(result: Result, graded: bool) -> Rates:
    return Rates(
        engine=result.protocol.engine,
        set_name=result.protocol.set_name,
        documents=len({sample.document for sample in result.samples if sample.values}),
        by="graded_rung" if graded else "true_rung",
        breaking_point=result.breaking_point.statement if result.breaking_point else None,
    )
