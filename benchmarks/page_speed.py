"""Every measure of a page's cost, as ratios from one run. Nothing else should be running.

The baseline is the script that a user would write: it draws a page with Pillow, runs augraphy's
default pipeline and reads the result with pytesseract. Ours is a real search at standard effort. It
counts only new pages that passed every check and were read, and pays for the refused ones. Both get
the same documents, and both are warmed up first.
"""

import argparse
import contextlib
import os
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import count, islice
from pathlib import Path
from unittest import mock

os.environ["NUMBA_NUM_THREADS"] = "1"

from labels import harness  # sets one thread for every library

# isort: split
import numpy as np
import pytesseract
import whole_runs
from PIL import Image, ImageDraw, ImageFont
from processes import cpu_seconds

from tashif import fonts
from tashif.degrade_img.pipeline import Pipeline
from tashif.search import ladder, replayer
from tashif.search.recipe import Recipe
from tashif.search.settings import SearchSettings
from tashif.search.sources import DrawnSource
from tashif.workers.system import keep_freed_memory

SPARSE_SIZE, DENSE_SIZE = (1240, 1754), (1654, 2339)
MEASURES = ("sparse", "dense", "demo", "long")
FONT = Path(fonts.__file__).parent / "files" / "Amiri-Regular.ttf"


class Stages:
    """CPU time by stage. Time in an inner stage is not counted in the outer one."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self._open: list[str] = []

    @contextlib.contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = cpu_seconds()
        self._open.append(name)
        try:
            yield
        finally:
            spent = cpu_seconds() - start
            self.seconds[self._open.pop()] += spent
            if self._open:
                self.seconds[self._open[-1]] -= spent

    def watch(self, owner: object, attribute: str, name: str) -> contextlib.AbstractContextManager:
        original: Callable[..., object] = getattr(owner, attribute)

        def timed(*arguments: object, **options: object) -> object:
            if self._open[-1] == "finishing the kept pages":
                return original(*arguments, **options)
            with self.stage(name):
                return original(*arguments, **options)

        return mock.patch.object(owner, attribute, timed)


def default_pipeline(font_folder: Path) -> Callable[[np.ndarray], np.ndarray]:
    """Scribbles would download a font; it gets a local one."""
    import augraphy

    def offline(effects: list) -> None:
        for effect in effects:
            if isinstance(effect, augraphy.Scribbles):
                effect.scribbles_text_font = str(font_folder)
            offline(getattr(effect, "augmentations", []))

    pipeline = augraphy.default_augraphy_pipeline()
    offline([pipeline.ink_phase, pipeline.paper_phase, pipeline.post_phase])
    return pipeline


def baseline_page(source: DrawnSource, seed: int, font_folder: Path, stages: Stages) -> None:
    page = source.draw(Recipe()).page  # only to know where the text goes
    random.seed(seed)
    np.random.seed(seed)
    with stages.stage("drawing"):
        image = Image.new("RGB", page.size, "white")
        pen, font = ImageDraw.Draw(image), cache(partial(ImageFont.truetype, FONT))
        for run in (run for field in page.fields for run in field.runs):
            at, size = (run.box.left, run.words[0].baseline), run.words[0].face.size
            pen.text(at, run.text, "black", font(size), anchor="ls")
    with stages.stage("damage"):
        damaged = default_pipeline(font_folder)(np.asarray(image))
    with stages.stage("reading"):
        pytesseract.image_to_string(damaged, lang="ara+eng")


def baseline(sources: list[DrawnSource], pages: int) -> Counter[str]:
    """Each page is made twice and the second time counts, so numba's compiling never does."""
    stages = Stages()
    no_downloads = mock.patch("requests.get", side_effect=RuntimeError("augraphy went online"))
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch), no_downloads:
        font_folder = Path(scratch, "local-font")
        font_folder.mkdir()
        shutil.copy(FONT, font_folder)
        for counted in (Stages(), stages):
            for seed in range(pages):
                baseline_page(sources[seed % len(sources)], seed + 1, font_folder, counted)
    return stages.seconds


def ours(sources: list[DrawnSource], seed: int) -> tuple[Counter[str], int, int]:
    ladder.build_ladder(sources[0], SearchSettings(seed + 1, "quick"))
    stages = Stages()
    with (
        stages.watch(replayer.Replayer, "drawing", "drawing"),
        stages.watch(replayer.Replayer, "judge_of", "preparing the judge"),
        stages.watch(Pipeline, "apply", "damage"),
        stages.watch(replayer.Print, "verdict", "encoding and checking"),
        stages.watch(ladder.GuidedTarget, "__call__", "reading"),
        stages.watch(ladder, "_finished", "finishing the kept pages"),
        stages.watch(ladder, "transcript_ladder", "transcript ladder"),
        stages.stage("the loop"),
    ):
        counts = [ladder.build_ladder(source, SearchSettings(seed)).counts for source in sources]
    return stages.seconds, sum(c.tried for c in counts), sum(c.read for c in counts)


def against_baseline(
    name: str, sources: list[DrawnSource], plain_pages: int
) -> tuple[float, float]:
    """Prints the stages. Gives how many times as many pages we make, and a ladder's CPU seconds."""
    seconds, tried, read = ours(sources, harness.COUNTING_SEED)
    plain = baseline(sources, plain_pages)
    rows = [
        [stage, f"{plain[stage] / plain_pages * 1000:.0f}", f"{spent / read * 1000:.0f}"]
        for stage, spent in seconds.most_common()
    ]
    harness.table([f"CPU ms for each {name} page", "Baseline", "Tashif"], rows)
    page = (seconds.total() - seconds["transcript ladder"]) / read
    plain_page, ladder = plain.total() / plain_pages, seconds.total() / len(sources)
    print(f"\n{tried} pages tried, {read} read: {page:.3f} s each against {plain_page:.2f} s.")
    print(f"A finished ladder: {ladder:.1f} CPU seconds.", flush=True)
    return plain_page / page, ladder


def pages_of(kind: str, size: tuple[int, int], documents: int) -> list[DrawnSource]:
    every = (harness.source(number, harness.COUNTING_SEED, kind).pages()[0] for number in count())
    return list(islice((s for s in every if s.draw(Recipe()).page.size == size), documents))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--documents", type=int, default=4)
    options.add_argument("--baseline-pages", type=int, default=12)
    options.add_argument("--only", nargs="+", choices=MEASURES, default=MEASURES)
    given = options.parse_args()
    keep_freed_memory()  # as a worker does
    ratios = {}
    if "sparse" in given.only:
        sources = pages_of("invoice", SPARSE_SIZE, given.documents)
        ratios["Sparse pages for a CPU second, against the baseline's"], _ = against_baseline(
            "sparse", sources, given.baseline_pages
        )
    if "dense" in given.only:
        sources = pages_of("tax_invoice", DENSE_SIZE, given.documents)
        ratios["The same, dense A4 invoices"], ladder = against_baseline(
            "dense", sources, given.baseline_pages
        )
        first = whole_runs.first_release_ladder(given.documents)
        ratios["CPU for a dense ladder, against the first release's sparse one"] = ladder / first
    if "demo" in given.only:
        ratios["`make demo`, against the first release's"] = whole_runs.demo_ratio()
    if "long" in given.only:
        times, memory = whole_runs.long_document_ratios()
        ratios["Time for 50 pages against 5"], ratios["Memory for the same"] = times, memory
    harness.table(["Measure", "Ratio"], ([name, f"{x:.2f}"] for name, x in ratios.items()))


if __name__ == "__main__":
    main()
