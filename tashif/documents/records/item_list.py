"""Reads a user's item list into a catalogue."""

import re
from dataclasses import replace
from pathlib import Path

from tashif.documents.catalogue import Catalogue, Item, builtin_catalogue
from tashif.documents.records.goods import Units, item_of
from tashif.documents.records.header import FileKind
from tashif.documents.records.rows import DataRow, Faults, data_rows
from tashif.errors import InputError

_TEXT_FIELDS = ("item_ar", "sku", "arabizi", "unit", "unit_ar")
_LAYOUT = FileKind(
    required=("item",),
    optional=(*_TEXT_FIELDS, "aliases"),
    cure="Head the column of names `{field}`.",
)
_BETWEEN_ALIASES = re.compile(r"[;|؛،]|,(?!\d)")


def read_catalogue(path: Path) -> Catalogue:
    faults = Faults(path)
    found = data_rows(_LAYOUT.read(path), path, faults)
    rows = [row for row in found if not row.is_shifted and row.total_label is None]
    units = Units(builtin_catalogue())
    listed: dict[str, tuple[Item, DataRow]] = {}
    for row in rows:
        faults.check_text(row, ("item", *_TEXT_FIELDS))
        item = _item(row, units)
        if not item.names:
            faults.add(row, "item", "is empty")
            continue
        first, where = listed.setdefault(item.key.casefold(), (item, row))
        if (first.name, first.arabic) != (item.name, item.arabic):
            names = " / ".join(filter(None, (first.english, first.arabic)))
            field = "sku" if item.sku else "item"
            faults.add(row, field, f"{item.key!r} is already {names!r} in {where.place}")
        elif where is not row:  # a list may give an item a row for each unit or alias
            aliases = tuple(dict.fromkeys(first.aliases + item.aliases))
            listed[item.key.casefold()] = replace(first, aliases=aliases), where
    faults.raise_any()
    if not listed:
        raise InputError(f"{path} has headings but no items.")
    return Catalogue(tuple(item for item, _ in listed.values()), units.all())


def _item(row: DataRow, units: Units) -> Item:
    def text(field: str) -> str:
        return row.texts.get(field, "")

    aliases = (alias.strip() for alias in _BETWEEN_ALIASES.split(text("aliases")))
    return replace(
        item_of(text("sku"), text("item"), text("item_ar")),
        arabizi=text("arabizi"),
        aliases=tuple(filter(None, aliases)),
        unit=units.id(text("unit"), text("unit_ar")) if text("unit") else "",
    )
