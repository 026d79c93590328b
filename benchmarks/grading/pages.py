"""Pages whose damage the judge has measured: legible ones, refused ones, and ruined ones."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from random import Random
from unittest.mock import patch

import numpy as np

from tashif.documents.gulf.goods import trade_catalogue
from tashif.kinds import generate
from tashif.search.mutation import random_recipe
from tashif.search.pages import scenes_of, search_pages
from tashif.search.replayer import Replayer, UnusableDocumentError
from tashif.search.settings import SearchSettings
from tashif.search.sources import DrawnSource
from tashif.search.targets import Misreading
from tashif.search.trials import Trials
from tashif.validate.legibility import judge

# Kinds and categories. No page of the second list is ever fitted on.
FITTED = (
    *("delivery_note", "chat", "tax_invoice", "invoices_receipts", "tables"),
    *("english_printed", "arabic_printed", "simplified_chinese"),
)
HELD_OUT = ("purchase_order", "forms", "traditional_chinese")

SEARCHED = 12
# Strengths of the random pages beside the search's: it seldom makes the mildest, or goes far past
# the limit.
STRENGTHS = (0.06, 0.15, 0.85)


@dataclass(frozen=True, slots=True)
class JudgedPage:
    file: bytes
    damage: float
    legible: bool
    words: np.ndarray  # a row for each: its middle's x and y in the image, its width, its damage


@contextmanager
def _every_word_judged() -> Iterator[list[list[float]]]:
    """The judge keeps no word's damage, and stops early on a refused page. This notes them all."""
    words, findings = [], judge.Judge.findings

    def noted(self, page, geometry):
        found = list(findings(self, page, geometry))
        boxes = np.array([finding.box for finding in found], float)
        middles = geometry.to_image((boxes[:, :2] + boxes[:, 2:]) / 2)
        widths = (boxes[:, 2] - boxes[:, 0]) * geometry.size[0] / geometry.frame[0]
        words[:] = np.column_stack([middles, widths, [f.damage for f in found]]).tolist()
        return iter(found)

    with (
        patch.object(judge.Judge, "findings", noted),
        patch.object(judge, "FEWEST_FINDINGS", sys.maxsize),
    ):
        yield words


class _Keeping(Trials):
    """Keeps each page's file while its stages are still in the replayer's cache."""

    def __init__(self, replayer: Replayer) -> None:
        with _every_word_judged() as words:
            # With damage as the fitness the search presses against the judge, and needs no OCR.
            super().__init__(replayer, lambda _, verdict: partial(Misreading, verdict.damage))
        self.pages = [JudgedPage(self.clean.print.file()[0], 0.0, True, np.array(words))]

    def check(self, recipe):
        with _every_word_judged() as words:
            outcome = super().check(recipe)
        if words:
            attempt = self.attempts[recipe]
            file = self.replayer.print(recipe).sheet.in_grey().encode()
            legible = attempt.refusal in (None, "too mild")
            self.pages.append(JudgedPage(file, attempt.damage, legible, np.array(words)))
        return outcome


def judged_pages(design: str, seed: int) -> Iterator[JudgedPage]:
    """Of one document."""
    try:
        trials = _Keeping(Replayer(_source(design, seed)))
    except UnusableDocumentError:
        return
    search_pages(trials, SearchSettings(seed), tries=SEARCHED)
    rng = Random(f"{design} {seed}")
    for strength in STRENGTHS:
        trials.check(random_recipe(rng.choice(scenes_of(trials)), strength, rng))
    yield from trials.pages


def _source(design: str, seed: int) -> DrawnSource:
    catalogue = trade_catalogue()
    return DrawnSource(generate(design, design, seed, catalogue), (), catalogue).pages()[0]
