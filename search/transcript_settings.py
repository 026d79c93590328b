"""The parameters of the transcript search. The defaults are the paper's."""

from dataclasses import dataclass, field

from tashif.errors import InputError
from tashif.textops.operators import OPERATORS, operator_named
from tashif.validate.bounds import Bounds

RUNGS = 4


@dataclass(frozen=True, slots=True)
class TranscriptSettings:
    generations: int = 16
    children: int = 24  # in each generation
    archive_share: float = 0.5  # of parents drawn from the archive; the rest win a tournament
    hardest: int = 8  # the variants that tournaments are held among
    tournament: int = 3
    crossover: float = 0.2
    mutations: tuple[float, ...] = (0.5, 0.3, 0.2)  # the chances of 1, 2, 3, ... operators
    budget: int = 12  # operator applications that a variant may carry
    operators: tuple[str, ...] = field(default_factory=lambda: tuple(OPERATORS))
    bounds: Bounds = field(default_factory=Bounds)

    def __post_init__(self) -> None:
        for name in ("generations", "children", "hardest", "tournament"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be at least 1, not {getattr(self, name)}.")
        for name in ("archive_share", "crossover"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"{name} must be from 0 to 1, not {getattr(self, name)}.")
        if self.budget < RUNGS:
            raise InputError(f"budget must be at least {RUNGS}, one a rung, not {self.budget}.")
        if not any(self.mutations) or not all(0 <= chance <= 1 for chance in self.mutations):
            raise InputError("mutations must be chances from 0 to 1, such as 0.5,0.3,0.2.")
        if len(self.mutations) > self.budget:
            raise InputError(f"mutations lists more operators than the budget of {self.budget}.")
        if not self.operators:
            raise InputError(f"operators is empty. Name some of {', '.join(OPERATORS)}.")
        for name in self.operators:
            operator_named(name)

    def rung(self, applications: int) -> int:
        """The budget in four equal bands: 1-3, 4-6, 7-9 and 10-12 of twelve."""
        return -(-RUNGS * applications // self.budget)
