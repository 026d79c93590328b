"""PDF pages as images. Needs the `pdf` extra."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tashif.documents.images import MAX_PAGES, Size
from tashif.errors import InputError, MissingDependencyError

_DRAWN_SCALE = 200 / 72
_MAX_SIDE = 3_508  # A4 at 300 dpi
_SCANNED_SHARE = 0.5


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def pdfium() -> Any:
    try:
        import pypdfium2
    except ImportError as error:
        raise MissingDependencyError("Reading PDF files needs: pip install pypdfium2") from error
    return pypdfium2


@contextmanager
def opened_pdf(path: Path) -> Iterator[Any]:
    library = pdfium()
    try:
        with library.PdfDocument(path) as document:
            yield document
    except library.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{path}: locked with a password; save a copy without.") from error
        raise InputError(f"{path}: not a PDF, or a damaged one; export it again.") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read.") from error


def check_pdf(path: Path) -> tuple[Size, ...]:
    """The size in pixels that each page is rendered at."""
    with opened_pdf(path) as document:
        if not 0 < len(document) <= MAX_PAGES:
            raise InputError(f"{path}: has {len(document):,} pages; give 1 to {MAX_PAGES:,}.")
        return tuple(pixel_size(page) for page in document)


def render_pages(path: Path, pages: Sequence[int], annotations: bool) -> list[Image.Image]:
    with opened_pdf(path) as document:
        if annotations:
            document.init_forms()
        return [render(document[page], annotations) for page in pages]


def render_labelled_pages(path: Path, pages: Sequence[int]) -> list[Image.Image]:
    """The pixels that the file's own text was confirmed against."""
    with opened_pdf(path) as document:
        document.init_forms()
        return [render(flat_upright_page(document, page), annotations=False) for page in pages]


def flat_upright_page(document: Any, index: int) -> Any:
    """The page with its form entries and stamps as plain content, turned so its text is level."""
    raw, page = pdfium().raw, document[index]
    if raw.FPDFPage_GetAnnotCount(page):
        shown = page.get_bbox()  # flattening forgets boxes that a page inherits
        page.set_mediabox(*shown)
        page.set_cropbox(*shown)
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        page = document[index]
    text = page.get_textpage()
    quarters = Counter(
        round(raw.FPDFText_GetCharAngle(text, at) / (math.pi / 2)) % 4
        for at in range(text.count_chars())
        if not raw.FPDFText_IsGenerated(text, at)
    )
    if quarters:
        page.set_rotation(-quarters.most_common(1)[0][0] * 90 % 360)
    return page


def render(page: Any, annotations: bool) -> Image.Image:
    bitmap = page.render(scale=scale_of(page), draw_annots=annotations, may_draw_forms=annotations)
    image: Image.Image = bitmap.to_pil().convert("RGB")
    pixels = np.asarray(image)
    return image.getchannel(0) if (pixels[..., :2] == pixels[..., 1:]).all() else image


def pixel_size(page: Any) -> Size:
    scale = scale_of(page)
    return math.ceil(page.get_width() * scale), math.ceil(page.get_height() * scale)


def picture_share(page: Any) -> float:
    """How much of the page embedded pictures cover."""
    return float(sum(area for area, _ in _pictures(page)) / math.prod(page.get_size()))


def scale_of(page: Any) -> float:
    """Pixels to the point: a scan's own resolution, whatever size its page claims to be."""
    pictures = _pictures(page)
    scale = _DRAWN_SCALE
    large = [(a, dots) for a, dots in pictures if a >= _SCANNED_SHARE * math.prod(page.get_size())]
    if large:
        native = max(math.sqrt(dots / area) for area, dots in large)
        scale = max(native * (1 - 1e-6), _DRAWN_SCALE)  # a hair under, as sizes are rounded up
    return float(min(scale, (_MAX_SIDE - 0.01) / max(page.get_size())))


def _pictures(page: Any) -> list[tuple[float, int]]:
    """The area in square points and the number of pixels of each embedded picture."""
    found = []
    for picture in page.get_objects(filter=[pdfium().raw.FPDF_PAGEOBJ_IMAGE]):
        area, part = 1.0, picture
        while part is not None:  # a picture may sit inside scaled forms
            matrix = part.get_matrix()
            area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
            part = part.container
        found.append((area, math.prod(picture.get_px_size())))
    return found
