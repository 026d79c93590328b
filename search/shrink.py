"""The fewest traps and the least damage that still make an engine misread one field of a page."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from tashif.errors import CheckFailedError, EngineError, InputError
from tashif.render.shaping import UndrawableError
from tashif.scoring.locate import FieldReading
from tashif.scoring.outcomes import lost_verdict
from tashif.scoring.page_reading import placed_lines, read_page, text_lines
from tashif.search.recipe import Recipe
from tashif.search.replayer import Print, Replayer
from tashif.search.sources import PageSource

FEWEST_CALLS = 4  # the clean page, the sample, one candidate, and the repeat at the end
NOTCHES = 20  # severities are tried in steps of 0.05
_PARTS = ("writing", "layout", "pixels", "traps")  # of a recipe, in the order of dropping


class NothingToShrinkError(CheckFailedError):
    """The damage is not what makes the engine fail."""


@dataclass(frozen=True, slots=True)
class Trial:
    """A page whose label is still true, and what the engine made of it."""

    recipe: Recipe
    damage: float
    image: bytes
    suffix: str
    truth: str
    reply: str
    fields: dict[str, FieldReading]


class Shrinker:
    """Reads the clean page and the sample at once. `improvements` then makes `best` smaller.

    `read` gives an engine's reply to an image, and is called at most `calls` times.
    """

    def __init__(
        self,
        source: PageSource,
        recipe: Recipe,
        read: Callable[[bytes], str],
        *,
        calls: int,
        field: str | None = None,
        case_blind: bool = False,
    ) -> None:
        if calls < FEWEST_CALLS:
            raise InputError(f"Shrinking takes at least {FEWEST_CALLS} calls, not {calls}.")
        recipe = replace(recipe, controls=())
        self._replayer = Replayer(source)
        self._read = read
        self._case_blind = case_blind
        self._tried = {Recipe(), recipe}
        self._own_reading: str | None = None
        self.budget = calls
        self.calls = self.refused = self.failed = 0
        self.ran_out = False

        print = self._replayer.print(recipe)
        damage = self._damage_if_true(print)
        if damage is None:
            raise CheckFailedError(
                "This version of Tashif does not accept the sample's label. Build the set again."
            )
        clean = self._replayer.print(Recipe())
        self.clean = self._trial(clean, 0.0)
        self.sample = self.best = self._trial(print, damage)
        self.broken = self._broken_fields()
        self.field = self._choose(field)

    def improvements(self) -> Iterator[Trial]:
        """Ends when no step can be dropped or lowered by a notch, or the calls run out."""
        first = True
        while not self.ran_out:
            before = self.best
            yield from self._drop_steps()
            for index in range(len(self.best.recipe.pixels)):
                yield from self._lower(index, from_the_middle=first)
            if self.best is before and not first:
                return
            first = False

    def repeats(self) -> bool:
        """Whether the engine fails again on the best page. One call is kept back for this."""
        try:
            return self._breaks(self._trial(self._replayer.print(self.best.recipe), 0.0))
        except EngineError:
            self.failed += 1
            return False

    def _drop_steps(self) -> Iterator[Trial]:
        """Whole runs of steps go first, since most steps of a sample play no part."""
        recipe = self.best.recipe
        runs = [[(part, n) for n in range(len(getattr(recipe, part)))] for part in _PARTS]
        kept = {step for run in runs for step in run}
        while runs:
            run = runs.pop(0)
            left = kept.difference(run)
            parts: dict[str, Any] = {
                part: tuple(s for n, s in enumerate(getattr(recipe, part)) if (part, n) in left)
                for part in _PARTS
            }
            if run and self._accepts(Recipe(scene=recipe.scene * bool(parts["pixels"]), **parts)):
                kept = left
                yield self.best
            elif len(run) > 1:
                runs += [run[: len(run) // 2], run[len(run) // 2 :]]

    def _lower(self, index: int, from_the_middle: bool) -> Iterator[Trial]:
        """Bisects. A step that was lowered before is most likely at its limit, so start there."""
        recipe = self.best.recipe
        step = recipe.pixels[index]
        harmless, breaking = -1, math.ceil(round(step.severity * NOTCHES, 6))
        notch = (harmless + breaking) // 2 if from_the_middle else breaking - 1
        while breaking - harmless > 1:
            milder = replace(step, severity=notch / NOTCHES)
            pixels = (*recipe.pixels[:index], milder, *recipe.pixels[index + 1 :])
            if self._accepts(replace(recipe, pixels=pixels)):
                breaking = notch
                yield self.best
            else:
                harmless = notch
            notch = (harmless + breaking) // 2

    def _accepts(self, recipe: Recipe) -> bool:
        if recipe in self._tried:
            return False
        if self.calls >= self.budget - 1:
            self.ran_out = True
            return False
        self._tried.add(recipe)
        try:
            print = self._replayer.print(recipe)
            damage = self._damage_if_true(print)
        except UndrawableError:
            damage = None
        if damage is None:
            self.refused += 1
            return False
        try:
            trial = self._trial(print, damage)
        except EngineError:  # a crash or a time-out is no misreading
            self.failed += 1
            return False
        if self._breaks(trial):
            self.best = trial
        return self.best is trial

    def _damage_if_true(self, print: Print) -> float | None:
        """Less damage is not always more legible: a step may have undone another's harm."""
        if print.recipe.writing and print.drawing.lost_fields:
            return None
        verdict = print.verdict()
        if not verdict.legible:
            return None
        return verdict.damage if print.recipe.pixels else 0.0

    def _trial(self, print: Print, damage: float) -> Trial:
        page = print.drawing.page
        image, suffix = print.file()
        self.calls += 1
        reply = self._read(image)
        if self._own_reading is None:
            self._own_reading = reply
        # A scan with no transcript is held to the engine's own reading of the original.
        if page.fields:
            lines = placed_lines(print.drawing.original.with_gaps())
        else:
            lines = text_lines(page.truth or self._own_reading)
        located = read_page(lines, reply, case_blind=self._case_blind)
        readings = {each.field.id: each for each in located.readings if not each.field.optional}
        readings |= {each.field.id: _lost(each) for each in located.readings if each.field.loss}
        return Trial(print.recipe, damage, image, suffix, page.truth, reply, readings)

    def _is_worse(self, trial: Trial, field: str) -> bool:
        now, before = trial.fields.get(field), self.clean.fields.get(field)
        return now is not None and before is not None and now.is_worse_than(before)

    def _breaks(self, trial: Trial) -> bool:
        return self._is_worse(trial, self.field)

    def _broken_fields(self) -> list[str]:
        """The most telling first: read exactly when clean, part of the answer, misread not lost."""

        def rank(field: str) -> tuple[bool, bool, bool, float]:
            now, before = self.sample.fields[field], self.clean.fields[field]
            return before.edits > 0, not now.field.path, not now.read, before.error - now.error

        return sorted((f for f in self.sample.fields if self._is_worse(self.sample, f)), key=rank)

    def _choose(self, asked: str | None) -> str:
        known = [field for field in self.sample.fields if field in self.clean.fields]
        paths = {field: self.sample.fields[field].field.path for field in known}
        if asked and asked not in known:  # a path, which may be printed more than once
            asked = next((f for f in (*self.broken, *known) if paths[f] == asked), asked)
        if asked is not None and asked not in known:
            names = (f"{field} ({path})" if path else field for field, path in paths.items())
            raise InputError(f"The page has no field {asked!r}. It has: {', '.join(names)}.")
        if self.broken and (asked is None or asked in self.broken):
            return asked or self.broken[0]
        others = f" The damage breaks: {', '.join(self.broken)}." if self.broken else ""
        wrong = [
            field for field in ([asked] if asked else known) if self.sample.fields[field].edits
        ]
        if not wrong:
            what = asked or "every field of the sample"
            raise NothingToShrinkError(
                f"The engine reads {what} correctly, so there is nothing to shrink.{others}"
            )
        raise NothingToShrinkError(
            f"The engine already fails on the clean page, and the damage makes it no worse: "
            f"{wrong[0]} {described(self.clean.fields[wrong[0]])} there.{others}"
        )


def _lost(reading: FieldReading) -> FieldReading:
    """Where a value is lost, all of one that is made up is wrong."""
    is_made_up = lost_verdict(reading.field, reading.read) == "wrong"
    return replace(reading, edits=reading.length * is_made_up)


def described(reading: FieldReading) -> str:
    if loss := reading.field.loss:
        given = f"is read as {_short(reading.read or '')!r}" if reading.edits else "is left so"
        return f"is {loss}, and {given}"
    outcome = "is not found" if reading.read is None else f"is read as {_short(reading.read)!r}"
    return f"{_short(reading.field.text)!r} {outcome if reading.edits else 'is read correctly'}"


def _short(text: str) -> str:
    return text if len(text) <= 120 else f"{text[:120]}…"
