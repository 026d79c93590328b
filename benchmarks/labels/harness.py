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

from tashif.documents.gulf.goods import trade_catalogue  # noqa: E402
from tashif.kinds import generate  # noqa: E402
from tashif.render.layout_steps import LayoutStep  # noqa: E402
from tashif.render.page import Pixels  # noqa: E402
from tashif.search.recipe import Recipe  # noqa: E402
from tashif.search.replayer import Replayer  # noqa: E402
from tashif.search.sources import DrawnSource  # noqa: E402

cv2.setNumThreads(1)

# Thresholds and cut points were set on other seeds. Take a new one after changing them.
COUNTING_SEED = 2062
PAPERS = ("tax_invoice", "goods_received", "bank_statement", "customs_declaration", "price_list")
PAPERS += ("till_receipt", "delivery_note")
_SMALL, _INDIC = LayoutStep("size", 6), LayoutStep("digits", "arabic")
# How documents are set, in turn: as their seed has it, in small print, and in its hardest digits.
LAYOUTS = ((), (_SMALL,), (), (_SMALL, _INDIC))


def parser(
    description: str | None, documents: int, categories: Sequence[str] = PAPERS
) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--documents", type=int, default=documents)
    options.add_argument("--categories", nargs="+", default=categories, help="taken in turn")
    options.add_argument("--seed", type=int, default=COUNTING_SEED)
    options.add_argument("--jobs", type=int, default=2)
    return options


def category(given: argparse.Namespace, number: int) -> str:
    return given.categories[number % len(given.categories)]


def source(number: int, seed: int, category: str = PAPERS[0]) -> DrawnSource:
    catalogue = trade_catalogue()
    return DrawnSource(generate(category, f"doc-{number}", seed, catalogue), (), catalogue)


def document(given: argparse.Namespace, number: int) -> DrawnSource:
    return source(number, given.seed, category(given, number))


def first_page(given: argparse.Namespace, number: int) -> tuple[Replayer, Recipe]:
    """A document's first page, and the recipe that sets it without damage."""
    page = document(given, number).pages()[0]
    layout = LAYOUTS[number % len(LAYOUTS)]
    layout = tuple(step for step in layout if step != _INDIC or "ara" in page.languages)
    return Replayer(page), Recipe(layout=layout)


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
