"""The pages of images and PDFs that come without a label."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

from tashif.dataset.load import LoadedSet, our_manifest
from tashif.documents import images
from tashif.errors import InputError
from tashif.scans import pdf
from tashif.scans.folder import ScanFolder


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


def pages_of(file: Path) -> Iterator[Image.Image]:
    if pdf.is_pdf(file):
        for page in range(len(pdf.check_pdf(file))):
            yield from pdf.render_pages(file, [page], annotations=True)
    else:
        for page in range(len(images.check_image(file))):
            yield images.open_image(file, page)
