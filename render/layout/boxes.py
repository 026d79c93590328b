"""What is drawn behind a block's content: its fill, its border and its art."""

from tashif.documents.format import Format, rgb
from tashif.render.art import Brush, draw_art
from tashif.render.canvas import Canvas
from tashif.render.layout.frame import Paint
from tashif.render.layout.setting import Setting
from tashif.render.page import Box


def backdrop(format: Format, setting: Setting) -> Paint | None:
    if not (format.fill or format.border or format.art):
        return None
    radius = setting.across(format.radius)
    fill = rgb(format.fill) if format.fill else None

    def paint(canvas: Canvas, box: Box) -> None:
        if format.art:
            # An emblem is its owner's, and so the same on every page.
            rng = setting.random(format.art, format.content)
            pen, ground = setting.style.typefaces.pen, fill or canvas.background
            brush = Brush(
                setting.stroke, ground, pen, radius, setting.direction, format.content, rng
            )
            draw_art(format.art, canvas, box, brush)
        elif radius and format.border:
            canvas.fill(box, setting.stroke, radius)
            inside = box.grown(-setting.weight, -setting.weight)
            canvas.fill(inside, fill or canvas.background, max(1, radius - setting.weight))
            return
        elif fill:
            canvas.fill(box, fill, radius)
        for side in format.border:
            draw_rule(canvas, _side(box, side, setting), setting, setting.across(format.dashes))

    return paint


def draw_rule(canvas: Canvas, box: Box, setting: Setting, dash: int = 0) -> None:
    if not dash:
        canvas.fill(box, setting.stroke)
        return
    step = dash + max(2 * setting.weight, dash // 2)
    if box.width > box.height:
        for x in range(box.left, box.right, step):
            canvas.fill(box._replace(left=x, right=min(x + dash, box.right)), setting.stroke)
    else:
        for y in range(box.top, box.bottom, step):
            canvas.fill(box._replace(top=y, bottom=min(y + dash, box.bottom)), setting.stroke)


def _side(box: Box, side: str, setting: Setting) -> Box:
    """The right and bottom sides lie just outside the box, so that neighbours share a side."""
    left, top, right, bottom = box
    weight = setting.weight
    if side in ("top", "bottom"):
        y = top if side == "top" else bottom
        return Box(left, y, right + weight, y + weight)
    x = left if (side == "start") == (setting.direction == "ltr") else right
    return Box(x, top, x + weight, bottom + weight)
