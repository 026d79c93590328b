"""Measures the folder that `--like` names. Only numbers leave this file: no pixel and no name."""

from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from tashif.dataset.hashes import sha256
from tashif.documents.problems import Problems
from tashif.errors import InputError
from tashif.photos.flaws import inspect
from tashif.photos.look import LOSSLESS, Measures, Photos
from tashif.photos.measures import jpeg_quality, measures_of
from tashif.progress import Progress
from tashif.scans.image_files import find_images, pages_of
from tashif.workers import IN_PROCESS, Failure, WorkerSettings, open_workers

MOST_FILES = 200
_MOST_PAGES_OF_A_FILE = 20
_FILES_WORTH_WORKERS = 20
_LEAST_CONTRAST = 0.08  # below it, what passes for letters is the paper's grain


def measure_photos(folder: Path, workers: WorkerSettings, progress: Progress) -> Photos:
    files = find_images([folder])
    if len(files) > MOST_FILES:
        progress.note(f"Measuring {MOST_FILES} of the {len(files):,} files in {folder}.")
        files = sorted(files, key=_lot)[:MOST_FILES]
    problems = Problems("The folder of --like")
    pages: list[tuple[Measures | None, bool]] = []
    # On this machine, whatever the build runs on: a cluster need not see the files.
    is_long = len(files) > _FILES_WORTH_WORKERS and workers.jobs != 1
    local = WorkerSettings(workers.jobs) if is_long else IN_PROCESS
    with open_workers(local, progress=progress) as pool:
        for outcome in progress.track(pool.map(measure_file, files), "photos", len(files)):
            if isinstance(outcome.result, Failure):
                problems.add(outcome.result.reason)
            else:
                pages += outcome.result
    problems.raise_any()
    found = sorted(measures for measures, _ in pages if measures)
    if not found:
        raise InputError(f"{folder}: no text was found in its images. Give photos of documents.")
    return Photos(tuple(found), len(pages) - len(found), sum(lacks for _, lacks in pages))


def measure_file(file: Path) -> list[tuple[Measures | None, bool]]:
    """For each page: its measures if it has text, and whether some of that is lost."""
    pages = zip(range(_MOST_PAGES_OF_A_FILE), pages_of(file), strict=False)
    return [_measure_page(page, _quality(file)) for _, page in pages]


def _measure_page(page: Image.Image, quality: int) -> tuple[Measures | None, bool]:
    seen = inspect(np.asarray(page if page.mode == "L" else page.convert("RGB")))
    if seen.letters is None:
        return None, False
    measures = measures_of(seen.upright, seen.letters, quality, seen.turns)
    if measures.contrast < _LEAST_CONTRAST:
        return None, False
    return measures, any(flaw.kind in ("glare", "covered", "cut_off") for flaw in seen.flaws)


def _quality(file: Path) -> int:
    try:
        with Image.open(file, formats=["JPEG"]) as image:
            return jpeg_quality(image)
    except UnidentifiedImageError:
        return LOSSLESS


def _lot(file: Path) -> str:
    """By content, which no renaming changes. A file that cannot be read is reported later."""
    try:
        with file.open("rb") as opened:
            return sha256(opened.read(1 << 18))
    except OSError:
        return ""
