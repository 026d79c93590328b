"""Values that a page has lost: left out of their cell, or covered.

A lost value is never drawn. A stand-in keeps its room, made only from how many digits and letters
it has, so the page has the same bytes whatever the value was.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from tashif.documents.model import Block, Field, Loss
from tashif.render.page import Box, Page, Pixels, PlacedField
from tashif.render.style import Colour

UNSCORED = "[[unscored]]"
_STAND_INS = ((r"[0-9]", "0"), (r"[٠-٩]", "٨"), (r"[A-Za-z]", "H"), (r"[\u0621-\u064a]", "ه"))
# What each cover shows in its middle and along its edge.
_COLOURS: dict[Loss, tuple[Colour, Colour]] = {
    "fluid": ((250, 249, 240), (188, 186, 176)),
    "tear": ((96, 84, 72), (226, 222, 212)),
    "blot": ((22, 30, 92), (70, 84, 160)),
    "marker": ((24, 24, 28), (44, 44, 50)),
}
_ROUGHNESS: dict[Loss, float] = {"fluid": 0.22, "tear": 0.45, "blot": 0.4, "marker": 0.08}


def loss_of(field: Field) -> Loss | None:
    return field.mark.loss if field.mark else None


def with_stand_ins(page: Block) -> Block:
    def stand_in(field: Field) -> list[Field]:
        text = field.text
        for pattern, neutral in _STAND_INS if loss_of(field) else ():
            text = re.sub(pattern, neutral, text)
        return [field.with_text(text)]

    return page.with_fields(stand_in)


def as_in_truth(page: Block) -> Block:
    def shown(field: Field) -> list[Field]:
        loss = loss_of(field)
        return [field.with_text("" if loss == "empty" else UNSCORED) if loss else field]

    return page.with_fields(shown)


def with_covers(page: Page, fields: Sequence[Field], rng: Random) -> Page:
    """`page` has the stand-ins' places but not their ink. They move from its fields to its gaps."""
    lost = {field.id: field for field in fields if loss_of(field)}
    if not lost:
        return page
    kept = tuple(field for field in page.fields if field.id not in lost)
    words = np.zeros(page.image.shape[:2], np.uint8)
    for word in (word for field in kept for word in field.words):
        words[word.box.grown(4, 3).clipped(*page.size).slices] = 255
    image, gaps = page.image.copy(), []
    for placed in (field for field in page.fields if field.id in lost):
        field, loss = lost[placed.id], loss_of(lost[placed.id])
        if loss and loss != "empty":
            _cover(image, words, placed, loss, rng)
            gaps.append(replace(placed, text=field.text, status="hidden", runs=()))
        else:
            gaps.append(replace(placed, text="", runs=()))
    return replace(page, image=image, fields=kept, gaps=tuple(gaps))


def _cover(image: Pixels, words: Pixels, field: PlacedField, loss: Loss, rng: Random) -> None:
    """An uneven patch, which stops short of the words around it."""
    em = field.words[0].face.size
    area = field.box.grown(em, em).clipped(image.shape[1], image.shape[0])
    bare = np.ones((area.height, area.width), np.uint8)
    for run in field.runs:
        bare[Box(*run.box).moved(-area.left, -area.top).slices] = 0
    cells = area.height // 9 + 2, area.width // 9 + 2
    coarse = np.random.default_rng(rng.getrandbits(32)).random(cells, np.float32)
    noise = cv2.resize(coarse, (area.width, area.height), interpolation=cv2.INTER_CUBIC)
    depth = (0.12 + _ROUGHNESS[loss] * noise) * em - cv2.distanceTransform(bare, cv2.DIST_L2, 3)
    room = cv2.distanceTransform(255 - words[area.slices], cv2.DIST_L2, 3)
    depth = np.minimum(depth, room)[..., None]
    middle, edge = (np.array(colour, np.float32) for colour in _COLOURS[loss])
    inside = np.clip(depth / 2.5, 0, 1)
    paint = edge + (middle + 10 * (noise[..., None] - 0.5) - edge) * inside
    share = np.clip(depth, 0, 1)
    image[area.slices] = np.clip(image[area.slices] * (1 - share) + paint * share, 0, 255)
