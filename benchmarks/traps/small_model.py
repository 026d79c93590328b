"""Each trap alone against its twin, for a model that is too slow to read whole pages.

    python benchmarks/traps/small_model.py WORK

It cuts the tables of undamaged English goods-received notes into strips of the page's full width,
until each trap has enough values, and writes them into WORK. The reader writes NAME.txt beside each
NAME.png, as granite.py does. A second run scores the replies.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from random import Random

import numpy as np

from tashif.degrade_img.sheet import encode_png
from tashif.documents.gulf.goods import trade_catalogue
from tashif.kinds import generate
from tashif.render.page import Box, Page
from tashif.scoring.page_reading import placed_lines
from tashif.scoring.printed import PrintedLine
from tashif.scoring.transcribed import read_fields
from tashif.scoring.traps import text_verdict
from tashif.search.recipe import Recipe
from tashif.search.replayer import Replayer
from tashif.search.sources import DrawnSource
from tashif.traps.stacks import stacked

KIND = "goods_received"
ROWS = 10  # in a strip
MOST_DOCUMENTS = 500
MARGIN = 10  # pixels above and below its text
SHAPE = 4  # every strip is padded to a quarter of its width, so that the model enlarges all alike


@dataclass(frozen=True)
class Strip:
    image: bytes
    lines: list[PrintedLine]
    counted: set[str]  # ids of the trapped values, or of all under a trap that marks none

    @property
    def name(self) -> str:
        return sha256(self.image).hexdigest()[:8]

    def verdicts(self, reply: str) -> Iterator[str]:
        for reading in read_fields(self.lines, reply).readings:
            if reading.field.id in self.counted and not reading.field.optional:
                yield text_verdict(reading)


def strips_of(page: Page) -> Iterator[Strip | None]:
    """None for rows that are too tall for a strip."""
    rows = sorted({field.line for field in page.fields if field.path.startswith("items/")})
    has_marks = any(field.mark for field in page.fields)
    for first in range(0, len(rows) - ROWS + 1, ROWS):
        fields = [field for field in page.fields if field.line in rows[first : first + ROWS]]
        box = Box.around(field.box for field in fields)
        pixels = page.image[box.top - MARGIN : box.bottom + MARGIN]
        image = np.full_like(page.image[: page.size[0] // SHAPE], page.image[0, 0])
        if (spare := len(image) - len(pixels)) < 0:
            yield None
            continue
        image[spare // 2 :][: len(pixels)] = pixels
        baits = {field.id: field.mark.bait for field in fields if field.mark}
        lines = [
            [replace(f, bait="" if f.optional else baits.get(f.id, "")) for f in line]
            for line in placed_lines(fields)
        ]
        counted = {field.id for field in fields if field.path and (field.mark or not has_marks)}
        yield Strip(encode_png(image), lines, counted)


def english_pages(seed: int) -> Iterator[DrawnSource]:
    """Those with a column of batches, and no Arabic in their rows."""
    catalogue = trade_catalogue()
    for number in range(MOST_DOCUMENTS):
        document = generate(KIND, f"doc-{number}", seed, catalogue)
        rows = [line for line in document.pages[0].lines() if line.role == "row"]
        fields = [field for row in rows for field in row.fields]
        has_batches = any(field.path.endswith("/batch") for field in fields)
        if has_batches and all(field.text.isascii() for field in fields):
            yield DrawnSource(document, (), catalogue).pages()[0]


def pairs_of(
    traps: list[str], values: int, least: int, seed: int
) -> dict[str, list[tuple[Strip, Strip]]]:
    """For each trap, strips and their twins, from the first documents that have any."""
    pairs: dict[str, list[tuple[Strip, Strip]]] = {name: [] for name in traps}

    def is_short(name: str) -> bool:
        return sum(len(strip.counted) for strip, _ in pairs[name]) < values

    for source in english_pages(seed):
        replayer = Replayer(source)
        site = source.trap_site(replayer.drawing(Recipe()).page)
        for name in filter(is_short, traps):
            recipe = Recipe(traps=stacked(site, [name], 1, Random(f"{seed} {source.id}")))
            pages = (replayer.drawing(each).page for each in (recipe, recipe.twin))
            for strip, twin in zip(*map(strips_of, pages), strict=True) if recipe.traps else ():
                is_wanted = strip and twin and len(strip.counted) >= least
                if is_wanted and is_short(name) and replayer.print(recipe).verdict().legible:
                    pairs[name].append((strip, twin))
        if not any(map(is_short, traps)):
            break
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("--traps", default="repeated_digits,random_codes,altered_word")
    parser.add_argument("--values", type=int, default=30, help="at least, for each trap")
    parser.add_argument("--least", type=int, default=5, help="trapped values in a strip")
    parser.add_argument("--seed", type=int, default=3202)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    found = pairs_of(given.traps.split(","), given.values, given.least, given.seed)
    for name, pairs in found.items():
        for side, strips in zip((name, "  its twins"), zip(*pairs, strict=True), strict=True):
            counts: Counter[str] = Counter()
            for strip in strips:
                (given.work / f"{strip.name}.png").write_bytes(strip.image)
                if (reply := given.work / f"{strip.name}.txt").exists():
                    counts.update(strip.verdicts(reply.read_text("utf-8")))
                else:
                    counts["not yet read"] += len(strip.counted)
            names = " ".join(strip.name for strip in strips)
            print(f"{side}: {counts['right']} of {counts.total()} right, {dict(counts)}: {names}")


if __name__ == "__main__":
    main()
