"""Fills in the patterns that the built-in text is written in.

[a|b|c]      one of these; they may nest, and one may be empty
<12-40>      a number. <1.5-9.5> keeps its decimals, <100-900/50> goes in steps,
             and <1000-9000,> has thousands separators
{town}       a slot, drawn once and then the same wherever it stands; {Town} is capitalised
{town2}      another town. Slots inside a numbered slot take its number
~many        a slot drawn afresh each time; no choice comes twice until all have had a turn
"""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache
from random import Random
from typing import TypeVar

Option = TypeVar("Option")

_INNERMOST_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_NUMBER = re.compile(r"<([\d.]+)-([\d.]+)(?:/([\d.]+))?(,?)>")
_SLOT = re.compile(r"\{([A-Za-z_]+)(\d?)\}")
_FRESH_SLOT = re.compile(r"~([A-Za-z][a-z_]*)")
_TRIES_FOR_A_NEW_VALUE = 20


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def some_in_order(options: Sequence[Option], count: int, rng: Random) -> list[Option]:
    """At most `count` of them."""
    chosen = rng.sample(range(len(options)), min(count, len(options)))
    return [options[index] for index in sorted(chosen)]


@cache
def choices_of(pattern: str) -> tuple[str, ...]:
    """The pattern, split at the bars that stand outside all brackets."""
    choices = [""]
    for piece in pattern.split("|"):
        choices[-1] += piece
        if choices[-1].count("[") > choices[-1].count("]"):
            choices[-1] += "|"
        else:
            choices.append("")
    return tuple(choices[:-1])


class Filler:
    """Remembers what each slot was given, so that names, places and dates agree."""

    def __init__(self, slots: Mapping[str, str], rng: Random) -> None:
        self._slots = slots
        self._rng = rng
        self._given: dict[str, dict[str, str]] = {}
        self._undrawn: dict[str, list[str]] = {}

    def fill(self, pattern: str, number: str = "") -> str:
        text = f"[{pattern}]"
        while "[" in text:
            text, found = _INNERMOST_CHOICE.subn(self._choose, text)
            if not found:
                raise ValueError(f"a bracket is not closed in {pattern!r}")
        text = _NUMBER.sub(self._number, text)
        text = _FRESH_SLOT.sub(self._fresh, text)
        return _SLOT.sub(lambda slot: self._slot(slot[1], slot[2] or number), text)

    def _choose(self, match: re.Match[str]) -> str:
        return self._rng.choice(match[1].split("|"))

    def _number(self, match: re.Match[str]) -> str:
        low, high = Decimal(match[1]), Decimal(match[2])
        step = Decimal(match[3] or 1).scaleb(0 if match[3] else -len(match[1].partition(".")[2]))
        return format(low + step * self._rng.randint(0, int((high - low) / step)), f"{match[4]}f")

    def _fresh(self, match: re.Match[str]) -> str:
        name = match[1].lower()
        if name not in self._slots:
            return match[0]  # an ordinary tilde, as in LaTeX
        undrawn = self._undrawn.setdefault(name, [])
        if not undrawn:
            undrawn.extend(choices_of(self._slots[name]))
        value = self.fill(undrawn.pop(self._rng.randrange(len(undrawn))))
        return value if match[1].islower() else capitalised(value)

    def _slot(self, name: str, number: str) -> str:
        given = self._given.setdefault(name.lower(), {})
        if number not in given:
            for _ in range(_TRIES_FOR_A_NEW_VALUE):
                value = self.fill(self._slots[name.lower()], number)
                if value not in given.values():
                    break
            given[number] = value
        return given[number] if name.islower() else capitalised(given[number])
