"""Line images and detection labels, for training Tesseract and PaddleOCR."""

import io
import json
from collections.abc import Iterable, Iterator

import numpy as np
from PIL import Image

from tashif.dataset.polygons import four_corners
from tashif.documents.images import png_bytes
from tashif.exporters.page import ExportPage, File
from tashif.exporters.straighten import straightened

_PADDLE_IGNORES = "###"


def tesstrain(pages: Iterable[ExportPage]) -> Iterator[File]:
    for page in pages:
        for name, image, text in _line_images(page, "L"):
            yield f"{name}.png", image
            yield f"{name}.gt.txt", f"{text}\n".encode()


def paddleocr(pages: Iterable[ExportPage]) -> Iterator[File]:
    detection, recognition = [], []
    for page in pages:
        yield f"images/{page.file_name}", page.image
        boxes = [
            {
                "transcription": region.text if page.is_plain(region) else _PADDLE_IGNORES,
                "points": [[round(x), round(y)] for x, y in four_corners(region.polygon)],
            }
            for region in page.regions
        ]
        detection.append(f"images/{page.file_name}\t{json.dumps(boxes, ensure_ascii=False)}\n")
        for name, image, text in _line_images(page, "RGB"):
            yield f"lines/{name}.png", image
            recognition.append(f"lines/{name}.png\t{text}\n")
    yield "det_label.txt", "".join(detection).encode()
    yield "rec_label.txt", "".join(recognition).encode()


def _line_images(page: ExportPage, mode: str) -> Iterator[tuple[str, bytes, str]]:
    pixels = np.asarray(Image.open(io.BytesIO(page.image)).convert(mode))
    for number, line in enumerate(page.plain_lines, 1):
        image = Image.fromarray(straightened(pixels, line.polygon))
        yield f"{page.sample.id}_{number:04}", png_bytes(image), line.text
