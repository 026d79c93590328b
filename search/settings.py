"""What a user can set of the page search."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from tashif.ocr.engines import EngineSpec

Effort = Literal["quick", "standard", "thorough"]
Strategy = Literal["evolve", "random"]


class Budget(NamedTuple):
    pages_read: int
    dense_pages_read: int  # by the guided reading, each of which costs several times as much
    transcript_generations: int


BUDGETS: dict[Effort, Budget] = {
    "quick": Budget(20, 14, 8),
    "standard": Budget(64, 28, 16),
    "thorough": Budget(256, 128, 32),
}
TRIES_PER_READ = 4  # a document that can take little damage ends its search here


@dataclass(frozen=True, slots=True)
class SearchSettings:
    seed: int = 0
    effort: Effort = "standard"
    strategy: Strategy = "evolve"
    target: EngineSpec | None = None  # by default, the guided reading
    target_calls: int | None = None  # for each document, the one on the clean page included
    task: Literal["ocr", "extract"] = "ocr"  # what the target is asked for
    replies: Path | None = None  # where the target's are kept until the run ends
    families: tuple[str, ...] = ()  # of damage; empty for all
    traps: tuple[str, ...] = ()
    stack: int = 1  # traps on one page

    @property
    def pages_read(self) -> int:
        return self.target_calls - 1 if self.target_calls else BUDGETS[self.effort].pages_read
