"""What people add to a sheet: stamps, signatures and punched holes."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.sheet import Sheet, as_pixels
from tashif.render.page import Box, Face, Page, Pixels, PlacedField, Run
from tashif.render.shaping import draw_word

STAMPS = (
    ("RECEIVED", "مستلم"),
    ("PAID", "مدفوع"),
    ("APPROVED", "معتمد"),
    ("CHECKED", "مدقق"),
    ("ORIGINAL", "أصلي"),
)
STAMP_INKS = ((40, 60, 170), (170, 35, 45), (85, 45, 150))
_STAMP_SIZE = (340, 190)


def _place(luma: Pixels, size: tuple[int, int], rng: Generator, tries: int) -> Box:
    """The emptiest of a few places: people mostly keep clear of the text."""
    height, width = luma.shape
    boxes = []
    for across, down in rng.random((tries, 2)):
        left, top = int(across * max(0, width - size[0])), int(down * max(0, height - size[1]))
        boxes.append(Box(left, top, left + size[0], top + size[1]).clipped(width, height))
    return min(boxes, key=lambda box: int((luma[box.slices] < 140).sum()))


def stamp(page: Page, severity: float, rng: Generator) -> Page:
    """Stamps below all the text, so that its words come last in the truth. No room, no stamp."""
    if not page.fields:
        return page
    (width, height), (page_width, page_height) = _STAMP_SIZE, page.size
    first_free = max(field.box.bottom for field in page.fields) + 16
    spare = page_height - first_free - height - 20
    if spare < 0 or page_width < width + 120:
        return page
    left = int(rng.integers(60, page_width - width - 59))
    top = first_free + int(rng.random() * min(spare, 260))
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), float(rng.uniform(-7, 7)), 1)
    pressure = 1 - (0.1 + 0.3 * severity) * layers.clouds(_STAMP_SIZE, rng, 5)

    def pressed(mask: Pixels) -> Pixels:
        return as_pixels(cv2.warpAffine(mask, turn, _STAMP_SIZE) * pressure)

    frame = layers.blank(_STAMP_SIZE, 0)
    cv2.rectangle(frame, (14, 22), (width - 14, height - 22), 255, 4)
    coverage = pressed(frame)
    english, arabic = STAMPS[rng.integers(len(STAMPS))]
    texts = [(english, "eng", 82), (arabic, "ara", 138)]
    if not any(run.language == "ara" for field in page.fields for run in field.runs):
        texts = [(english, "eng", 110)]
    fields = []
    for text, language, baseline in texts:
        runs = [run for field in page.fields for run in field.runs]
        like = next((run for run in runs if run.language == language), runs[0])
        word = draw_word(text, Face(like.words[0].face.font, 40))
        if word.box.width > width - 50:
            return page
        mask = layers.blank(_STAMP_SIZE, 0)
        x, y = (width - word.box.width) // 2, baseline + word.box.top
        mask[y : y + word.box.height, x : x + word.box.width] = word.ink
        mask = pressed(mask)
        coverage = np.maximum(coverage, mask)
        x, y, across, down = cv2.boundingRect(mask)
        box = Box(left + x, top + y, left + x + across, top + y + down)
        ink = mask[y : y + down, x : x + across]
        run = Run(language, box, (replace(word, box=box, ink=ink, baseline=top + baseline),))
        fields.append(PlacedField(f"stamp-{language}", "stamp", text, "printed", box, (run,)))

    image = page.image.copy()
    under = image[top : top + height, left : left + width]
    colour = np.array(STAMP_INKS[rng.integers(len(STAMP_INKS))]) / 255
    under[:] = under * (1 - coverage[..., None] / 255 * (1 - colour))
    end = "\n" if page.truth.endswith("\n") else ""
    truth = page.truth.rstrip("\n") + "\n\n" + "\n".join(field.text for field in fields) + end
    return replace(page, image=image, truth=truth, fields=(*page.fields, *fields))


def signature(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Loops of a pen that spell nothing."""
    width = round((170 + 170 * severity) * sheet.zoom)
    box = _place(sheet.luma, (width, width // 2), rng, 12)
    time = np.linspace(0, 1, 400)
    speed, phase = rng.uniform(3, 9, 3), rng.uniform(0, 2 * math.pi, 3)
    waves = np.sin(2 * math.pi * speed[:, None] * time + phase[:, None])
    x = 0.14 + 0.72 * time + 0.1 * np.cos(2 * math.pi * speed[0] * time + phase[0])
    y = 0.55 - 0.12 * time + (0.26 * waves[0] + 0.12 * waves[1]) * (1 - 0.7 * time)
    path = np.stack([box.left + x * box.width, box.top + y * box.height], axis=-1)
    ink = layers.blank(sheet.size, 0)
    thickness = max(1, round(2 * sheet.zoom))
    cv2.polylines(ink, [(path * 16).astype(np.int32)], False, 170, thickness, cv2.LINE_AA, 4)
    return layers.tinted(layers.shaded(sheet, ~ink), 85, -20, ink)


def punch_holes(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    width, height = sheet.size
    radius = max(2, round(width * 0.013))
    x = round(width * 0.024) if rng.random() < 0.7 else round(width * 0.976)
    middle = height * float(rng.uniform(0.46, 0.54))
    luma = sheet.luma.copy()
    for offset in (-0.5, 0.5) if severity < 0.6 else (-1.5, -0.5, 0.5, 1.5):
        centre = (x, round(middle + offset * min(width * 0.38, height * 0.27)))
        cv2.circle(luma, centre, radius, round(110 - 80 * severity), -1, cv2.LINE_AA)
    return sheet.with_luma(luma)


EFFECTS = (
    Effect("stamp", Stage.INK, "An office stamp, whose words join the truth", write=stamp),
    Effect("signature", Stage.PAPER, "A scrawl in blue pen", signature),
    Effect("punch_holes", Stage.PAPER, "Holes from a ring binder", punch_holes),
)
