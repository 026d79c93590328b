"""Checked pages per CPU second, against the unchecked pages of the script a user would write.

The baseline draws a page with Pillow, runs augraphy's default pipeline and reads the result with
pytesseract. Ours is a real search at standard effort. It counts only new pages that passed every
check and were read, and pays for the refused ones. Both get the same 1240x1754 documents, and
both are warmed up first.
"""

import argparse
import contextlib
import os
import random
import resource
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from unittest import mock

os.environ["NUMBA_NUM_THREADS"] = "1"

from labels import harness  # sets one thread for every library

# isort: split
import numpy as np
import pytesseract
from PIL import Image, ImageDraw, ImageFont

from tashif import fonts
from tashif.degrade_img.pipeline import Pipeline
from tashif.search import ladder, replayer
from tashif.search.recipe import Recipe
from tashif.search.settings import SearchSettings
from tashif.search.sources import DrawnSource

SIZE = (1240, 1754)
FONT = Path(fonts.__file__).parent / "files" / "Amiri-Regular.ttf"


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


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
    fields = source.draw(Recipe()).page.fields  # only to know where the text goes
    random.seed(seed)
    np.random.seed(seed)
    with stages.stage("drawing"):
        image = Image.new("RGB", SIZE, "white")
        pen, font = ImageDraw.Draw(image), ImageFont.truetype(FONT, 28)
        for run in (run for field in fields for run in field.runs):
            pen.text((run.box.left, run.words[0].baseline), run.text, "black", font, anchor="ls")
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
        stages.watch(ladder, "guided_error", "reading"),
        stages.watch(ladder, "_finished", "finishing the kept pages"),
        stages.watch(ladder, "transcript_ladder", "transcript ladder"),
        stages.stage("the loop"),
    ):
        counts = [ladder.build_ladder(source, SearchSettings(seed)).counts for source in sources]
    return stages.seconds, sum(c.tried for c in counts), sum(c.read for c in counts)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--documents", type=int, default=4)
    options.add_argument("--baseline-pages", type=int, default=16)
    given = options.parse_args()
    seed = harness.COUNTING_SEED
    every = (harness.source(number, seed, "invoice").pages()[0] for number in count())
    full_size = (s for s in every if s.draw(Recipe()).page.size == SIZE)
    sources = list(islice(full_size, given.documents))

    seconds, tried, read = ours(sources, seed)
    plain = baseline(sources, given.baseline_pages)
    rows = [
        [name, f"{plain[name] / given.baseline_pages * 1000:.0f}", f"{spent / read * 1000:.0f}"]
        for name, spent in seconds.most_common()
    ]
    harness.table(["CPU ms for each page", "Baseline", "Tashif"], rows)
    page = (seconds.total() - seconds["transcript ladder"]) / read
    plain_page = plain.total() / given.baseline_pages
    print(f"\n{tried} pages tried, {read} passed and were read.")
    print(f"A finished ladder: {seconds.total() / len(sources):.1f} CPU seconds.")
    print(
        f"A page: {plain_page:.2f} s against {page:.3f} s, {plain_page / page:.1f} times as many."
    )


if __name__ == "__main__":
    main()
