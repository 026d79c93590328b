"""One document's samples made again from their recipes, and judged again from their pixels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from tashif.dataset.annotate import page_annotation
from tashif.dataset.schema import Annotation, Sample
from tashif.search.results import PageVariant
from tashif.search.sources import PageSource


@dataclass(frozen=True, slots=True)
class StoredSample:
    sample: Sample
    image: bytes
    truth: str
    annotation: Annotation


@dataclass(frozen=True, slots=True)
class Recheck:
    sample: str
    faults: tuple[str, ...]
    same_pixels: bool  # as its replay


def recheck_document(task: tuple[PageSource, list[StoredSample]]) -> list[Recheck]:
    from tashif.search.replay import recheck, replay
    from tashif.search.workbench import Workbench

    source, samples = task
    workbench = Workbench(source)
    rechecks = []
    for stored in samples:
        recipe = stored.annotation.recipe
        if recipe is None:
            rechecks.append(Recheck(stored.sample.id, ("its annotation has no recipe",), True))
            continue
        again = replay(source, recipe, workbench)
        faults = (*_differences(stored, again), *recheck(source, recipe, stored.image, workbench))
        rechecks.append(Recheck(stored.sample.id, faults, again.image == stored.image))
    return rechecks


def _differences(stored: StoredSample, again: PageVariant) -> Iterator[str]:
    kept, fresh = stored.annotation, page_annotation(again)
    # Evidence comes from reading the page, which a replay does not do.
    unstored: dict[str, Any] = {"evidence": None}
    if all(field.line is None for field in kept.fields):  # as in format version 1
        unstored |= {"path": None, "line": None}
    pairs = {
        "image": (stored.image, again.image),
        "truth": (stored.truth, again.truth),
        "answer": (kept.answer, fresh.answer),
        "fields": [[replace(f, **unstored) for f in side.fields] for side in (kept, fresh)],
        "words": (kept.words, fresh.words),
        "rung": (stored.sample.rung, again.rung),
        "family": (stored.sample.family, again.family),
    }
    if changed := [name for name, (old, new) in pairs.items() if old != new]:
        yield f"its recipe replays to another {', '.join(changed)}"
