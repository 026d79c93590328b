"""Counts the false labels that the judge lets through.

A short search gives each document recipes from mild damage to the limit of legibility. Only those
that pass on the true page are used, so no forgery is caught by damage that had spoilt the page
anyway. Words are then forged on the clean page, the same damage is applied, and a forgery counts as
caught only if the judge faults that very word.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

import cv2
import harness
from forgeries import FORGERIES

from tashif.degrade_img.pipeline import Pipeline
from tashif.degrade_img.sheet import decode_luma, grey
from tashif.documents.model import KEY_ROLES
from tashif.render.page import Box, Pixels
from tashif.search.pages import search_pages
from tashif.search.rungs import rung_of
from tashif.search.settings import SearchSettings
from tashif.search.sources import PageSource
from tashif.search.targets import Misreading
from tashif.search.trials import Trials
from tashif.search.workbench import Print, Workbench
from tashif.validate.legibility.judge import Finding

# Every fourth document is running text, so that each script has ordinary words.
PROSE = ("arabic_printed", "simplified_chinese", "arabic_printed", "english_printed")
MOST_FORGED = 30
RARE_KINDS_FIRST = (4, 6, 6, 4, 4, 1, 1, 1, 1, 1)


def legible_prints(source: PageSource, seed: int, tries: int) -> Iterator[tuple[Print, int]]:
    workbench = Workbench(source)
    # With damage as the fitness the search presses against the judge, and needs no OCR.
    trials = Trials(workbench, lambda print, verdict: Misreading(verdict.damage))
    search_pages(trials, SearchSettings(seed), tries=tries)
    for attempt in trials.attempts.values():
        if not attempt.refusal:
            yield workbench.print(attempt.recipe), rung_of(attempt.damage)


def findings_on(forged: Pixels, print: Print) -> tuple[list[Finding], Pixels]:
    sheet = Pipeline().apply(print.drawing.sheet.with_luma(grey(forged)), print.recipe.pixels)
    luma = decode_luma(sheet.in_grey().encode())
    judge = print.drawing.judge
    return list(judge.findings(judge.even_page(luma, print.geometry), print.geometry)), luma


def overlap(first: Box, second: Box) -> bool:
    union = first.union(second)
    return union.width < first.width + second.width and union.height < first.height + second.height


def forge_document(seed: int, misses: Path | None, number: int) -> Counter[tuple[object, ...]]:
    category = PROSE[number // 4 % len(PROSE)] if number % 4 == 3 else None
    rng = Random(seed * 1000 + number)
    counts: Counter[tuple[object, ...]] = Counter()
    for print, rung in legible_prints(harness.source(number, seed, category), seed, 40):
        page = print.drawing.page
        keys = {field.id for field in page.fields if field.role in KEY_ROLES}
        pieces = [p for p in print.drawing.judge.pieces if p.word and any(map(str.isalnum, p.text))]
        rng.shuffle(pieces)
        image, forged = page.image.copy(), {}
        for piece in sorted(pieces, key=lambda p: p.field not in keys or rng.random() < 0.3):
            inside = piece.window == piece.window.clipped(*page.size)
            if not inside or any(overlap(piece.window, other.window) for other in forged):
                continue
            while not FORGERIES[kind := rng.choices([*FORGERIES], RARE_KINDS_FIRST)[0]](
                image, piece.word, rng
            ):
                pass
            forged[piece] = kind
            if len(forged) == MOST_FORGED:
                break
        findings, luma = findings_on(image, print)
        by_box = {finding.box: finding for finding in findings}
        for piece, kind in forged.items():
            passed = not by_box[piece.box].is_fault
            group = "key value" if piece.field in keys else piece.script
            counts[group, kind, passed] += 1
            counts["rung", rung, passed] += 1
            counts["scene", print.recipe.scene, passed] += 1
            if passed and misses:
                name = f"{group}-{kind}-{piece.text.replace('/', '')}-{print.recipe.scene}"
                name += f"-{piece.word.face.font}-{by_box[piece.box].load}.png"
                cv2.imwrite(str(misses / name), print.geometry.flatten(luma)[piece.window.slices])
    return counts


def main() -> None:
    options = harness.parser(__doc__, documents=24)
    options.add_argument("--misses", type=Path, help="a folder for crops of what got through")
    given = options.parse_args()
    if given.misses:
        given.misses.mkdir(parents=True, exist_ok=True)
    work = partial(forge_document, given.seed, given.misses)
    counts = sum(harness.run(work, range(given.documents), given.jobs), Counter())

    def cell(group: str, kinds: list[object]) -> str:
        passed = sum(counts[group, kind, True] for kind in kinds)
        total = passed + sum(counts[group, kind, False] for kind in kinds)
        return f"{passed} / {total}" if total else "-"

    groups = ["key value", "latin", "arabic", "indic", "chinese"]
    rows = [[kind, *(cell(group, [kind]) for group in groups)] for kind in FORGERIES]
    rows.append(["all", *(cell(group, [*FORGERIES]) for group in groups)])
    harness.table(["Accepted / forged", *groups], rows)
    for slice_by in ("rung", "scene"):
        values = sorted({value for group, value, _ in counts if group == slice_by}, key=str)
        harness.table([slice_by, "Accepted / forged"], ([v, cell(slice_by, [v])] for v in values))


if __name__ == "__main__":
    main()
