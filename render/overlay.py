"""A page with its boxes drawn over it, for the eye of whoever is writing its template."""

from collections.abc import Iterable

import cv2

from tashif.documents.model import Block
from tashif.render.page import Box, Page, Pixels
from tashif.render.style import Colour

LEGEND = "green: the answer; blue: other text; orange: a form's boxes; red: undeclared text"

_GREEN, _BLUE, _ORANGE, _RED = (0, 165, 70), (40, 120, 255), (255, 150, 0), (235, 0, 0)


def with_boxes(page: Page, tree: Block, undeclared: Iterable[Box]) -> Pixels:
    image = page.image.copy()

    def outline(boxes: Iterable[Box], colour: Colour, weight: int = 1) -> None:
        for box in boxes:
            cv2.rectangle(image, box[:2], (box.right - 1, box.bottom - 1), colour, weight)

    outline((Box(*block.format.at) for block in tree.walk() if block.format.at), _ORANGE)
    outline((box.grown(5, 7) for box in undeclared), _RED, 3)
    for field in page.fields:
        colour = _GREEN if field.path else _BLUE
        outline((word.box.grown(2, 2) for word in field.words), colour)
    return image
