"""`tashif import`, `export` and `preview` as functions."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from tashif.api.arguments import checked, progress_of
from tashif.api.datasets import Dataset, Sample, load_set, part_of
from tashif.building.preview import preview
from tashif.documents.text_files import reading_as
from tashif.exporters import exporting
from tashif.importers import importing


@checked
def import_set(
    format: Literal["funsd", "sroie", "cord", "pubtabnet", "omnidocbench", "pairs"],
    source: str | Path,
    out: str | Path,
    *,
    as_category: str | None = None,
    limit: int | None = None,
    encoding: str | None = None,
    progress: bool = True,
) -> Dataset:
    """Makes a set of public data, or of images beside transcripts, as `tashif import` does."""
    with reading_as(encoding):
        importing.import_set(
            format,
            Path(source),
            Path(out),
            category=as_category,
            limit=limit,
            progress=progress_of(progress),
        )
    return load_set(out)


@checked
def export_set(
    format: Literal["imagefolder", "donut", "tesstrain", "paddleocr", "coco", "page", "chat"],
    dataset: str | Path | Dataset | Iterable[Sample],
    out: str | Path,
    *,
    split: Literal["train", "validation", "test"] | None = None,
    task: Literal["ocr", "extract"] | None = None,
    prompt: str | None = None,
    encoding: str | None = None,
    progress: bool = True,
) -> int:
    """Writes a set, or some of its samples, as `tashif export` does. Returns how many it wrote."""
    folder, ids = part_of(dataset)
    with reading_as(encoding):
        exported = exporting.export_set(
            format,
            folder,
            Path(out),
            split=split,
            task=task,
            prompt=prompt,
            only=None if ids is None else set(ids),
            progress=progress_of(progress),
        )
    return exported.samples


@checked
def preview_template(
    template: str | Path,
    *,
    out: str | Path = "preview.png",
    seed: int = 0,
    category: str | None = None,
    encoding: str | None = None,
) -> Sample:
    """Draws one page of a template with its boxes into `out`, as `tashif preview` does.

    Returns that image and its truth, as a sample of no set.
    """
    with reading_as(encoding):
        truth = preview(Path(template), Path(out), seed, category)
    name = Path(template).stem
    return Sample(id=name, path=Path(out).absolute(), truth=truth, category=category or name)
