"""`tashif grade` and `shrink` as functions. Each returns its command's JSON, as a dict."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from tashif.api.arguments import as_names, checked, engine_of, progress_of
from tashif.api.datasets import Dataset, folder_of
from tashif.api.scoring import as_result
from tashif.api.values import as_json
from tashif.errors import InputError
from tashif.evaluate.shrinking import shrink
from tashif.grading.files import MemoryFile
from tashif.grading.run import grade
from tashif.ocr.engines import Engine
from tashif.workers import WorkerSettings


@checked
def grade_images(
    images: str | Path | Image.Image | Sequence[str | Path | Image.Image],
    *,
    max_rung: int | None = None,
    result: str | Path | Mapping[str, Any] | None = None,
    dataset: str | Path | Dataset | None = None,
    field: str | Sequence[str] = (),
    min_accuracy: float | None = None,
    jobs: int | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Estimates the rung of each page in these files, folders or images, as `tashif grade` does.

    `dataset` is the set of `result`. A file that cannot be read is a page with an "error".
    An image in memory is named by its place, as "images[0]".
    """
    given = [images] if isinstance(images, str | Path | Image.Image) else images
    if not given:
        raise InputError("grade_images: images is empty. Name a file or a folder.")
    for name, value in {"dataset": dataset, "field": field, "min_accuracy": min_accuracy}.items():
        if value and result is None:
            raise InputError(f"grade_images: {name} has no effect without result.")
    grades = grade(
        [
            MemoryFile.of(f"images[{place}]", each) if isinstance(each, Image.Image) else Path(each)
            for place, each in enumerate(given)
        ],
        result=None if result is None else as_result("result", result),
        set_path=None if dataset is None else folder_of(dataset),
        max_rung=max_rung,
        fields=as_names(field),
        min_accuracy=min_accuracy,
        workers=WorkerSettings(jobs),
        progress=progress_of(progress),
    )
    return as_json(grades)


@checked
def shrink_sample(
    dataset: str | Path | Dataset,
    sample: str,
    engine: str | Engine | Callable[..., object],
    *,
    out: str | Path,
    engine_options: Mapping[str, Any] | None = None,
    calls: int = 60,
    field: str | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Finds the least damage at which `engine` still misreads the sample with this id.

    The images go to the folder `out`. Raises CheckFailedError if the damage causes no misreading.
    """
    record, _ = shrink(
        folder_of(dataset),
        sample,
        engine_of(engine, engine_options),
        Path(out),
        calls=calls,
        field=field,
        progress=progress_of(progress),
    )
    return as_json(record)
