"""Handing an encoded image to an engine in a form that it takes, with no pixel changed."""

import io
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from tashif.errors import EngineError

_UNREADABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


def open_picture(image: bytes) -> Image.Image:
    """Reads the header only."""
    try:
        return Image.open(io.BytesIO(image))
    except _UNREADABLE as error:
        raise EngineError("The page is not an image that can be opened.") from error


def decode(image: bytes) -> Image.Image:
    """The pixels as RGB, with anything transparent on white."""
    picture = open_picture(image)
    try:
        if picture.mode.startswith("I;16"):
            picture = picture.point(lambda level: level / 257).convert("L")
        if not picture.has_transparency_data:
            return picture.convert("RGB")
        paper = Image.new("RGBA", picture.size, "white")
        return Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    except _UNREADABLE as error:
        raise EngineError(f"The image cannot be decoded: {error}") from error


def in_format(image: bytes, accepted: Collection[str]) -> tuple[bytes, str]:
    """The bytes and their format's name: untouched when it is accepted, otherwise PNG."""
    name = (open_picture(image).format or "").lower()
    if name in accepted:
        return image, name
    buffer = io.BytesIO()
    decode(image).save(buffer, "png", compress_level=1)
    return buffer.getvalue(), "png"


@contextmanager
def scratch_file(content: bytes, suffix: str) -> Iterator[Path]:
    """A file whose name says nothing about the sample."""
    with tempfile.TemporaryDirectory(prefix="tashif-") as folder:
        path = Path(folder, f"page.{suffix}")
        path.write_bytes(content)
        yield path
