"""What a user chose about the pages' appearance. It holds file contents, never paths."""

import base64
import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer

_Bytes = Annotated[
    bytes,
    BeforeValidator(lambda value: base64.b64decode(value) if isinstance(value, str) else value),
    PlainSerializer(lambda data: base64.b64encode(data).decode(), str, when_used="json"),
]


@dataclass(frozen=True)
class Asset:
    """A font or an image, by content."""

    name: str  # for messages; in a template, as the template spells it
    data: _Bytes = field(repr=False)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True, slots=True)
class TemplateFile:
    """A template's TOML text and the files that it names."""

    name: str
    text: str = field(repr=False)
    assets: tuple[Asset, ...] = ()


@dataclass(frozen=True, slots=True)
class Stock:
    """The lists that a seed chooses from. An empty one stands for all that is built in.

    A set stores them, since one more entry would change what most seeds choose.
    """

    templates: tuple[TemplateFile, ...] = ()
    families: tuple[str, ...] = ()  # of fonts
    rulings: tuple[str, ...] = ()  # of tables
    arrangements: tuple[str, ...] = ()  # of forms
    formula_fonts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Look:
    """Whatever is left out is chosen by each document's seed. `read_look` makes one from files."""

    template: TemplateFile | None = None
    latin_font: Asset | None = None
    arabic_font: Asset | None = None
    cjk_font: Asset | None = None
    stock: Stock = Stock()


DEFAULT_LOOK = Look()
