"""What the label benchmarks share: their documents, their workers and their tables."""

import argparse
import multiprocessing
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

for variable in ("OMP_THREAD_LIMIT", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"

import cv2  # noqa: E402
import numpy as np  # noqa: E402
from tqdm import tqdm  # noqa: E402

from tashif.documents.business import KINDS, generate_document  # noqa: E402
from tashif.documents.catalogue import builtin_catalogue  # noqa: E402
from tashif.documents.categories import generate  # noqa: E402
from tashif.render.look import Look  # noqa: E402
from tashif.render.page import Pixels  # noqa: E402
from tashif.search.sources import DrawnSource  # noqa: E402

cv2.setNumThreads(1)

# Thresholds and cut points were set on other seeds. Take a new one after changing them.
COUNTING_SEED = 2060


def parser(description: str | None, documents: int) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--documents", type=int, default=documents)
    options.add_argument("--seed", type=int, default=COUNTING_SEED)
    options.add_argument("--jobs", type=int, default=2)
    return options


def source(number: int, seed: int, category: str | None = None) -> DrawnSource:
    """Without a category: delivery notes, purchase orders and chats in turn."""
    catalogue = builtin_catalogue()
    name = f"doc-{number}"
    if category:
        return DrawnSource(generate(category, name, seed * 1000 + number), Look(), catalogue)
    kind = KINDS[number % len(KINDS)]
    return DrawnSource(generate_document(name, seed, catalogue, kind), Look(), catalogue)


def run(work: Callable[[Any], Any], tasks: Iterable[Any], jobs: int) -> list[Any]:
    tasks = list(tasks)
    if jobs == 1:
        return list(tqdm(map(work, tasks), total=len(tasks), disable=None))
    with multiprocessing.get_context("spawn").Pool(jobs) as pool:
        return list(tqdm(pool.imap(work, tasks), total=len(tasks), disable=None))


def share(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(str, row)) + " |")


def save_sheet(stem: Path, crops: Sequence[tuple[str, Pixels]], width: int = 1400) -> None:
    """Numbered grey crops in `stem`.png, and what each should say in `stem`.txt."""
    placed, x, y, tallest = [], 0, 0, 0
    for number, (_, crop) in enumerate(crops):
        tile = cv2.resize(crop, None, None, 1.5, 1.5, cv2.INTER_CUBIC)[:, : width - 40]
        tile = cv2.copyMakeBorder(tile, 4, 4, 34, 6, cv2.BORDER_CONSTANT, value=255)
        cv2.putText(tile, str(number), (2, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.4, 0)
        if x + tile.shape[1] > width:
            x, y, tallest = 0, y + tallest, 0
        placed.append((x, y, tile))
        x, tallest = x + tile.shape[1], max(tallest, len(tile))
    sheet = np.full((y + tallest + 1, width), 255, np.uint8)
    for x, y, tile in placed:
        sheet[y : y + tile.shape[0], x : x + tile.shape[1]] = tile
    stem.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(f"{stem}.png", sheet)
    key = "".join(f"{number}\t{text}\n" for number, (text, _) in enumerate(crops))
    stem.with_suffix(".txt").write_text(key, encoding="utf-8")
