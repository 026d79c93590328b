"""Pages whose damage the judge has measured: legible ones, refused ones, and ruined ones."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from unittest.mock import patch

from tashif.documents.business import generate_document
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.categories import generate
from tashif.render.business.design import builtin_templates
from tashif.render.look import Look
from tashif.search.mutation import random_recipe
from tashif.search.pages import scenes_of, search_pages
from tashif.search.settings import SearchSettings
from tashif.search.sources import DrawnSource
from tashif.search.trials import Trials
from tashif.search.workbench import UnusableDocumentError, Workbench
from tashif.validate.legibility import judge

# Templates and categories. No page of the second list is ever fitted on.
FITTED = (
    *("classic", "ledger", "line_printer", "modern", "carbon_book"),
    *("chat_android", "chat_classic"),
    *("invoices_receipts", "tables", "english_printed", "arabic_printed", "simplified_chinese"),
)
HELD_OUT = ("lined", "plain", "chat_rounded", "forms", "traditional_chinese")

SEARCHED = 12
# Strengths of the random pages beside the search's: it seldom makes the mildest, or goes far past
# the limit.
STRENGTHS = (0.06, 0.15, 0.85)


@dataclass(frozen=True, slots=True)
class JudgedPage:
    design: str
    scene: str
    file: bytes
    damage: float
    legible: bool


class _Keeping(Trials):
    """Keeps each page's file while its stages are still in the workbench's cache."""

    def __init__(self, workbench: Workbench, design: str) -> None:
        # With damage as the fitness the search presses against the judge, and needs no OCR.
        super().__init__(workbench, lambda print, verdict: verdict.damage)
        self.pages = [JudgedPage(design, "clean", self.clean.print.file()[0], 0.0, True)]

    def __call__(self, recipe):
        is_new = recipe not in self.attempts
        # The judge would stop early on a refused page, and give the damage of its frailest words.
        with patch.object(judge, "FEWEST_FINDINGS", sys.maxsize):
            outcome = super().__call__(recipe)
        attempt = self.attempts[recipe]
        if is_new and attempt.refusal != "undrawable":
            file = self.workbench.print(recipe).sheet.in_grey().encode()
            legible = attempt.refusal in (None, "too mild")
            page = JudgedPage(self.pages[0].design, recipe.scene, file, attempt.damage, legible)
            self.pages.append(page)
        return outcome


def judged_pages(design: str, seed: int) -> Iterator[JudgedPage]:
    """Of one document."""
    try:
        trials = _Keeping(Workbench(_source(design, seed)), design)
    except UnusableDocumentError:
        return
    search_pages(trials, SearchSettings(seed), tries=SEARCHED)
    rng = Random(f"{design} {seed}")
    for strength in STRENGTHS:
        trials(random_recipe(rng.choice(scenes_of(trials)), strength, rng))
    yield from trials.pages


def _source(design: str, seed: int) -> DrawnSource:
    catalogue = builtin_catalogue()
    template = {file.name: file for file in builtin_templates()}.get(f"{design}.toml")
    if template is None:
        return DrawnSource(generate(design, design, seed), Look(), catalogue)
    kind = "chat" if design.startswith("chat") else ("delivery_note", "purchase_order")[seed % 2]
    return DrawnSource(generate_document(design, seed, catalogue, kind), Look(template), catalogue)
