"""Faults in a user's input, gathered so that one run reports them all."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tashif.errors import InputError

_SHOWN = 40


@dataclass(slots=True)
class Problems:
    subject: str  # the file or folder
    found: list[str] = field(default_factory=list)

    def add(self, problem: str) -> None:
        self.found.append(problem)

    @contextmanager
    def gathered(self) -> Iterator[None]:
        """Notes an InputError of the block, and carries on after it."""
        try:
            yield
        except InputError as error:
            self.add(str(error))

    def raise_any(self) -> None:
        count = len(self.found)
        if not count:
            return
        lines = [f"{self.subject} has {count:,} problem{'s' * (count > 1)}:"]
        lines += (f"  {problem}" for problem in self.found[:_SHOWN])
        if count > _SHOWN:
            lines.append(f"  ... and {count - _SHOWN:,} more")
        raise InputError("\n".join(lines))
