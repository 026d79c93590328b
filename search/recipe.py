"""A variant is a recipe: replaying it on its document gives the same bytes."""

import hashlib
from dataclasses import dataclass

from tashif.degrade_img.step import Damage
from tashif.textops.edit import Edit


@dataclass(frozen=True, slots=True)
class Recipe:
    writing: tuple[Edit, ...] = ()  # drawn on the page; the truth follows them
    scene: str = ""  # the believable chain that the pixel steps come from
    pixels: tuple[Damage, ...] = ()
    transcript: tuple[Edit, ...] = ()  # applied to OCR output; never part of an image's label

    @property
    def steps(self) -> int:
        return len(self.writing) + len(self.pixels) + len(self.transcript)

    @property
    def digest(self) -> str:
        return hashlib.blake2b(repr(self).encode(), digest_size=8).hexdigest()
