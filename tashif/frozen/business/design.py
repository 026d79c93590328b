"""Chooses a document's template, and resolves its fonts and pictures."""

from dataclasses import dataclass, replace

from tashif.documents.seeds import derive_seed
from tashif.fonts.families import FAMILIES, Family, Script
from tashif.fonts.library import register_font
from tashif.frozen.look import Look, TemplateFile
from tashif.frozen.model import Direction, Document
from tashif.frozen.typefaces import choose_typefaces
from tashif.render.assets import Asset
from tashif.render.style import Style
from tashif.templates.toml_format import TomlTemplate
from tashif.templates.toml_reader import parse_template

EMBLEM = "emblem"


@dataclass(frozen=True, slots=True)
class Design:
    file: TemplateFile
    template: TomlTemplate
    style: Style  # of the values
    direction: Direction

    @property
    def name(self) -> str:
        return self.file.name.removesuffix(".toml")


def choose_design(document: Document, look: Look) -> Design:
    """The user's template where it suits the document's kind, otherwise one chosen by the seed."""

    def suits(file: TemplateFile) -> bool:
        is_chat = parse_template(file.name, file.text).chat is not None
        return is_chat == (document.kind == "chat")

    file = look.template
    if file is None or not suits(file):
        options = list(filter(suits, look.stock.templates))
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


def _family(name: str, script: Script, file: TemplateFile) -> Family:
    return builtin_family(name, script) or register_font(name, asset_named(file, name).data, script)
