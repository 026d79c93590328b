"""A page as a trap sees it: the fields that are free to be changed."""

import base64
import binascii
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import TypeVar

from tashif.documents.format import Paper
from tashif.documents.model import Block, Field, Line
from tashif.documents.scripts import DIGITS, TO_WESTERN, write_digits
from tashif.render.page import Face
from tashif.traps.step import Change, TrapStep

Option = TypeVar("Option")
_NOT_TRAPPED = ("stamp", "preprinted", "formula", "carried", "time", "label", "heading")


@dataclass(frozen=True)
class Site:
    page: Block | None = None  # None for a scan, whose text cannot be changed
    paper: Paper = Paper()
    languages: tuple[str, ...] = ()
    faces: tuple[tuple[str, Face], ...] = ()  # by field id, as the untrapped page draws it
    taken: frozenset[str] = frozenset()
    lost: frozenset[str] = frozenset()  # those of `taken` that are hidden or left out
    fixed: tuple[Line, ...] = ()  # of a PDF's page, whose words can be covered but not changed

    def without(self, steps: Sequence[TrapStep]) -> "Site":
        """A field is under one trap only. One on the whole page takes none for itself."""
        taken = {change.target for step in steps if not step.layout for change in step.changes}
        lost = {change.target for step in steps for change in step.changes if change.loss}
        return replace(self, taken=frozenset(taken), lost=frozenset(lost))

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return self.page.lines() if self.page else self.fixed

    @cached_property
    def free(self) -> list[Field]:
        """Those that can change alone: no other field, and no QR or bar code, holds their value."""
        fields = [field for line in self.lines for field in line.fields if field.text]
        return [
            field
            for field in fields
            if field.id not in self.taken and not field.struck and field.role not in _NOT_TRAPPED
            if not field.path or (self.paths[field.path] == 1 and field.value not in self._encoded)
            if field.kind != "code" or self.is_printed_once(field)
        ]

    @cached_property
    def paths(self) -> Counter[str]:
        """How often each value is printed."""
        return Counter(field.path for line in self.lines for field in line.fields if field.text)

    def is_printed_once(self, field: Field) -> bool:
        """Whether its text is in no other field, however spaced, and in no QR or bar code."""
        own = _squeezed(field.text)
        return self._texts.count(own) == 1 and own not in _squeezed(self._encoded)

    @cached_property
    def free_ids(self) -> frozenset[str]:
        return frozenset(field.id for field in self.free)

    @cached_property
    def losable(self) -> list[Field]:
        """Not beside another trap's gap: a transcript would not show which of the two it filled."""
        lines = ({field.id for field in line.fields} for line in self.lines)
        beside = {id for ids in lines if ids & self.lost for id in ids}
        return [field for field in self.free if field.id not in beside]

    @cached_property
    def rows(self) -> list[Line]:
        """Those of the longest run of lines that list one thing each."""
        runs: list[list[Line]] = [[]]
        for line in self.lines:
            if line.role in ("row", "continued", "entry") and line.fields:
                runs[-1].append(line)
            elif runs[-1] and line.role != "message":
                runs.append([])
        return max(runs, key=len)

    @cached_property
    def has_answer(self) -> bool:
        return any(field.path for line in self.lines for field in line.fields)

    @cached_property
    def _texts(self) -> str:
        return "\n".join(_squeezed(field.text) for line in self.lines for field in line.fields)

    @cached_property
    def _encoded(self) -> str:
        contents = [block.format.content for block in self.page.walk()] if self.page else []
        return " ".join(f"{content} {_decoded(content)}" for content in contents if content)


def some_of(options: Sequence[Option], share: float, rng: Random, least: int = 1) -> list[Option]:
    count = min(len(options), max(least, round(share * len(options))))
    return [options[place] for place in sorted(rng.sample(range(len(options)), count))]


def answers_first(fields: Iterable[Field]) -> list[Field]:
    """Those that are values of the answer, if there are any: both tasks score these."""
    found = list(fields)
    return [field for field in found if field.path] or found


def western(text: str) -> str:
    return text.translate(TO_WESTERN)


def in_script_of(sample: str, text: str) -> str:
    return text if set(sample).isdisjoint(DIGITS["arabic"]) else write_digits(text, "arabic")


def with_code(field: Field, code: str, bait: str = "") -> Change:
    """`code` is in Western digits. The answer spaces it only if it spaced the one before."""
    value = code if " " in field.value else code.replace(" ", "")
    return Change(field.id, in_script_of(field.text, code), value, bait)


def kept(field: Field) -> Change:
    """Keeps other traps off a field that is a bait."""
    return Change(field.id, counts=False)


def _squeezed(text: str) -> str:
    return "".join(western(text).split())


def _decoded(content: str) -> str:
    try:
        return base64.b64decode(content, validate=True).decode(errors="ignore")
    except (binascii.Error, ValueError):
        return ""
