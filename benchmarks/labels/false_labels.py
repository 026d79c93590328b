"""Counts the false labels that the judge lets through.

Each page gets random damage at each rung's strength, eased until the true page passes. So many lie
just inside the limit, and no forgery is caught by damage that had spoilt the page anyway. Words all
over the clean page are then forged at once, the same damage is applied, and a forgery counts as
caught only if the judge faults that very word.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import cv2
import harness
import numpy as np
from forgeries import FORGERIES

from tashif.degrade_img.pipeline import Pipeline
from tashif.degrade_img.scenes import scenes_for
from tashif.degrade_img.sheet import grey
from tashif.render.page import Box, Page, Pixels
from tashif.search.mutation import random_recipe, with_steps
from tashif.search.page_tuning import TUNING
from tashif.search.recipe import Recipe
from tashif.search.replayer import Print, Replayer
from tashif.traps.stacks import stacked
from tashif.validate.legibility.judge import Finding
from tashif.validate.legibility.piece import Piece

# The subtle forgeries fit few words, so they are tried first.
ODDS = dict.fromkeys(FORGERIES, 1) | {"digit swapped": 6, "letter swapped": 12, "point lost": 4}
ODDS |= {"point or zero added": 4, "dot lost": 4, "dot gained": 4}
PROSE = ("arabic_printed", "simplified_chinese")  # so that each script has ordinary words
HARSHER = 1.5  # times a rung's strength
EASINGS = (1.0, 0.65, 0.35)
GROUPS = ("key value", "latin", "arabic", "indic", "chinese")
SMALL_PRINT = 20  # pixels to the em, below which a word is counted apart


def judged(
    print: Print, image: Pixels, pieces: Sequence[Piece]
) -> tuple[dict[Box, Finding], Pixels]:
    """The findings on some pieces of `image` under the print's damage, and the damaged image."""
    sheet = Pipeline().apply(print.drawing.sheet.with_luma(grey(image)), print.recipe.pixels)
    judge, luma = print.drawing.judge, replace(print, sheet=sheet).stored_luma()
    findings = judge.findings(judge.even_page(luma, print.geometry), print.geometry, pieces)
    return {finding.box: finding for finding in findings}, luma


def forged(page: Page, pieces: Sequence[Piece], rng: Random) -> tuple[Pixels, dict[Piece, str]]:
    """The page with as many of the pieces forged as lie clear of each other's windows."""
    image, kinds = page.image.copy(), {}
    is_watched, is_forged = np.zeros((2, *image.shape[:2]), bool)
    for piece in pieces:
        window = piece.window.slices
        reach = piece.box.grown(round(0.4 * piece.em), round(0.2 * piece.em)).slices
        is_inside = piece.window == piece.window.clipped(*page.size)
        if is_inside and not is_forged[window].any() and not is_watched[reach].any():
            while not FORGERIES[kind := rng.choices([*ODDS], [*ODDS.values()])[0]](
                image, piece.word, rng
            ):
                pass
            kinds[piece] = kind
            is_watched[window] = is_forged[reach] = True
    return image, kinds


def outcomes(print: Print, rounds: int, rng: Random, misses: Path | None) -> Iterator[tuple]:
    """For each forgery, a key for each table that counts it."""
    page, judge = print.drawing.page, print.drawing.judge
    keys = {field.id for field in page.fields if field.path}
    pieces = [p for p in judge.pieces if p.word and any(map(str.isalnum, p.text))]
    for _ in range(rounds):
        rng.shuffle(pieces)
        image, kinds = forged(page, sorted(pieces, key=lambda p: p.field not in keys), rng)
        findings, luma = judged(print, image, [*kinds])
        for piece, kind in kinds.items():
            passed = not findings[piece.box].is_fault
            group = "key value" if piece.field in keys else piece.script
            yield group, kind, passed
            if piece.field in keys:
                yield "Scene", print.recipe.scene, passed
                yield "Print", "small" if piece.em < SMALL_PRINT else "usual", passed
            if passed and misses:
                name = f"{group}-{kind}-{piece.text.replace('/', '')}-{print.recipe.scene}"
                name += f"-{piece.word.face.font}-{piece.em}-{findings[piece.box].load}.png"
                seen = print.geometry.flatten(luma)[piece.window.slices]
                views = [grey(each[piece.window.slices]) for each in (page.image, image)]
                cv2.imwrite(str(misses / name), np.vstack([*views, seen]))


def legible_prints(replayer: Replayer, clean: Recipe, rng: Random) -> Iterator[Print]:
    scenes = scenes_for(replayer.drawing(clean).page.medium)
    for strength in TUNING.strengths.values():
        recipe = random_recipe(rng.choice(scenes), HARSHER * strength, rng)
        for ease in EASINGS:
            steps = (replace(step, severity=step.severity * ease) for step in recipe.pixels)
            eased = with_steps(recipe, steps)
            print = replayer.print(replace(clean, scene=eased.scene, pixels=eased.pixels))
            if print.verdict().legible:
                yield print
                break


def forge_document(given, number: int) -> Counter[tuple]:
    rng = Random(given.seed * 1000 + number)
    replayer, clean = harness.first_page(given, number)
    if given.traps:
        site = replayer.source.trap_site(replayer.drawing(Recipe()).page)
        names = given.traps.split(",")
        clean = Recipe(traps=stacked(site, names, len(names), rng))
    prints = legible_prints(replayer, clean, rng)
    return Counter(
        key for print in prints for key in outcomes(print, given.rounds, rng, given.misses)
    )


def main() -> None:
    options = harness.parser(__doc__, documents=36, categories=(*harness.PAPERS, *PROSE))
    options.add_argument("--rounds", type=int, default=3, help="of forging, for each damaged page")
    options.add_argument("--traps", help="NAME,NAME: stack these on every page")
    options.add_argument("--misses", type=Path, help="a folder for crops of what got through")
    given = options.parse_args()
    if given.misses:
        given.misses.mkdir(parents=True, exist_ok=True)
    work = partial(forge_document, given)
    counts = sum(harness.run(work, range(given.documents), given.jobs), Counter())

    def cell(group: str, kinds: list[object]) -> str:
        passed = sum(counts[group, kind, True] for kind in kinds)
        total = passed + sum(counts[group, kind, False] for kind in kinds)
        return f"{passed} / {total}" if total else "-"

    rows = [[kind, *(cell(group, [kind]) for group in GROUPS)] for kind in FORGERIES]
    rows.append(["all", *(cell(group, [*FORGERIES]) for group in GROUPS)])
    harness.table(["Accepted / forged", *GROUPS], rows)
    for slice_by in ("Scene", "Print"):
        values = sorted({value for group, value, _ in counts if group == slice_by})
        harness.table([slice_by, "Key values"], ([v, cell(slice_by, [v])] for v in values))


if __name__ == "__main__":
    main()
