"""COCO detection labels: words, lines and fields, each with its polygon and text."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tashif.dataset.polygons import area, bounds
from tashif.exporters.page import ExportJob, ExportPage, File
from tashif.search.results import LocatedField, LocatedWord
from tashif.textops.markup.unscored import has_unscored, without_marks

_CATEGORIES = ("word", "line", "field")


def files(pages: Iterable[ExportPage], job: ExportJob) -> Iterator[File]:
    images = []
    annotations: list[dict[str, Any]] = []
    for image_id, page in enumerate(pages, 1):
        yield f"images/{page.file_name}", page.image
        width, height = page.size
        images.append(
            {"id": image_id, "file_name": page.file_name, "width": width, "height": height}
        )
        levels: list[Sequence[LocatedWord | LocatedField]] = [
            page.annotation.words,
            page.lines,
            page.annotation.fields,
        ]
        for category_id, level in enumerate(levels, 1):
            for located in level:
                ids = {"id": len(annotations) + 1, "image_id": image_id, "category_id": category_id}
                annotations.append(ids | _shape(located))
    content = {
        "info": {"description": "Exported by Tashif"},
        "licenses": [],
        "categories": [
            {"id": id, "name": name, "supercategory": "text"}
            for id, name in enumerate(_CATEGORIES, 1)
        ],
        "images": images,
        "annotations": annotations,
    }
    # In ASCII, because pycocotools opens the file in the system's encoding.
    yield "annotations.json", json.dumps(content).encode()


def _shape(located: LocatedWord | LocatedField) -> dict[str, Any]:
    left, top, right, bottom = bounds(located.polygon)
    shape = {
        "bbox": [round(value, 2) for value in (left, top, right - left, bottom - top)],
        "segmentation": [[value for point in located.polygon for value in point]],
        "area": round(area(located.polygon), 2),
        "iscrowd": int(has_unscored(located.text)),  # COCO's evaluation ignores these
        "text": without_marks(located.text),
    }
    if isinstance(located, LocatedField):
        shape |= {"role": located.role, "status": located.status}
    return shape
