"""Audits a built set from outside: who can read its key values, and what the search kept.

RapidOCR takes no part in the checks. It and Tesseract get the same crop of each key value in
Western digits, cut from the stored image by the stored polygon.
"""

import argparse
from collections import Counter
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import harness
import numpy as np
import regex

from tashif.dataset.load import load_set
from tashif.dataset.schema import Sample
from tashif.degrade_img.sheet import decode_luma
from tashif.ocr.engines.rapidocr import RapidOcrEngine
from tashif.ocr.warm import LINE, RAW_LINE, read_crop
from tashif.render.page import Pixels
from tashif.search.results import Polygon

WESTERN_VALUE = regex.compile(r"(?=.*[0-9])[A-Z0-9][A-Z0-9.,/ -]*")  # figures and codes
ARABIC_VALUE = regex.compile(r"\p{Arabic}")
MARGIN = 0.25  # of the value's height

rapidocr = cache(RapidOcrEngine)
opened = cache(load_set)


class Reading(NamedTuple):
    sample: Sample
    text: str
    crop: Pixels
    audit: str
    raw: bool
    denoised: bool


def cut(image: Pixels, polygon: Polygon) -> Pixels:
    points = np.array(polygon, np.float32)
    half = len(points) // 2
    corners = points[[0, half - 1, half, -1]]
    width, height = (float(np.hypot(*(corners[n] - corners[0]))) for n in (1, 3))
    margin = max(3, round(MARGIN * height))
    upright = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) + margin
    size = round(width) + 2 * margin, round(height) + 2 * margin
    matrix = cv2.getPerspectiveTransform(corners, upright)
    return cv2.warpPerspective(image, matrix, size, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)


def denoised(crop: Pixels) -> Pixels:
    """Enlarged to a size that Tesseract likes, slightly blurred, stretched and padded."""
    zoom = max(1.0, 30 / len(crop))
    larger = cv2.resize(crop, None, None, zoom, zoom, cv2.INTER_CUBIC).astype(np.float32)
    smooth = cv2.GaussianBlur(larger, (0, 0), 1.0)
    ink, paper = np.percentile(smooth, (1, 70))
    stretched = np.clip((smooth - ink) * 255 / max(paper - ink, 1), 0, 255).astype(np.uint8)
    return cv2.copyMakeBorder(stretched, 4, 4, 6, 6, cv2.BORDER_CONSTANT, value=255)


def tesseract(crop: Pixels) -> str:
    text = read_crop(crop, "eng", LINE).text.strip() or read_crop(crop, "eng", RAW_LINE).text
    return "".join(text.split())


def key_crops(folder: Path, sample: Sample) -> list[tuple[str, Pixels]]:
    """Each value of the answer, without spaces if it is a figure or a code."""
    image = decode_luma(opened(folder).image(sample))
    fields = [field for field in opened(folder).annotation(sample).fields if field.evidence]
    texts = (f.text.replace(" ", "") if WESTERN_VALUE.fullmatch(f.text) else f.text for f in fields)
    return [(text, cut(image, field.polygon)) for text, field in zip(texts, fields, strict=True)]


def read_sample(folder: Path, most: int, sample: Sample) -> list[Reading]:
    values = [pair for pair in key_crops(folder, sample) if WESTERN_VALUE.fullmatch(pair[0])]
    return [
        Reading(
            sample,
            text,
            crop,
            "".join(rapidocr().read_crop(crop).split()),
            tesseract(crop) == text,
            tesseract(denoised(crop)) == text,
        )
        for text, crop in Random(sample.id).sample(values, min(most, len(values)))
    ]


def figures(name: object, readings: list[Reading]) -> list[object]:
    right = (
        sum(r.audit == r.text for r in readings),
        sum(r.raw for r in readings),
        sum(r.denoised for r in readings),
        sum(r.raw or r.denoised for r in readings),
    )
    return [name, len(readings), *(harness.share(count, len(readings)) for count in right)]


def save_sheets(folder: Path, readings: list[Reading], sheets: Path) -> None:
    """Crops to look at. They carry numbers only: read them first, then open the key."""
    top = [sample for sample in opened(folder).manifest.samples if sample.rung == 4]
    arabic = [pair for s in top for pair in key_crops(folder, s) if ARABIC_VALUE.search(pair[0])]
    Random(0).shuffle(arabic)
    disputed = [(f"{r.text}\t{r.audit}", r.crop) for r in readings if r.audit != r.text]
    digits = [pair for pair in arabic if not any(map(str.isalpha, pair[0]))]
    words = [pair for pair in arabic if any(map(str.isalpha, pair[0]))]
    harness.save_sheet(sheets / "disagreements", disputed)
    harness.save_sheet(sheets / "arabic-indic-digits", digits[:60])
    harness.save_sheet(sheets / "arabic-words", words[:60])


def print_search(folder: Path) -> None:
    manifest = opened(folder).manifest
    search = manifest.search
    rungs = Counter(document for document, _ in {(s.document, s.rung) for s in manifest.samples})
    print(f"\nDocuments with rungs 0 to 4: {[*rungs.values()].count(5)} of {len(rungs)}")
    print(f"Cells filled: {search.cells_filled} of {search.cells}")
    print(f"Pages tried: {search.tried}, read: {search.read}, refused: {search.refused}")
    proposed, kept = sum(search.proposed.values()), sum(search.kept.values())
    top = [opened(folder).annotation(s).recipe for s in manifest.samples if s.rung == 4]
    on_top = Counter(step.effect for recipe in top for step in recipe.pixels)
    rows = [
        [
            effect,
            harness.share(search.proposed[effect], proposed),
            harness.share(count, kept),
            harness.share(on_top[effect], len(top)),
        ]
        for effect, count in Counter(search.kept).most_common()
    ]
    harness.table(["Effect", "Steps proposed", "Steps kept", "Rung-4 pages with it"], rows)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("set", type=Path)
    options.add_argument("--jobs", type=int, default=2)
    options.add_argument("--sheets", type=Path, help="a folder for sheets of crops")
    options.add_argument("--rung", type=int, help="this rung only")
    options.add_argument("--values", type=int, default=40, help="the most to read on a page")
    given = options.parse_args()
    samples = [s for s in opened(given.set).manifest.samples if given.rung in (None, s.rung)]
    batches = harness.run(partial(read_sample, given.set, given.values), samples, given.jobs)
    readings = [reading for batch in batches for reading in batch]

    columns = ["Values", "RapidOCR", "Tesseract, raw", "denoised", "either"]
    rows = [figures(rung, [r for r in readings if r.sample.rung == rung]) for rung in range(5)]
    harness.table(["Rung", *columns], [*rows, figures("all", readings)])
    top = [reading for reading in readings if reading.sample.rung == 4]
    for key in ("family", "scene"):
        names = sorted({getattr(r.sample, key) for r in top})
        rows = [figures(n, [r for r in top if getattr(r.sample, key) == n]) for n in names]
        harness.table([f"Rung 4, by {key}", *columns], rows)
    print_search(given.set)
    if given.sheets:
        save_sheets(given.set, readings, given.sheets)


if __name__ == "__main__":
    main()
