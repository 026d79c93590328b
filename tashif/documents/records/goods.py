"""Gives the item and unit of each row their entries in a catalogue, adding those it lacks."""

from dataclasses import replace

from tashif.documents.catalogue import Catalogue, Item, Unit, builtin_catalogue
from tashif.documents.records.cells import CellError
from tashif.documents.records.rows import DataRow
from tashif.documents.scripts import has_arabic

_Named = tuple[str, str, str]  # SKU, name and Arabic name, as a row has them


def item_of(sku: str, name: str, arabic: str) -> Item:
    """A name in Arabic is the Arabic name, whichever column it stands in."""
    if has_arabic(name) and arabic in ("", name):
        return Item(sku, arabic=name)
    return Item(sku, name, arabic)


class Units:
    """The known units, so that `CTN` and `كرتون` are both a carton, and any others as written."""

    def __init__(self, known: Catalogue) -> None:
        self._known = known
        self._added: dict[str, Unit] = {}

    def id(self, name: str, arabic: str = "") -> str:
        unit = self._known.unit_called(name) or self._known.unit_called(name.removesuffix("."))
        if unit is None:
            unit = self._added.setdefault(name.casefold(), Unit(name, arabic=arabic))
        elif arabic and self._known.unit_called(arabic) != unit:
            own = replace(unit, arabic=arabic, arabic_plural="", aliases=unit.names)
            self._added.setdefault(unit.id.casefold(), own)
        return unit.id

    def all(self) -> tuple[Unit, ...]:
        units = (*self._known.units, *self._added.values())
        return tuple({unit.id: unit for unit in units}.values())


class Goods:
    def __init__(self, given: Catalogue | None) -> None:
        self._given = given or Catalogue((), builtin_catalogue().units)
        self._items = {item.key: item for item in self._given.items}
        self._keys: dict[_Named, str] = {}
        self._added: dict[tuple[str, str], str] = {}  # keys by SKU and name, in lower case
        self._unit_ids: dict[str, str] = {}
        self._units = Units(self._given)

    def unit(self, row: DataRow) -> str:
        name = row.texts["unit"]
        if name not in self._unit_ids:
            if name.replace(".", "").replace(",", "").isdecimal():
                raise CellError(f"{name!r} is a number, not a unit; are the columns shifted?")
            self._unit_ids[name] = self._units.id(name)
        return self._unit_ids[name]

    def item(self, row: DataRow) -> str:
        texts = row.texts
        named = (texts.get("sku", ""), texts["item"], texts.get("item_ar", ""))
        if named not in self._keys:
            self._keys[named] = self._key(
                item_of(*named), self._unit_ids.get(texts.get("unit", ""))
            )
        return self._keys[named]

    def catalogue(self) -> Catalogue:
        return Catalogue(tuple(self._items.values()), self._units.all())

    def _key(self, recorded: Item, unit: str | None) -> str:
        known = self._listed(recorded) or self._recorded_before(recorded)
        if known is None:
            # One SKU may stand for many things ("MISC"), and only the first can keep it.
            known = replace(recorded, unit=unit or "")
            if known.key in self._items:
                known = replace(known, sku="")
            known = self._items.setdefault(known.key, known)
            for sku in (recorded.sku.casefold(), ""):
                self._added.setdefault((sku, recorded.name.casefold()), known.key)
        elif recorded.arabic and not known.arabic and known.english:
            known = replace(known, arabic=recorded.arabic)
        spelt = {name.casefold() for name in (known.sku, *known.names)}
        others = tuple(name for name in recorded.names if name.casefold() not in spelt)
        self._items[known.key] = replace(known, aliases=known.aliases + others)
        return known.key

    def _recorded_before(self, recorded: Item) -> Item | None:
        key = self._added.get((recorded.sku.casefold(), recorded.name.casefold()))
        return None if key is None else self._items[key]

    def _listed(self, recorded: Item) -> Item | None:
        """Its entry in the user's catalogue: by SKU, or else by name."""
        by_name = self._given.items_called(recorded.name)
        if recorded.sku:
            found = [i for i in self._given.items_called(recorded.sku) if i.sku]
            if found and by_name and found[0] not in by_name:
                raise CellError(
                    f"the catalogue has {recorded.name!r} as {by_name[0].key}, "
                    f"and {recorded.sku} as {found[0].name!r}"
                )
            found = found or [item for item in by_name if not item.sku]
        else:
            found = [item for item in by_name if item.name == recorded.name] or list(by_name)
        if len({item.name for item in found}) > 1:
            keys = " and ".join(item.key for item in found[:3])
            raise CellError(f"{recorded.name!r} fits {keys} in the catalogue; give its SKU")
        return self._items[found[0].key] if found else None
