"""An office stamp. Its words can be read, so they join the page's fields and its truth."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.sheet import as_pixels
from tashif.render.page import Box, Face, Page, Pixels, PlacedField, Run
from tashif.render.shaping import draw_word

WORDINGS = (
    ("RECEIVED", "مستلم"),
    ("PAID", "مدفوع"),
    ("APPROVED", "معتمد"),
    ("CHECKED", "مدقق"),
    ("ORIGINAL", "أصلي"),
)
INKS = ((40, 60, 170), (170, 35, 45), (85, 45, 150))
WIDTH, HEIGHT = 340, 190
CLEARANCE = 14


def stamp(page: Page, severity: float, rng: Generator) -> Page:
    """The page itself where it has no blank band between two blocks of its truth."""
    place = _place(page, rng)
    if place is None:
        return page
    box, fields_above, truth_above = place
    turn = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), float(rng.uniform(-7, 7)), 1)
    pressure = 1 - (0.1 + 0.3 * severity) * layers.clouds((WIDTH, HEIGHT), rng, 5)

    def pressed(mask: Pixels) -> Pixels:
        return as_pixels(cv2.warpAffine(mask, turn, (WIDTH, HEIGHT)) * pressure)

    frame = layers.blank((WIDTH, HEIGHT), 0)
    cv2.rectangle(frame, (14, 22), (WIDTH - 14, HEIGHT - 22), 255, 4)
    coverage = pressed(frame)
    fonts = {run.language: run.words[0].face.font for field in page.fields for run in field.runs}
    english, arabic = WORDINGS[rng.integers(len(WORDINGS))]
    lines = [(english, "eng", 82), (arabic, "ara", 138)]
    fields = []
    for text, language, baseline in lines if "ara" in fonts else [(english, "eng", 110)]:
        if language not in fonts:  # no word in a language that the page's readers are not told of
            return page
        word = draw_word(text, Face(fonts[language], 40))
        word = word.moved((WIDTH - word.box.width) // 2 - word.box.left, baseline)
        if word.box.width > WIDTH - 50:
            return page
        mask = layers.blank((WIDTH, HEIGHT), 0)
        mask[word.box.slices] = word.ink
        mask = pressed(mask)
        coverage = np.maximum(coverage, mask)
        x, y, across, down = cv2.boundingRect(mask)
        turned = Box(x, y, x + across, y + down)
        word = replace(word, box=turned, ink=mask[turned.slices]).moved(box.left, box.top)
        run = Run(language, word.box, (word,))
        fields.append(PlacedField(f"stamp-{language}", "stamp", text, "printed", word.box, (run,)))

    image = page.image.copy()
    colour = np.array(INKS[rng.integers(len(INKS))]) / 255
    image[box.slices] = image[box.slices] * (1 - coverage[..., None] / 255 * (1 - colour))
    words = "\n".join(field.text for field in fields)
    before, after = page.truth[:truth_above], page.truth[truth_above:]
    return replace(
        page,
        image=image,
        truth=f"{before}\n\n{words}{after}",
        fields=(*page.fields[:fields_above], *fields, *page.fields[fields_above:]),
    )


def _place(page: Page, rng: Generator) -> tuple[Box, int, int] | None:
    """A box in the lowest blank band, and how many fields and characters of truth precede it."""
    width, height = page.size
    across, down = rng.random(2).tolist()
    truth_end = len(page.truth.rstrip("\n"))
    floor = height
    for count in range(len(page.fields), 0, -1):
        ceiling = max(field.box.bottom for field in page.fields[:count])
        spare = floor - ceiling - HEIGHT - 2 * CLEARANCE
        if spare >= 0 and width >= WIDTH + 120:
            if count < len(page.fields):
                truth_end = len(page.truth[:truth_end].rstrip("\n"))
                if not page.truth.startswith("\n\n", truth_end):
                    return None
            left = 60 + int(across * (width - WIDTH - 120))
            top = ceiling + CLEARANCE + int(down * min(max(0, spare - 90), 200))
            box = Box(left, top, left + WIDTH, top + HEIGHT)
            return (box, count, truth_end) if page.image[box.slices].min() > 170 else None
        field = page.fields[count - 1]
        floor = min(floor, field.box.top)
        truth_end = page.truth.rfind(field.text, 0, truth_end)
        if truth_end < 0:
            return None
    return None
