"""Values that a page has lost: left out of their cell, or covered.

A lost value is never drawn. A stand-in keeps its room, made only from how many digits and letters
it has, so the page has the same bytes whatever the value was.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.documents.model import Block, Field, Loss
from tashif.render.page import Box, Page, Pixels, PlacedField
from tashif.render.style import Colour

UNSCORED = "[[unscored]]"
_STAND_INS = (
    (r"[0-9]", "0"),
    (r"[٠-٩۰-۹]", "٨"),
    (r"[A-Za-z]", "H"),
    (r"[\u0621-\u064a]", "ه"),
    (r"[\u3400-\u9fff]", "田"),
)


class _Cover(NamedTuple):
    middle: Colour
    edge: Colour
    rim: float  # the width of its edge; this and the rest are in ems
    swell: float  # how far its outline wanders
    wave: float  # over what length
    fray: float  # how far it wanders from one fibre to the next


_COVERS: dict[Loss, _Cover] = {
    "fluid": _Cover((250, 249, 240), (176, 174, 164), 0.1, 0.3, 1.6, 0.03),
    "tear": _Cover((88, 78, 68), (240, 237, 228), 0.22, 0.75, 1.3, 0.22),
    "blot": _Cover((18, 24, 78), (96, 110, 184), 0.25, 0.9, 1.7, 0.05),
    "marker": _Cover((24, 24, 28), (52, 52, 58), 0.1, 0.1, 3.0, 0.02),
}
_CLEARANCE = 0.25  # in ems, between a cover and any word
_MARGIN, _FIBRE = 0.14, 0.18  # in ems: the least that a cover overlaps, and the length of a fray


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
        clear = max(4, round(_CLEARANCE * word.face.size))
        words[word.box.grown(clear, clear).clipped(*page.size).slices] = 255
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
    cover = _COVERS[loss]
    area = field.box.grown(2 * em, 2 * em).clipped(image.shape[1], image.shape[0])
    bare = np.ones((area.height, area.width), np.uint8)
    for run in field.runs:
        bare[Box(*run.box).moved(-area.left, -area.top).slices] = 0
    generator = np.random.default_rng(rng.getrandbits(32))

    def noise(length: float, interpolation: int) -> NDArray[np.float32]:
        cells = [round(side / (length * em)) + 2 for side in bare.shape]
        coarse = generator.random(cells, np.float32)
        smooth = cv2.resize(coarse, bare.shape[::-1], interpolation=interpolation)
        return np.asarray(np.clip(smooth, 0, 1), np.float32)

    waves = noise(cover.wave, cv2.INTER_LINEAR if loss == "tear" else cv2.INTER_CUBIC)
    reach = _MARGIN + cover.swell * waves**2 + cover.fray * noise(_FIBRE, cv2.INTER_LINEAR)
    depth = reach * em - cv2.distanceTransform(bare, cv2.DIST_L2, 5)
    room = cv2.distanceTransform(255 - words[area.slices], cv2.DIST_L2, 5)
    depth = np.minimum(depth, room)[..., None]
    middle, edge = (np.array(colour, np.float32) for colour in (cover.middle, cover.edge))
    inside = np.clip(depth / (cover.rim * em), 0, 1) ** (4 if loss == "tear" else 1)
    paint = edge + (middle + 14 * (waves[..., None] - 0.5) - edge) * inside
    share = np.clip(depth, 0, 1)
    image[area.slices] = np.clip(image[area.slices] * (1 - share) + paint * share, 0, 255)
