"""The one loop behind both ladders, the paper's experiment and the random baselines."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from tashif.search.archive import Archive, Variant

Candidate = TypeVar("Candidate")


def evolve(
    archive: Archive[Variant],
    breed: Callable[[Archive[Variant]], Iterable[Candidate]],
    evaluate: Callable[[Candidate], Variant | None],
) -> Iterator[int]:
    """Runs a generation for each step of the iterator, and yields its number, from 1.

    `breed` gives a generation's children, all before any joins the archive; giving none ends the
    search. `evaluate` answers None for a child that may not compete.
    """
    generation = 0
    while children := list(breed(archive)):
        for child in children:
            variant = evaluate(child)
            if variant is not None:
                archive.add(variant)
        generation += 1
        yield generation
