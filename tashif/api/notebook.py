"""How pages, sets and results show themselves in a notebook. All text in them is escaped."""

import base64
import io
from collections.abc import Sequence

from markupsafe import Markup
from PIL import Image

_PAGE_SIDE = 1000  # pixels
_THUMBNAIL_SIDE = 200
_MOST_CHARACTERS = 20_000

# The classes keep a notebook from setting the text between two `$` as a formula.
_BOX = Markup('<div class="tex2jax_ignore mathjax_ignore"><pre>{}</pre>{}</div>')
_ROW = Markup('<div style="display:flex;flex-wrap:wrap;gap:1em;align-items:flex-start">{}</div>')
_TEXT = Markup('<pre style="unicode-bidi:plaintext;white-space:pre-wrap;flex:1 1 20em">{}</pre>')
_PICTURE = Markup('<img src="data:image/jpeg;base64,{}" alt="{}" style="max-width:min(100%,40em)">')
_FIGURE = Markup('<figure style="margin:0">{}<figcaption><code>{}</code></figcaption></figure>')


def text_html(text: str) -> str:
    return _encodable(_BOX.format(text, ""))


def page_html(heading: str, image: Image.Image, truth: str) -> str:
    """The image, and beside it its truth."""
    shown = truth[:_MOST_CHARACTERS] + "…" * (len(truth) > _MOST_CHARACTERS)
    row = _ROW.format(_picture(image, _PAGE_SIDE, "The page") + _TEXT.format(shown))
    return _encodable(_BOX.format(heading, row))


def thumbnails_html(heading: str, images: Sequence[tuple[str, Image.Image]]) -> str:
    figures = (_FIGURE.format(_picture(each, _THUMBNAIL_SIDE, name), name) for name, each in images)
    return _encodable(_BOX.format(heading, _ROW.format(Markup().join(figures))))


def _picture(image: Image.Image, longest_side: int, name: str) -> Markup:
    image.thumbnail((longest_side, longest_side))
    file = io.BytesIO()
    image.save(file, "JPEG", quality=85)
    return _PICTURE.format(base64.b64encode(file.getvalue()).decode(), name)


def _encodable(html: str) -> str:
    return html.encode(errors="replace").decode()
