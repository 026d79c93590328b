"""A MAP-Elites archive: the hardest variant in each cell, and the few hardest of all."""

from dataclasses import dataclass
from enum import Enum
from typing import Generic, NamedTuple, Protocol, TypeVar


class Cell(NamedTuple):
    family: str
    rung: int


class Scored(Protocol):
    @property
    def cell(self) -> Cell: ...

    @property
    def fitness(self) -> float: ...

    @property
    def steps(self) -> int: ...

    @property
    def digest(self) -> str:
        """The hash of the variant's recipe."""


Variant = TypeVar("Variant", bound=Scored)


class Admission(Enum):
    NEW = "new"
    IMPROVED = "improved"
    REJECTED = "rejected"


def is_harder(first: Scored, second: Scored) -> bool:
    """Ties go to fewer steps, then to the hash, so the order of arrival never matters."""
    if first.fitness != second.fitness:
        return first.fitness > second.fitness
    if first.steps != second.steps:
        return first.steps < second.steps
    return first.digest < second.digest


@dataclass
class Archive(Generic[Variant]):
    keep_hardest: int = 8

    def __post_init__(self) -> None:
        self.cells: dict[Cell, Variant] = {}
        self.hardest: list[Variant] = []  # the hardest first

    def add(self, variant: Variant) -> Admission:
        place = len(self.hardest)
        while place and is_harder(variant, self.hardest[place - 1]):
            place -= 1
        self.hardest.insert(place, variant)
        del self.hardest[self.keep_hardest :]

        holder = self.cells.get(variant.cell)
        if holder is not None and not is_harder(variant, holder):
            return Admission.REJECTED
        self.cells[variant.cell] = variant
        return Admission.NEW if holder is None else Admission.IMPROVED

    def elites(self) -> list[Variant]:
        return [self.cells[cell] for cell in sorted(self.cells)]
