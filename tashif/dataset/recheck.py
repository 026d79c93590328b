"""One document's samples made again from their recipes, and judged again from their pixels."""

from dataclasses import dataclass, replace
from typing import Any

from tashif.dataset.annotate import page_annotation
from tashif.dataset.schema import Annotation, Sample
from tashif.search.results import PageVariant
from tashif.search.sources import PageSource

_MOVABLE = frozenset({"image", "polygons", "words", "rung"})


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
    doubts: tuple[str, ...] = ()  # faults too, unless the set was made under other versions


def recheck_document(task: tuple[PageSource, list[StoredSample]]) -> list[Recheck]:
    from tashif.search.replay import recheck, replay
    from tashif.search.replayer import Replayer

    source, samples = task
    replayer = Replayer(source)
    rechecks = []
    for stored in samples:
        recipe = stored.annotation.recipe
        if recipe is None:
            rechecks.append(Recheck(stored.sample.id, ("its annotation has no recipe",)))
            continue
        again = replay(source, recipe, replayer)
        judged = recheck(source, recipe, stored.image, replayer)
        rechecks.append(_sorted_out(stored, again, judged))
    return rechecks


def _sorted_out(stored: StoredSample, again: PageVariant, judged: tuple[str, ...]) -> Recheck:
    """Other versions may move pixels and outlines. They never change what a page says."""
    changed = _changed_parts(stored, again)
    movable = [part for part in changed if part in _MOVABLE and "image" in changed]
    faults, doubts = _worded([part for part in changed if part not in movable]), _worded(movable)
    # The judge looks for each word where this machine draws it, which may not be where it was.
    if "image" not in changed or (again.words and "words" not in changed):
        return Recheck(stored.sample.id, faults + judged, doubts)
    return Recheck(stored.sample.id, faults, doubts + judged)


def _worded(parts: list[str]) -> tuple[str, ...]:
    return (f"its recipe replays to another {', '.join(parts)}",) if parts else ()


def _changed_parts(stored: StoredSample, again: PageVariant) -> list[str]:
    kept, fresh = stored.annotation, page_annotation(again)
    # Evidence comes from reading the page, which a replay does not do.
    unstored: dict[str, Any] = {"evidence": None}
    if all(field.line is None for field in kept.fields):  # as in format version 1
        unstored |= {"path": None, "line": None}
    sides = kept, fresh
    pairs = {
        "image": (stored.image, again.image),
        "truth": (stored.truth, again.truth),
        "answer": (kept.answer, fresh.answer),
        "fields": [[replace(f, polygon=(), **unstored) for f in side.fields] for side in sides],
        "polygons": [[field.polygon for field in side.fields] for side in sides],
        "words": (kept.words, fresh.words),
        "rung": (stored.sample.rung, again.rung),
        "family": (stored.sample.family, again.family),
    }
    return [name for name, (old, new) in pairs.items() if old != new]
