"""What a set of format version 1 stores in look.json."""

from dataclasses import dataclass, field

from tashif.render.assets import Asset


@dataclass(frozen=True, slots=True)
class TemplateFile:
    """A template's TOML text and the files that it names."""

    name: str
    text: str = field(repr=False)
    assets: tuple[Asset, ...] = ()


@dataclass(frozen=True, slots=True)
class Stock:
    """The lists that a seed chose from."""

    templates: tuple[TemplateFile, ...] = ()
    families: tuple[str, ...] = ()  # of fonts
    rulings: tuple[str, ...] = ()  # of tables
    arrangements: tuple[str, ...] = ()  # of forms
    formula_fonts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Look:
    """Whatever is left out is chosen by each document's seed."""

    template: TemplateFile | None = None
    latin_font: Asset | None = None
    arabic_font: Asset | None = None
    cjk_font: Asset | None = None
    stock: Stock = Stock()
