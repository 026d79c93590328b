"""A user's choices about how pages look: a template and fonts, read from their files."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tashif.documents.catalogue import Catalogue, builtin_catalogue
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.images import image_file
from tashif.documents.problems import Problems
from tashif.documents.text_files import read_bytes, read_text
from tashif.errors import InputError
from tashif.fonts.families import FAMILIES, Family, Script
from tashif.fonts.library import coverage, register_font
from tashif.render.assets import Asset
from tashif.render.page import Face
from tashif.render.shaping import draw_word, replaced_letters
from tashif.templates.compose import Template, family_name
from tashif.templates.toml_options import from_toml, named_files
from tashif.templates.toml_reader import parse_template

MAX_TEMPLATE_BYTES = 1 << 20
MAX_FONT_BYTES = 64 << 20

_SAMPLES: dict[Script, tuple[str, str]] = {
    "latin": ("Latin", "Aa"),
    "arabic": ("Arabic", "ابت"),
    "chi_sim": ("Chinese", "一人"),
}
_SCRIPTS: dict[str, Script] = {"latin": "latin", "arabic": "arabic", "chinese": "chi_sim"}
# Only a name that is written out can be read before the template runs.
_FILE_ATTRIBUTE = re.compile(r"""\b(src|background|latin|arabic|chinese)=["']([^"'{}]+)["']""")


@dataclass(frozen=True, slots=True)
class Design:
    """It holds the contents of files, never their paths. What it leaves open, a seed chooses."""

    template: Template | None = None
    suits: tuple[str, ...] | None = None  # the kinds that the template is for; None is any
    fonts: Mapping[str, str] = field(default_factory=dict)  # names of assets, by script
    assets: tuple[Asset, ...] = ()

    def template_for(self, kind: str) -> Template | None:
        return self.template if self.suits is None or kind in self.suits else None

    def default_catalogue(self) -> Catalogue:
        """The boxes of a TOML form may have no room for goods with their grades and pack sizes."""
        options = self.template.variables.get("options", ()) if self.template else ()
        return builtin_catalogue() if "form" in options else trade_catalogue()


NO_DESIGN = Design()


def read_design(
    template: Path | None = None,
    latin_font: Path | None = None,
    arabic_font: Path | None = None,
    cjk_font: Path | None = None,
) -> Design:
    design = _read_template(template) if template else NO_DESIGN
    paths = dict(zip(_SCRIPTS, (latin_font, arabic_font, cjk_font), strict=True))
    fonts = {
        key: Asset(f"{key} font {path.name}", _read_font(path, _SCRIPTS[key]).data)
        for key, path in paths.items()
        if path
    }
    names = {key: font.name for key, font in fonts.items()}
    return Design(design.template, design.suits, names, (*design.assets, *fonts.values()))


def _read_template(path: Path) -> Design:
    """The template's own text is among the assets, so that a set keeps it."""
    text = read_text(path, MAX_TEMPLATE_BYTES)
    own = Asset(path.name, text.encode())
    if path.suffix.lower() == ".xml":
        named = ((key, key, name) for key, name in _FILE_ATTRIBUTE.findall(text))
        return Design(Template(path.name, text), assets=(*_read_assets(path, named), own))
    toml = parse_template(path.name, text)
    assets = _read_assets(path, named_files(toml))
    return Design(*from_toml(path.name, toml, assets), assets=(*assets, own))


def _read_assets(template: Path, named: Iterator[tuple[str, str, str]]) -> tuple[Asset, ...]:
    """Each is named by its place in the template, its attribute and its path from there."""
    problems = Problems(template.name)
    assets: dict[str, Asset] = {}
    read: set[tuple[str, Script | None]] = set()
    for place, attribute, name in named:
        script, source = _SCRIPTS.get(attribute), template.parent / name.replace("\\", "/")
        family = FAMILIES.get(family_name(name))
        if (name, script) in read or (script and family and _suits(family, script)):
            continue
        read.add((name, script))
        try:
            if name.startswith(("/", "\\", "~")) or name[1:2] == ":":
                # The template's text is stored in the set, which must not depend on this machine.
                raise InputError(f"{name} is an absolute path. Give it from the template's folder.")
            if script and not source.suffix:
                families = ", ".join(f.name for f in FAMILIES.values() if _suits(f, script))
                raise InputError(f"{name!r} is neither a font file nor one of {families}.")
            data = _read_font(source, script).data if script else image_file(source)[0]
            assets[name] = Asset(name, data)
        except InputError as error:
            problems.add(f"{place}: {error}")
    problems.raise_any()
    return tuple(assets.values())


def _suits(family: Family, script: Script) -> bool:
    return family.script == script or (family.script, script) == ("chi_tra", "chi_sim")


def _read_font(path: Path, script: Script) -> Asset:
    asset = Asset(path.name, read_bytes(path, MAX_FONT_BYTES))
    font = register_font(asset.name, asset.data, script).font()
    language, sample = _SAMPLES[script]
    if missing := [char for char in sample if char not in coverage(font)]:
        raise InputError(
            f"{path}: has no {language} letters, such as {missing[0]!r}. Give a font that has them."
        )
    try:
        draw_word(sample, Face(font, 28))
    except OSError as error:
        raise InputError(f"{path}: cannot be drawn ({error}). Give another font.") from error
    if script == "arabic" and (replaced := replaced_letters(font)):
        logging.getLogger("tashif").warning(
            "Warning: %s: without Raqm, this font cannot join %d of its Arabic letters, so words "
            "that hold them are drawn in one of Tashif's fonts. `tashif doctor` says how to get "
            "Raqm; or give a font that has the Arabic presentation forms.",
            path,
            len(replaced),
        )
    return asset
