"""Draws one sample page of a template, with its boxes."""

from pathlib import Path

from PIL import Image, PngImagePlugin

from tashif.errors import InputError
from tashif.kinds import check_names, generate
from tashif.render.draw import render
from tashif.render.layout.pages import paginate
from tashif.render.overlay import with_boxes
from tashif.templates.blank_forms import check_all_text_is_declared, undeclared_boxes
from tashif.templates.design import read_design

_MAKER = "tashif preview"


def preview(template: Path, out: Path, seed: int = 0, category: str | None = None) -> str:
    """Writes the first page as a PNG file and returns its truth.

    Text on a form that the template does not declare is marked on the page, then reported.
    """
    _check_replaceable(out)
    design = read_design(template)
    if category is None and design.suits is None:
        raise InputError(f"Say with --category which kind of document {template.name} is for.")
    kinds = [category] if category else design.suits or ()
    check_names(kinds, design)
    name = kinds[seed % len(kinds)]
    whole = generate(name, "preview", seed, design.default_catalogue(), design)
    document = paginate(whole, design.assets)
    page = render(document, design.assets)
    image = with_boxes(page, document.pages[0], undeclared_boxes(document, design))
    mark = PngImagePlugin.PngInfo()
    mark.add_text("Software", _MAKER)
    try:
        Image.fromarray(image).save(out, "PNG", pnginfo=mark, compress_level=1)
    except OSError as error:
        raise InputError(f"{out}: cannot be written ({error.strerror}).") from error
    try:
        check_all_text_is_declared(document, design)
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
