"""Chooses a document's template, and resolves its fonts and pictures."""

import io
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from tashif.documents.model import Direction, Document
from tashif.documents.seeds import derive_seed
from tashif.fonts.families import FAMILIES, Family, Script
from tashif.fonts.library import register_font
from tashif.render.look import Asset, Look, TemplateFile
from tashif.render.page import Pixels
from tashif.render.style import Style, choose_typefaces
from tashif.render.template import Template
from tashif.render.template_text import parse_template

EMBLEM = "emblem"


@dataclass(frozen=True, slots=True)
class Design:
    file: TemplateFile
    template: Template
    style: Style  # of the values
    direction: Direction

    @property
    def name(self) -> str:
        return self.file.name.removesuffix(".toml")


@cache
def builtin_templates() -> tuple[TemplateFile, ...]:
    paths = sorted((Path(__file__).parents[1] / "templates").glob("*.toml"))
    return tuple(TemplateFile(path.name, path.read_text("utf-8")) for path in paths)


def choose_design(document: Document, look: Look) -> Design:
    """The user's template where it suits the document's kind, otherwise one chosen by the seed."""

    def suits(file: TemplateFile) -> bool:
        is_chat = parse_template(file.name, file.text).chat is not None
        return is_chat == (document.kind == "chat")

    file = look.template
    if file is None or not suits(file):
        options = list(filter(suits, look.stock.templates or builtin_templates()))
        file = options[derive_seed(document.seed, "template") % len(options)]
    template = parse_template(file.name, file.text)
    faces = choose_typefaces(document, look, "sans" if template.chat else None)
    if template.fonts.latin and not look.latin_font:
        faces = replace(faces, latin=_family(template.fonts.latin, "latin", file))
    if template.fonts.arabic and not look.arabic_font:
        faces = replace(faces, arabic=_family(template.fonts.arabic, "arabic", file))
    # Every word has to outlast the damage, so the frailest one caps how hard a page can get.
    style = Style(faces, template.fonts.size, sturdy_dots=True)
    return Design(file, template, style, template.direction or document.direction)


def builtin_family(name: str, script: Script) -> Family | None:
    """`Noto Naskh Arabic` and `NotoNaskhArabic` name the same family."""
    wanted = name.replace(" ", "").casefold()
    families = (family for family in FAMILIES.values() if family.script == script)
    return next((family for family in families if family.name.casefold() == wanted), None)


def asset_named(file: TemplateFile, name: str) -> Asset:
    return next(asset for asset in file.assets if asset.name == name)


def picture_size(asset: Asset) -> tuple[int, int]:
    with Image.open(io.BytesIO(asset.data)) as image:
        return image.size


@lru_cache(maxsize=4)
def scaled_picture(asset: Asset, width: int, height: int) -> Pixels:
    with Image.open(io.BytesIO(asset.data)) as image:
        return np.asarray(image.convert("RGB").resize((width, height), Image.Resampling.LANCZOS))


def _family(name: str, script: Script, file: TemplateFile) -> Family:
    return builtin_family(name, script) or register_font(name, asset_named(file, name).data, script)
