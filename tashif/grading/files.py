"""Finds the images to grade, and grades each page of each."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from tashif.dataset.load import LoadedSet, our_manifest
from tashif.documents import images
from tashif.errors import InputError
from tashif.grading.estimator import BEYOND, fitted_estimator
from tashif.grading.features import measure
from tashif.grading.results import GradedPage
from tashif.progress import Progress
from tashif.scans import pdf
from tashif.scans.folder import ScanFolder
from tashif.workers import IN_PROCESS, Failure, WorkerSettings, open_workers

_FILES_WORTH_WORKERS = 40  # fewer are graded before a worker has started


def find_images(paths: Sequence[Path]) -> list[Path]:
    found: list[Path] = []
    for path in paths:
        if path.is_file():
            found.append(path)
        elif not path.is_dir():
            raise InputError(f"{path}: no such file or folder.")
        elif within := _images_in(path):
            found += within
        else:
            raise InputError(f"{path} holds no image or PDF file.")
    return list(dict.fromkeys(found))


def _images_in(folder: Path) -> list[Path]:
    if manifest := our_manifest(folder):
        return [LoadedSet(folder, manifest).path(sample.image) for sample in manifest.samples]
    return [scan.path for scan in ScanFolder(folder).scans]


def grade_files(
    files: Sequence[Path], workers: WorkerSettings, progress: Progress
) -> dict[Path, list[GradedPage]]:
    """A file that cannot be read is beyond the ladder: it needs a person as much as any."""
    fitted_estimator()
    graded: dict[Path, list[GradedPage]] = {file: [] for file in files}
    is_long = len(files) > _FILES_WORTH_WORKERS and workers.jobs != 1
    with open_workers(workers if is_long else IN_PROCESS, progress=progress) as pool:
        for outcome in progress.track(pool.map(_grade_file, files), "images", len(files)):
            file, result = outcome.task, outcome.result
            if isinstance(result, Failure):
                error = _printable(result.reason)
                result = [
                    GradedPage(file=_printable(file), rung=BEYOND, reason="unreadable", error=error)
                ]
            graded[file] = result
    return graded


def _grade_file(file: Path) -> list[GradedPage]:
    estimator, name = fitted_estimator(), _printable(file)
    found = [measure(np.asarray(page.convert("L"))) for page in _pages(file)]
    return [
        GradedPage(file=name, page=page if len(found) > 1 else None, **estimate._asdict())
        for page, estimate in enumerate(map(estimator.estimate, found), 1)
    ]


def _pages(file: Path) -> Iterator[Image.Image]:
    if pdf.is_pdf(file):
        for page in range(len(pdf.check_pdf(file))):
            yield from pdf.render_pages(file, [page], annotations=True)
    else:
        for page in range(len(images.check_image(file))):
            yield images.open_image(file, page)


def _printable(name: str | Path) -> str:
    """A file's name may hold bytes that are no text."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
