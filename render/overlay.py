"""A page with its boxes drawn over it, for the eye of whoever is writing its template."""

from collections.abc import Iterable

import cv2

from tashif.documents.model import KEY_ROLES
from tashif.render.business.blank import load_blank, undeclared_text
from tashif.render.business.form import table_cells
from tashif.render.look import TemplateFile
from tashif.render.page import Box, Page, Pixels
from tashif.render.style import Colour
from tashif.render.template_text import parse_template

LEGEND = "green: the answer; blue: other text; orange: a form's boxes; red: undeclared text"

_GREEN, _BLUE, _ORANGE, _RED = (0, 165, 70), (40, 120, 255), (255, 150, 0), (235, 0, 0)


def with_boxes(page: Page, file: TemplateFile) -> Pixels:
    image = page.image.copy()

    def outline(boxes: Iterable[Box], colour: Colour, weight: int = 1) -> None:
        for box in boxes:
            cv2.rectangle(image, box[:2], (box.right - 1, box.bottom - 1), colour, weight)

    if form := parse_template(file.name, file.text).form:
        blank = load_blank(file)
        declared = (*form.boxes.values(), *form.pictures, *form.signatures)
        outline(map(blank.box, (*declared, *(line.box for line in form.printed))), _ORANGE)
        outline((box.grown(-3, -3) for row in table_cells(blank, "ltr") for _, box in row), _ORANGE)
        outline((box.grown(5, 7) for box in undeclared_text(blank)), _RED, 3)
    for field in page.fields:
        colour = _GREEN if field.role in KEY_ROLES else _BLUE
        outline((word.box.grown(2, 2) for word in field.words), colour)
    return image
