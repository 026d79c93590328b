"""What is drawn on a page besides text and rules. None of it has lettering."""

from tashif.documents.format import Art
from tashif.render.art import emblems, marks, phone, signature
from tashif.render.art.brush import Brush
from tashif.render.canvas import Canvas
from tashif.render.page import Box

__all__ = ["Brush", "draw_art"]

_PAINTERS = {
    "emblem": emblems.emblem,
    "signature": signature.signature,
    "qr": marks.qr_code,
    "barcode": marks.bar_code,
    "wallpaper": phone.wallpaper,
    "top_bar": phone.top_bar,
    "input_bar": phone.input_bar,
    "sent": phone.sent,
    "received": phone.received,
    "ticks": phone.ticks,
}


def draw_art(art: Art, canvas: Canvas, box: Box, brush: Brush) -> None:
    _PAINTERS[art](canvas, box, brush)
