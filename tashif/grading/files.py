"""Grades each page of each file."""

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from tashif.documents.images import decode_image
from tashif.errors import InputError
from tashif.grading.estimator import BEYOND, fitted_estimator
from tashif.grading.features import features_of
from tashif.grading.results import GradedPage
from tashif.photos.flaws import inspect
from tashif.progress import Progress
from tashif.scans.image_files import pages_of
from tashif.workers import IN_PROCESS, Failure, WorkerSettings, open_workers

_FILES_WORTH_WORKERS = 20  # fewer are graded before a worker has started
_WHY = {
    "no_text": "no text found",
    "too_small": "letters too small",
    "too_faint": "ink too faint",
    None: "more damage than legible pages have",
}


@dataclass(frozen=True, slots=True)
class MemoryFile:
    name: str
    content: bytes

    @classmethod
    def of(cls, name: str, image: Image.Image) -> "MemoryFile":
        """With its EXIF turn, its depth and its transparency, to be read as any file is."""
        file = io.BytesIO()
        try:
            plain = image.convert("RGB") if image.mode in ("CMYK", "YCbCr", "HSV") else image
            plain.save(file, "PNG", compress_level=1, exif=image.getexif())
        except (OSError, ValueError) as error:
            raise InputError(f"{name} cannot be read ({error}). Give its file instead.") from error
        return cls(name, file.getvalue())


File = Path | MemoryFile


def grade_files(
    files: Sequence[File], workers: WorkerSettings, progress: Progress
) -> dict[File, list[GradedPage]]:
    """A file that cannot be read is beyond the ladder: it needs a person as much as any."""
    fitted_estimator()
    graded: dict[File, list[GradedPage]] = {file: [] for file in files}
    is_long = len(files) > _FILES_WORTH_WORKERS and workers.jobs != 1
    with open_workers(workers if is_long else IN_PROCESS, progress=progress) as pool:
        for outcome in progress.track(pool.map(_grade_file, files), "images", len(files)):
            file, result = outcome.task, outcome.result
            if isinstance(result, Failure):
                page = GradedPage(
                    file=_name(file),
                    rung=BEYOND,
                    reason="unreadable",
                    why="cannot be read",
                    error=_printable(result.reason),
                )
                result = [page]
            graded[file] = result
    return graded


def _grade_file(file: File) -> list[GradedPage]:
    images = pages_of(file) if isinstance(file, Path) else [decode_image(file.content)]
    pages = [_grade_page(_name(file), image) for image in images]
    if len(pages) == 1:
        return pages
    return [page.model_copy(update={"page": number}) for number, page in enumerate(pages, 1)]


def _grade_page(name: str, image: Image.Image) -> GradedPage:
    seen = inspect(np.asarray(image if image.mode == "L" else image.convert("RGB")))
    estimate = fitted_estimator().estimate(features_of(seen.letters) if seen.letters else None)
    if seen.flaws and estimate.reason is None:
        flaws = tuple(flaw.kind for flaw in seen.flaws)
        why = "; ".join(flaw.text for flaw in seen.flaws)
        return GradedPage(file=name, rung=BEYOND, reason=flaws[0], flaws=flaws, why=why)
    why_beyond = _WHY[estimate.reason] if estimate.rung == BEYOND else None
    return GradedPage(file=name, why=why_beyond, **estimate._asdict())


def _name(file: File) -> str:
    return _printable(file) if isinstance(file, Path) else file.name


def _printable(name: str | Path) -> str:
    """A file's name may hold bytes that are no text."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
