"""Faults in a user's input, gathered so that one run reports them all."""

import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tashif.errors import InputError
from tashif.messages import counted, listing

if TYPE_CHECKING:
    from pydantic import ValidationError

_MOST_LEFT_OUT = 12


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

    def raise_any(self, cure: str = "") -> None:
        if self.found:
            heading = f"{self.subject} has {counted(len(self.found), 'problem')}:"
            raise InputError(f"{listing(heading, self.found)}\n{cure}".rstrip())


def leave_out_hint(names: Iterable[str]) -> str:
    """The options that skip these faulty documents. Many have a common cause, to be mended."""
    options = [f"--leave-out {shlex.quote(name)}" for name in dict.fromkeys(names)]
    if not 0 < len(options) <= _MOST_LEFT_OUT:
        return ""
    return f"To build the other documents, add {' '.join(options)}"


def json_faults(error: "ValidationError") -> list[str]:
    """Each fault after the key that it is at: `samples.3.rung: Input should be ...`."""
    faults = []
    for fault in error.errors(include_url=False, include_input=False):
        place = ".".join(map(str, fault["loc"]))
        faults.append(f"{place}: {fault['msg']}" if place else fault["msg"])
    return faults
