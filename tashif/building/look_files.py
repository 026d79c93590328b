"""Reads a user's template and fonts, with the files that the template names, into a Look."""

from collections.abc import Iterator
from pathlib import Path

from tashif.dataset.images import image_file
from tashif.documents.model import Document, Field
from tashif.documents.problems import Problems
from tashif.documents.text_files import read_bytes, read_text
from tashif.errors import InputError
from tashif.fonts.families import FAMILIES, Script
from tashif.fonts.library import coverage, register_font
from tashif.render.business.design import EMBLEM, builtin_family, choose_design
from tashif.render.business.form_checks import (
    geometry_problems,
    printed_problems,
    undeclared_problems,
)
from tashif.render.look import Asset, Look, TemplateFile
from tashif.render.page import Face
from tashif.render.paragraph import set_text
from tashif.render.shaping import UndrawableError, draw_word
from tashif.render.template import Template
from tashif.render.template_text import parse_template

MAX_TEMPLATE_BYTES = 1 << 20
MAX_FONT_BYTES = 64 << 20

_SAMPLES: dict[Script, tuple[str, str]] = {
    "latin": ("Latin", "Aa"),
    "arabic": ("Arabic", "ابت"),
    "chi_sim": ("Chinese", "一人"),
}


def read_look(
    template: Path | None = None,
    latin_font: Path | None = None,
    arabic_font: Path | None = None,
    cjk_font: Path | None = None,
) -> Look:
    """Everything is checked here, so that no fault waits for the first page to be drawn."""
    file = read_template(template) if template else None
    if file:
        check_all_text_is_declared(file)
    return Look(
        file,
        _read_font(latin_font, "latin") if latin_font else None,
        _read_font(arabic_font, "arabic") if arabic_font else None,
        _read_font(cjk_font, "chi_sim") if cjk_font else None,
    )


def read_template(path: Path) -> TemplateFile:
    """A template that can be drawn. Its files are found from the template's own folder."""
    text = read_text(path, MAX_TEMPLATE_BYTES)
    template = parse_template(path.name, text)
    problems = Problems(path.name)
    assets: dict[str, Asset] = {}
    for key, name, script in _named_files(template):
        source = path.parent / name.replace("\\", "/")
        try:
            if name.startswith(("/", "\\", "~")) or name[1:2] == ":":
                # The template's text is stored in the set, which must not depend on this machine.
                raise InputError(f"{name} is an absolute path. Give it from the template's folder.")
            if script and not source.suffix:
                families = ", ".join(f.name for f in FAMILIES.values() if f.script == script)
                raise InputError(f"{name!r} is neither a font file nor one of {families}.")
            data = _read_font(source, script).data if script else image_file(source)[0]
            assets[name] = Asset(name, data)
        except InputError as error:
            problems.add(f"{key}: {error}")
    problems.raise_any()

    file = TemplateFile(path.name, text, tuple(assets.values()))
    Problems(path.name, list(_label_problems(file, template))).raise_any()
    if template.form:
        Problems(path.name, list(dict.fromkeys(geometry_problems(file, template.form)))).raise_any()
        Problems(path.name, list(printed_problems(file))).raise_any()
    return file


def check_all_text_is_declared(file: TemplateFile) -> None:
    if parse_template(file.name, file.text).form:
        Problems(file.name, list(undeclared_problems(file))).raise_any()


def _named_files(template: Template) -> Iterator[tuple[str, str, Script | None]]:
    """The key that names each file, the name, and for a font its script."""
    if template.layout and template.layout.logo and template.layout.logo != EMBLEM:
        yield "layout.logo", template.layout.logo, None
    if template.form:
        yield "form.image", template.form.image, None
    fonts: dict[Script, str | None] = {
        "latin": template.fonts.latin,
        "arabic": template.fonts.arabic,
    }
    for script, name in fonts.items():
        if name and not builtin_family(name, script):
            yield f"fonts.{script}", name, script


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
    return asset


def _label_problems(file: TemplateFile, template: Template) -> Iterator[str]:
    if template.labels and not template.layout:
        yield "labels: apply to a [layout] only. A form's own words go in form.printed."
    style = choose_design(Document("", "", "delivery_note", 0, ()), Look(file)).style
    for name, texts in template.labels.items():
        try:
            set_text(Field(name, "label", " ".join(texts)), style)
        except UndrawableError as error:
            yield f"labels.{name}: {error}"
