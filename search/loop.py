"""The one loop behind both ladders, the paper's experiment and the random baselines."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from tashif.search.archive import Archive, Variant

Candidate = TypeVar("Candidate")


def evolve(
    archive: Archive[Variant],
    emit: Callable[[Archive[Variant]], Iterable[Candidate]],
    evaluate: Callable[[list[Candidate]], Iterable[Variant | None]],
) -> Iterator[int]:
    """Runs a generation for each step of the iterator, and yields its number, from 1.

    `emit` gives a generation's children, all before any joins the archive; giving none ends the
    search. `evaluate` is given them together, and answers None for one that may not compete.
    """
    generation = 0
    while children := list(emit(archive)):
        for variant in evaluate(children):
            if variant is not None:
                archive.add(variant)
        generation += 1
        yield generation
