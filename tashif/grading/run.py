"""`tashif grade`: from files and an optional result to grades and thresholds."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tashif.dataset.load import LoadedSet, load_set
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.schema import Schema, read_schema
from tashif.errors import InputError
from tashif.evaluate.breaking_point import breaking_point
from tashif.evaluate.results import Result, SampleResult, read_result
from tashif.grading import review
from tashif.grading.estimator import BEYOND
from tashif.grading.files import File, grade_files
from tashif.grading.results import GradedPage, Grades, Rates
from tashif.progress import SILENT, Progress
from tashif.scans.image_files import find_images
from tashif.search.rungs import RUNG_SCALE
from tashif.workers import ALL_CORES, WorkerSettings

NO_RUNG_HOLDS = -1


def grade(
    given: Sequence[File],
    *,
    result: Result | str | Path | None = None,
    set_path: Path | None = None,
    max_rung: int | None = None,
    fields: Sequence[str] = (),
    min_accuracy: float | None = None,
    workers: WorkerSettings = ALL_CORES,
    progress: Progress = SILENT,
) -> Grades:
    """With `set_path`, the result's errors are counted by the grades of that set's own images."""
    _check_options(bool(result), set_path, fields, min_accuracy)
    files = list(dict.fromkeys(_files(given)))
    result = _ladder_result(result) if result else None
    loaded = load_set(set_path) if set_path else None
    samples = [s for s in result.samples if s.values and s.rung is not None] if result else []
    scored = _scored_images(loaded, result, samples) if loaded and result else {}
    names = review.chosen_fields(fields, samples, _schemas(loaded)) if fields else []
    samples = review.narrowed(samples, names) if names else samples
    graded = grade_files(list(dict.fromkeys([*files, *scored.values()])), workers, progress)

    rungs = {sample.id: sample.rung or 0 for sample in samples}
    for id, file in scored.items():
        if error := graded[file][0].error:
            raise InputError(error)
        rungs[id] = graded[file][0].rung
    if min_accuracy is None and result and result.breaking_point:
        min_accuracy = result.breaking_point.min_accuracy
    limit = breaking_point(samples, min_accuracy) if min_accuracy else None
    if max_rung is None and limit:
        max_rung = NO_RUNG_HOLDS if limit.holds_up_to is None else limit.holds_up_to

    pages = [_reviewed(page, max_rung) for file in files for page in graded[file]]
    grades = [page.rung for page in pages]
    rates = None
    if result:
        rates = Rates(
            engine=result.protocol.engine,
            set_name=result.protocol.set_name,
            documents=len({sample.document for sample in samples}),
            by="graded_rung" if scored else "true_rung",
            breaking_point=limit.statement if limit else None,
            fields={name: review.values_by_rung(name, samples, rungs) for name in names} or None,
        )
    return Grades(
        graded_on_scale=RUNG_SCALE,
        by_rung={str(rung): grades.count(rung) for rung in range(BEYOND + 1)},
        max_rung=max_rung,
        thresholds=review.thresholds(grades, review.errors_per_page(samples, rungs)),
        rates=rates,
        pages=tuple(pages),
    )


def _check_options(
    has_result: bool, set_path: Path | None, fields: Sequence[str], min_accuracy: float | None
) -> None:
    given = {"--set": set_path, "--field": fields, "--min-accuracy": min_accuracy}
    for flag, value in given.items():
        if value and not has_result:
            raise InputError(f"{flag} has no effect without --result.")
    if min_accuracy is not None and not 0 < min_accuracy < 1:
        raise InputError(
            f"--min-accuracy is a share between 0 and 1, such as 0.95, not {min_accuracy:g}."
        )


def _files(given: Sequence[File]) -> Iterator[File]:
    for each in given:
        yield from find_images([each]) if isinstance(each, Path) else [each]


def _reviewed(page: GradedPage, max_rung: int | None) -> GradedPage:
    if max_rung is None:
        return page
    above = "no rung holds" if max_rung == NO_RUNG_HOLDS else f"damage above rung {max_rung}"
    why = page.why or (above if page.rung > max_rung else None)
    return page.model_copy(update={"review": page.rung > max_rung, "why": why})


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


def _scored_images(
    loaded: LoadedSet, result: Result, scored: Sequence[SampleResult]
) -> dict[str, Path]:
    samples = {(sample.id, sample.rung): sample for sample in loaded.manifest.samples}
    if absent := [each.id for each in scored if (each.id, each.rung) not in samples]:
        raise InputError(
            f"{loaded.root} is not the set of this result: it lacks {absent[0]!r}. "
            f"That set was called {result.protocol.set_name!r}."
        )
    return {each.id: loaded.path(samples[each.id, each.rung].image) for each in scored}


def _schemas(loaded: LoadedSet | None) -> Iterator[Schema]:
    if loaded is None:
        return
    for sample in {each.document: each for each in loaded.manifest.samples}.values():
        if (annotation := loaded.annotation(sample)) and annotation.answer is not None:
            yield read_schema(annotation.answer_schema or ORDER_SCHEMA)
