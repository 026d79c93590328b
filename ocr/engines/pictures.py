"""Handing a page to an engine in a form that it takes, looking as it does in a viewer."""

import io
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from tashif.documents import images
from tashif.errors import EngineError, InputError


def open_picture(image: bytes) -> Image.Image:
    """The image with only its header read."""
    try:
        return Image.open(io.BytesIO(image))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise EngineError("The page is not an image that can be opened.") from error


def decode(image: bytes) -> Image.Image:
    """The pixels as RGB."""
    with _failing_one_page():
        return images.decode_image(image).convert("RGB")


def in_format(image: bytes, accepted: Collection[str]) -> tuple[bytes, str]:
    """The file and its format's name: untouched when it is plain and accepted, otherwise PNG."""
    with _failing_one_page():
        plain = images.plain_file(image)
        name = (open_picture(plain).format or "").lower()
        if name in accepted:
            return plain, name
        return images.png_bytes(images.decode_image(plain)), "png"


def at_most(image: bytes, longest_side: int | None) -> bytes:
    """The file, scaled down if a side is longer than this."""
    if longest_side is None or max(open_picture(image).size) <= longest_side:
        return image
    page = decode(image)
    page.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    return images.png_bytes(page)


def stacked(pages: Sequence[bytes]) -> bytes:
    """One file with the pages one below the other. A single page is left as it is."""
    if len(pages) == 1:
        return pages[0]
    size = images.stacked_size([open_picture(page).size for page in pages])
    if not images.within_limits(size):
        raise EngineError(
            f"These {len(pages)} pages would make an image of {size[0]:,} x {size[1]:,} pixels, "
            "which is too large. Give the engine a page at a time."
        )
    with _failing_one_page():
        return images.png_bytes(images.stack([images.decode_image(page) for page in pages]))


@contextmanager
def scratch_file(content: bytes, suffix: str) -> Iterator[Path]:
    """A file whose name says nothing about the sample."""
    with tempfile.TemporaryDirectory(prefix="tashif-") as folder:
        path = Path(folder, f"page.{suffix}")
        path.write_bytes(content)
        yield path


@contextmanager
def _failing_one_page() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise EngineError(str(error)) from error
