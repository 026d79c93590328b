"""`tashif eval`, `compare` and `report` as functions. Results are their JSON, as dicts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from tashif.api.arguments import as_names, checked, engine_of, first_fault, progress_of
from tashif.api.datasets import Dataset, Sample, folder_of, part_of
from tashif.api.results import Result, Summarised
from tashif.api.values import as_json
from tashif.documents.text_files import reading_as
from tashif.errors import InputError
from tashif.evaluate import results as stored
from tashif.evaluate.compare import Limits
from tashif.evaluate.comparison_summary import comparison_summary
from tashif.evaluate.parts import Choice
from tashif.evaluate.run import evaluate, require_some_reply, shortfall
from tashif.evaluate.stored_results import compare_and_report, report
from tashif.ocr.engines import Engine
from tashif.workers import WorkerSettings


@checked
def evaluate_set(
    dataset: str | Path | Dataset | Iterable[Sample],
    engine: str | Engine | Callable[..., object] | None = None,
    *,
    engine_options: Mapping[str, Any] | None = None,
    predictions: str | Path | Mapping[str, Any] | None = None,
    category: str | Sequence[str] | None = None,
    sample: str | Sequence[str] | None = None,
    limit: int | None = None,
    task: Literal["ocr", "extract"] = "ocr",
    inputs: Literal["images", "transcripts"] | None = None,
    field_map: str | Path | Mapping[str, str] | None = None,
    whole_documents: bool = False,
    normalize: Literal["strict", "standard", "lenient"] = "standard",
    case_blind: bool = False,
    preprocess: str | Sequence[str] = (),
    min_accuracy: float | None = None,
    json_file: str | Path | None = None,
    report_file: str | Path | None = None,
    save_predictions: str | Path | None = None,
    resume: bool = False,
    encoding: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    deadline: float | None = None,
    progress: bool = True,
) -> Result:
    """Scores an engine, or predictions, on a set or some of its samples, as `tashif eval` does.

    An engine is a name, an `Engine`, or any function from a Pillow image to text. A page on which
    it raises is scored as empty and counted as a failure; if all are, CheckFailedError is raised.
    """
    folder, ids = part_of(dataset)
    if ids is not None and sample is not None:
        raise InputError("evaluate_set: give some samples of a set or their ids, and not both.")
    categories, samples = (None if each is None else as_names(each) for each in (category, sample))
    with reading_as(encoding):
        result = evaluate(
            folder,
            engine_of(engine, engine_options),
            predictions=predictions,
            choice=Choice(categories, ids or samples, limit),
            task=task,
            inputs=inputs,
            field_map=field_map,
            whole_documents=whole_documents,
            normalize=normalize,
            case_blind=case_blind,
            preprocess=preprocess.split(",") if isinstance(preprocess, str) else preprocess,
            min_accuracy=min_accuracy,
            json_file=json_file,
            report_file=report_file,
            save_predictions=save_predictions,
            resume=resume,
            workers=WorkerSettings(jobs, scheduler, deadline),
            progress=progress_of(progress),
        )
    require_some_reply(result)
    if reason := shortfall(result):
        progress_of(progress).note(reason)
    return Result(as_json(result))


@checked
def compare_results(
    base: str | Path | Mapping[str, Any],
    new: str | Path | Mapping[str, Any],
    *,
    max_cer_rise: float | None = None,
    max_number_drop: float | None = None,
    max_teds_drop: float | None = None,
    max_loop_rise: float | None = None,
    max_field_drop: float | None = None,
    max_formula_drop: float | None = None,
    max_wer_rise: float | None = None,
    max_document_drop: float | None = None,
    min_documents: int | None = None,
    across_preprocessing: bool = False,
    report_file: str | Path | None = None,
    markdown_file: str | Path | None = None,
    dataset: str | Path | Dataset | None = None,
) -> dict[str, Any]:
    """Gates `new` against `base`, as `tashif compare` does. Each is a result or its file.

    The comparison's "verdict" is "pass", "fail" or "too_few". A limit left out is the command's.
    """
    limits = {
        "cer": max_cer_rise,
        "number_accuracy": max_number_drop,
        "teds": max_teds_drop,
        "loop_rate": max_loop_rise,
        "field_accuracy": max_field_drop,
        "formula_accuracy": max_formula_drop,
        "wer": max_wer_rise,
        "document_accuracy": max_document_drop,
        "min_documents": min_documents,
    }
    given = Limits.model_validate({key: each for key, each in limits.items() if each is not None})
    comparison, before, after = compare_and_report(
        (as_result("base", base), as_result("new", new)),
        given,
        across_preprocessing=across_preprocessing,
        report_file=report_file,
        markdown_file=markdown_file,
        set_path=None if dataset is None else folder_of(dataset),
    )
    shown = Summarised(as_json(comparison))
    shown.summary = comparison_summary(comparison, before, after, in_terminal=False)
    return shown


@checked
def report_results(
    results: Sequence[str | Path | Mapping[str, Any]],
    report_file: str | Path,
    *,
    dataset: str | Path | Dataset | None = None,
    progress: bool = True,
) -> None:
    """Writes the report on one or more results of one set, as `tashif report` does.

    Each is a result or its file. `dataset` gives the report its images and truths.
    """
    given = [as_result(f"results[{number}]", each) for number, each in enumerate(results)]
    report(
        given, report_file, None if dataset is None else folder_of(dataset), progress_of(progress)
    )


def as_result(name: str, result: str | Path | Mapping[str, Any]) -> stored.Result | str | Path:
    if not isinstance(result, Mapping):
        return result
    try:
        parsed = stored.Result.model_validate(result)
    except ValidationError as error:
        raise InputError(f"Not a result of evaluate_set: {name}{first_fault(error)}") from None
    if parsed.schema_version > stored.SCHEMA_VERSION:
        raise InputError(f"{name} comes from a newer Tashif. Upgrade.")
    return parsed
