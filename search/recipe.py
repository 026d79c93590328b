"""A variant is a recipe: replaying it on its document gives the same bytes."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tashif.degrade_img.step import Damage
from tashif.render.layout_steps import LayoutStep
from tashif.textops.edit import Edit
from tashif.traps.step import TrapStep


@dataclass(frozen=True, slots=True)
class Recipe:
    writing: tuple[Edit, ...] = ()  # drawn on the page; the truth follows them
    scene: str = ""  # the believable chain that the pixel steps come from
    pixels: tuple[Damage, ...] = ()
    transcript: tuple[Edit, ...] = ()  # applied to OCR output; never part of an image's label
    layout: tuple[LayoutStep, ...] = ()  # how the page is set, and which way up it lies
    traps: tuple[TrapStep, ...] = ()
    controls: tuple[TrapStep, ...] = ()  # of a twin: the traps that it is without

    @property
    def setting(self) -> tuple[LayoutStep, ...]:
        """Its own layout steps, then those of its traps."""
        return (*self.layout, *(step for trap in self.traps for step in trap.layout))

    @property
    def twin(self) -> "Recipe":
        """The same layout and damage without the traps."""
        return replace(self, traps=(), controls=self.traps)

    @property
    def steps(self) -> int:
        return sum(map(len, (self.writing, self.traps, self.layout, self.pixels, self.transcript)))

    @property
    def digest(self) -> str:
        """Breaks ties in a search, so the text that is hashed is a format: it must not change."""
        pixels = _listed(
            f"Damage(effect={step.effect!r}, severity={step.severity!r}, seed={step.seed!r})"
            for step in self.pixels
        )
        text = (
            f"Recipe(writing={_edits(self.writing)}, scene={self.scene!r}, pixels={pixels}, "
            f"transcript={_edits(self.transcript)})"
        )
        text += "".join(f" {step.name}={step.value!r}" for step in self.setting)
        text += "".join(f" {t.name}={[(c.target, c.text) for c in t.changes]}" for t in self.traps)
        return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def _edits(edits: Iterable[Edit]) -> str:
    return _listed(
        f"Edit(operator={edit.operator!r}, target={edit.target!r}, params={edit.params!r})"
        for edit in edits
    )


def _listed(parts: Iterable[str]) -> str:
    texts = list(parts)
    return f"({', '.join(texts)}{',' * (len(texts) == 1)})"
