"""Checks a form's boxes against its scan, before anything is written on it."""

from collections.abc import Iterator
from itertools import combinations

from tashif.documents.model import Field
from tashif.render.assets import Asset, picture_size
from tashif.render.blank import load_blank, printed_field
from tashif.render.page import Box
from tashif.render.shaping import UndrawableError
from tashif.templates.toml_format import Form

_SMALLEST_BOX = 32  # on the page, in both directions
_TALLEST_PAGE = 6000
_TOLERANCE = 3  # boxes drawn by hand may overlap by this much


def printed_problems(form: Form, scan: Asset) -> Iterator[str]:
    """Declared text that the scan does not show. The form's geometry must be sound."""
    scale = form.width / picture_size(scan)[0]
    for number, line in enumerate(form.printed, 1):
        box = Box(*(round(edge * scale) for edge in line.box))
        try:
            printed_field(load_blank(scan, form.width), Field("", "preprinted", line.text), box)
        except UndrawableError as error:
            yield f"form.printed[{number}]: {error}"


def geometry_problems(form: Form, width: int, height: int) -> Iterator[str]:
    """Faults with which a form cannot be drawn at all, on a scan of this size."""
    scale = form.width / width
    if height * scale > _TALLEST_PAGE:
        yield f"form.image: the page would be over {_TALLEST_PAGE:,} pixels tall. Crop the scan."
    table = form.table
    written = {f"form.boxes.{name}": Box(*edges) for name, edges in form.boxes.items()}
    written |= {f"form.signatures[{n}]": Box(*edges) for n, edges in enumerate(form.signatures, 1)}
    columns = {
        f"form.table.columns.{name}": Box(left, table.top, right, table.bottom)
        for name, (left, right) in table.columns.items()
    }
    printed = {f"form.printed[{n}]": Box(*line.box) for n, line in enumerate(form.printed, 1)}
    pictures = {f"form.pictures[{n}]": Box(*edges) for n, edges in enumerate(form.pictures, 1)}
    for place, box in (written | columns | printed | pictures).items():
        if box.right > width or box.bottom > height:
            yield f"{place}: reaches outside the scan, which is {width} x {height} pixels."
        elif min(box.width, box.height) * scale < (
            4 if place in printed | pictures else _SMALLEST_BOX
        ):
            yield f"{place}: is too small for text. Enlarge it, or raise form.width."
    if (table.bottom - table.top) / table.rows * scale < _SMALLEST_BOX:
        yield "form.table: its rows are too low for text. Check `rows`, or raise form.width."
    for group in (written | columns, written | printed):
        for (place, box), (other_place, other) in combinations(group.items(), 2):
            across = min(box.right, other.right) - max(box.left, other.left)
            down = min(box.bottom, other.bottom) - max(box.top, other.top)
            if min(across, down) * scale > _TOLERANCE:
                yield f"{place}: overlaps {other_place}. Move one of them."
