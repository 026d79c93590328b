"""The items and units that documents are written from, and that the parser knows."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property
from importlib import resources
from typing import Any, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tashif.documents.model import Field
from tashif.documents.months import MONTHS, find_month
from tashif.documents.scripts import has_arabic

MAX_RIVALS = 32

Index = TypeVar("Index")


def _present(*names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in names if name))


def _spelling(name: str) -> str:
    return " ".join(name.casefold().split())


@dataclass(frozen=True, slots=True)
class Item:
    """Something sold. Any of the SKU and the two names may be empty, but not all three."""

    sku: str
    english: str = ""
    arabic: str = ""
    arabizi: str = ""
    aliases: tuple[str, ...] = ()
    unit: str = ""  # the id of the unit that it is usually sold in
    price: Decimal | None = None  # a usual price, around which generated ones are drawn

    @property
    def name(self) -> str:
        """What an answer calls it."""
        return self.english or self.arabic or self.sku

    @property
    def key(self) -> str:
        """What `Field.means` and `OrderLine.item` hold."""
        return self.sku or self.name

    @property
    def names(self) -> tuple[str, ...]:
        return _present(self.english, self.arabic, self.arabizi, *self.aliases)


@dataclass(frozen=True, slots=True)
class Unit:
    """A unit of sale. `Unit("crate")` is complete: it is then written as its id."""

    id: str  # what an answer calls it
    english: str = ""
    plural: str = ""
    arabic: str = ""
    arabic_plural: str = ""
    arabizi: str = ""
    abbreviations: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        written = (self.english, self.plural, self.arabic, self.arabic_plural, self.arabizi)
        return _present(self.id, *written, *self.abbreviations, *self.aliases)

    def written(self, arabic: bool, quantity: Decimal = Decimal(1)) -> str:
        """Its name after `quantity`. Arabic counts three to ten with the plural, no others."""
        if arabic and self.arabic:
            return (3 <= quantity <= 10 and self.arabic_plural) or self.arabic
        return (quantity != 1 and self.plural) or self.english or self.id


@dataclass(frozen=True)
class Catalogue:
    items: tuple[Item, ...]
    units: tuple[Unit, ...] = ()

    def item(self, key: str) -> Item | None:
        return self.index(_items_by_key).get(key)

    def unit(self, id: str) -> Unit | None:
        return self.index(_units_by_id).get(id)

    def items_called(self, name: str) -> tuple[Item, ...]:
        """The items with exactly this name, alias or SKU, whatever its case and spacing."""
        return tuple(self.index(_items_by_spelling).get(_spelling(name), ()))

    def unit_called(self, name: str) -> Unit | None:
        """The unit with exactly this id, name or abbreviation, whatever its case and spacing."""
        return self.unit(name) or self.index(_units_by_spelling).get(_spelling(name))

    def identifies(self, name: str, item: Item) -> bool:
        """Whether `name` stands for this item and for no other."""
        return {other.name for other in self.items_called(name)} == {item.name}

    def telling_name(self, item: Item, arabic: bool) -> str:
        """For where an item is named once: a name that no other has, in that language if any."""
        names = (item.arabic, item.english) if arabic else (item.english, item.arabic)
        return next((name for name in (*names, item.sku) if self.identifies(name, item)), item.name)

    def rivals(self, field: Field) -> tuple[str, ...]:
        """Names of the other items, units or months that `field` could be mistaken for.

        They are in the field's script, the most alike first, and at most `MAX_RIVALS`. For a date
        they are bare month names in the form that the date uses, and none if it is all digits.
        """
        if field.kind == "date":
            found = find_month(field.text)
            return tuple(m[found[2]] for m in MONTHS if m != found[1]) if found else ()
        own: Item | Unit | None
        if field.names == "items":
            own, pool = self.item(field.means), self.index(_item_names)
        elif field.names == "units":
            own, pool = self.unit(field.means), self.index(_unit_names)
        else:
            return ()
        taken = {_spelling(name) for name in (field.text, *(own.names if own else ()))}
        nearest = process.extract(
            field.text,
            pool[has_arabic(field.text)],
            scorer=Levenshtein.distance,
            limit=MAX_RIVALS + len(taken),
        )
        return tuple(name for name, _, _ in nearest if _spelling(name) not in taken)[:MAX_RIVALS]

    def index(self, build: Callable[["Catalogue"], Index]) -> Index:
        """`build(self)`, computed once. Hashing thousands of items for each look-up costs more."""
        if build not in self._indexes:
            self._indexes[build] = build(self)
        built: Index = self._indexes[build]
        return built

    @cached_property
    def _indexes(self) -> dict[object, Any]:
        return {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Catalogue, (self.items, self.units)  # without the indexes


def _items_by_key(catalogue: Catalogue) -> dict[str, Item]:
    return {item.key: item for item in reversed(catalogue.items)}


def _units_by_id(catalogue: Catalogue) -> dict[str, Unit]:
    return {unit.id: unit for unit in reversed(catalogue.units)}


def _items_by_spelling(catalogue: Catalogue) -> dict[str, list[Item]]:
    table: dict[str, list[Item]] = {}
    for item in catalogue.items:
        for spelling in _present(*map(_spelling, (item.sku, *item.names))):
            table.setdefault(spelling, []).append(item)
    return table


def _units_by_spelling(catalogue: Catalogue) -> dict[str, Unit]:
    units = catalogue.units[::-1]
    by_name = {_spelling(name): unit for unit in units for name in unit.names}
    return by_name | {_spelling(unit.id): unit for unit in units}


def _by_script(entries: tuple[Item, ...] | tuple[Unit, ...]) -> dict[bool, list[str]]:
    names = _present(*(name for entry in entries for name in entry.names))
    return {arabic: [n for n in names if has_arabic(n) == arabic] for arabic in (False, True)}


def _item_names(catalogue: Catalogue) -> dict[bool, list[str]]:
    return _by_script(catalogue.items)


def _unit_names(catalogue: Catalogue) -> dict[bool, list[str]]:
    return _by_script(catalogue.units)


@cache
def builtin_catalogue() -> Catalogue:
    """Food and industrial goods, with usual prices in Saudi riyals, and the common units."""
    table = resources.files("tashif.documents").joinpath("catalogue.json")
    raw = json.loads(table.read_text(encoding="utf-8"))
    return Catalogue(
        tuple(
            Item(sku, english, arabic, arabizi, (), unit, Decimal(price))
            for sku, english, arabic, arabizi, unit, price in raw["items"]
        ),
        tuple(
            Unit(id, id, plural, arabic, arabic_plural, arabizi, tuple(short), tuple(aliases))
            for id, plural, arabic, arabic_plural, arabizi, short, aliases in raw["units"]
        ),
    )
