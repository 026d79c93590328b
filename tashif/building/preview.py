"""Draws one sample page of a template, with its boxes."""

from pathlib import Path

from PIL import Image, PngImagePlugin

from tashif.building.look_files import check_all_text_is_declared, read_template
from tashif.documents.business import generate_document
from tashif.documents.catalogue import builtin_catalogue
from tashif.errors import InputError
from tashif.render.draw import paginate, render, template_wishes
from tashif.render.look import Look
from tashif.render.overlay import with_boxes
from tashif.render.template_text import parse_template

_MAKER = "tashif preview"


def preview(template: Path, out: Path, seed: int = 0) -> str:
    """Writes the page as a PNG file and returns its truth.

    Text on a form that the template does not declare is marked on the page, then reported.
    """
    _check_replaceable(out)
    file = read_template(template)
    is_chat = parse_template(file.name, file.text).chat is not None
    kind = "chat" if is_chat else ("delivery_note", "purchase_order")[seed % 2]
    look = Look(file)
    document = generate_document(
        "preview", seed, builtin_catalogue(), kind, template_wishes(look, kind)
    )
    page = render(paginate(document, look)[-1], look)
    mark = PngImagePlugin.PngInfo()
    mark.add_text("Software", _MAKER)
    try:
        Image.fromarray(with_boxes(page, file)).save(out, "PNG", pnginfo=mark, compress_level=1)
    except OSError as error:
        raise InputError(f"{out}: cannot be written ({error.strerror}).") from error
    try:
        check_all_text_is_declared(file)
    except InputError as error:
        raise InputError(f"{error}\nThese places are marked in red in {out}.") from error
    return page.truth


def _check_replaceable(out: Path) -> None:
    if out.suffix.lower() != ".png":
        raise InputError(f"{out}: the preview is a PNG file. End its name with .png.")
    try:
        with Image.open(out, formats=["PNG"]) as image:
            if image.info.get("Software") == _MAKER:
                return
    except FileNotFoundError:
        return
    except (OSError, Image.DecompressionBombError):
        pass
    raise InputError(f"{out}: exists, and is not an earlier preview. Choose another --out.")
