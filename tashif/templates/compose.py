"""Runs a template on a generator's facts. A template is Jinja, in a sandbox, that writes XML."""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

import jinja2

from tashif.documents.catalogue import Catalogue
from tashif.documents.glossary import Term
from tashif.documents.model import Block, Document, Field
from tashif.documents.schema import Json, read_schema
from tashif.documents.scripts import has_arabic
from tashif.documents.seeds import derive_seed
from tashif.documents.wording import Wording
from tashif.errors import InputError
from tashif.fonts.families import FAMILIES, Genre, Script, families_for
from tashif.templates.markup import MarkupReader
from tashif.templates.sandbox import run_template
from tashif.templates.values import Printer, Value

_TESSERACT_CODES = {"en": "eng", "ar": "ara", "zh-Hans": "chi_sim", "zh-Hant": "chi_tra"}
_PENS = ("#122a8c", "#182268", "#0c3496", "#1a1a22")
_SERIF_SHARE = 0.3
_CLEAR_FACE = "LiberationMono"


@dataclass(frozen=True, slots=True)
class Template:
    name: str
    text: str = field(repr=False)
    variables: Mapping[str, Any] = field(default_factory=dict)  # beside the facts


@dataclass(frozen=True, slots=True)
class Content:
    """What a document says, before any template has set it."""

    id: str
    category: str
    seed: int
    facts: Mapping[str, Any]
    schema: Json | None
    catalogue: Catalogue


def compose(content: Content, template: Template, fonts: Mapping[str, str] = {}) -> Document:
    """`fonts` take the place of the template's own, by script: latin, arabic or chinese."""
    rng = Random(derive_seed(content.seed, content.id, "template"))
    printer = Printer(content.catalogue)
    facts = printer.wrapped(content.facts, read_schema(content.schema) if content.schema else None)
    markup = _run(template, facts | dict(template.variables), printer, rng)
    paper, wording, pages = MarkupReader(template.name, printer).read(markup)
    seeded = _seeded_fonts(wording, rng)
    pages = tuple(_with_fonts(page, seeded, fonts).with_blocks(_with_clear_codes) for page in pages)
    seed = derive_seed(content.seed, content.id, "pen")
    document = Document(content.id, content.category, seed, pages, paper, content.schema)
    return replace(document, languages=_languages(document, wording))


def _run(template: Template, variables: Mapping[str, Any], printer: Printer, rng: Random) -> str:
    def label(english: str, arabic: str = "") -> Value:
        return Value(printer, Term(str(english), str(arabic)), "label")

    helpers = {
        "t": label,
        "pick": lambda *options: rng.choice(options),
        "chance": lambda share: rng.random() < share,
        "between": lambda low, high: round(rng.uniform(low, high), 2),
        "font": lambda script, genre: _font(script, genre, rng),
    }
    try:
        return run_template(template.name, template.text, {**helpers, **variables})
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"{error.name}, line {error.lineno}: {error.message}.") from None
    except jinja2.TemplateNotFound as error:
        raise InputError(
            f"{template.name}: there is no {error.name} to include. A template may include only "
            "those of the built-in kinds, such as parts/gulf.xml."
        ) from None
    except InputError:
        raise
    except Exception as error:  # whatever the template's own expressions raise
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.endswith((template.name, ".xml"))]
        place = f"{own[-1].filename.rpartition('kinds/')[2]}, line {own[-1].lineno}" if own else ""
        raise InputError(f"{place or template.name}: {error}.") from None


def _font(script: Script, genre: Genre, rng: Random) -> str:
    return rng.choice(families_for(script, genre) or families_for(script, "sans")).name


def _seeded_fonts(wording: Wording, rng: Random) -> dict[str, str]:
    genre: Genre = "serif" if rng.random() < _SERIF_SHARE else "sans"
    chinese: Script = "chi_tra" if "zh-Hant" in wording.languages else "chi_sim"
    scripts: dict[str, Script] = {"latin": "latin", "arabic": "arabic", "chinese": chinese}
    return {key: _font(s, genre, rng) for key, s in scripts.items()} | {"pen": rng.choice(_PENS)}


def _with_fonts(page: Block, seeded: Mapping[str, str], given: Mapping[str, str]) -> Block:
    def with_fonts(block: Block) -> Block:
        defaults = seeded if block.tag == "page" else {}
        names: dict[str, Any] = {
            key: given.get(key) or family_name(name)
            for key in seeded
            if (name := getattr(block.format, key) or defaults.get(key))
        }
        return replace(block, format=replace(block.format, **names)) if names else block

    return page.with_blocks(with_fonts)


def _with_clear_codes(block: Block) -> Block:
    """Most faces do not tell l from I or 1, and no sense helps in a code that has small letters."""
    codes = (c.text for c in block.children if isinstance(c, Field) and c.kind == "code")
    if not any(code != code.upper() and set(code) & set("lI1") for code in codes):
        return block
    return replace(block, format=replace(block.format, latin=_CLEAR_FACE, hand=False))


def family_name(name: str) -> str:
    """`Noto Naskh Arabic` and `NotoNaskhArabic` name the same family."""
    wanted = name.replace(" ", "").casefold()
    return next((family for family in FAMILIES if family.casefold() == wanted), name)


def _languages(document: Document, wording: Wording) -> tuple[str, ...]:
    text = " ".join(field.text for field in document.fields)
    codes = [_TESSERACT_CODES[language] for language in wording.languages]
    return tuple(dict.fromkeys([*codes, "eng", *["ara"] * has_arabic(text)]))
