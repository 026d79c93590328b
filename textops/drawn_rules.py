"""Which edits may be printed: those after which the page still means its answer.

No validator reads a drawn edit back, so these rules are stricter than the parser.
"""

import re

from rapidfuzz.distance import Levenshtein

from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Field
from tashif.textops.operator import Rewrite

RUNNING_TEXT = frozenset({"message", "continued", "note"})

# Set by a machine, or in a notation that one changed character would break.
_FIXED_ROLES = frozenset({"time", "sender", "formula"})
_NOTATION = re.compile(r"[\\$]")
_WORD_WITH_DIGIT = re.compile(r"\S*\d\S*")
_SHORTEST_MISSPELT_NAME = 7
_RIVAL_MARGIN = 2


def keeps_value(change: Rewrite) -> bool:
    """For edits that write the same value another way."""
    return change.before.role not in _FIXED_ROLES and not _NOTATION.search(change.before.text)


def is_sku(field: Field) -> bool:
    return field.kind == "code" and field.listed == "items"


def harmless_slip(change: Rewrite) -> bool:
    """A slip touches no number, unit or date, and leaves an item's name unmistakable."""
    before, after, _, context = change
    if not keeps_value(change):
        return False
    if _WORD_WITH_DIGIT.findall(before.text) != _WORD_WITH_DIGIT.findall(after.text):
        return False
    if before.names != "items":
        return not before.path and not before.listed and before.role != "currency"
    if len(before.text) < _SHORTEST_MISSPELT_NAME or not _names_item(before, context.catalogue):
        return False
    slip = Levenshtein.distance(before.text, after.text)
    return not context.catalogue.items_called(after.text) and all(
        Levenshtein.distance(after.text.casefold(), rival.casefold()) >= slip + _RIVAL_MARGIN
        for rival in context.catalogue.rivals(after)
    )


def known_name(change: Rewrite) -> bool:
    """An item or unit may be renamed only to a name that the catalogue gives it alone."""
    before, after, _, context = change
    if before.names == "items":
        return _names_item(after, context.catalogue)
    if before.names == "units":
        unit = context.catalogue.unit_called(after.text)
        return unit is not None and unit.id == before.means
    is_spelt_out = bool(before.path) and before.kind in ("text", "name", "code")
    return not is_spelt_out and not is_sku(before) and keeps_value(change)


def can_be_missed(change: Rewrite) -> bool:
    """A field may go if its line keeps some content, and its item a name."""
    before, _, line, context = change
    rest = [f for f in line.fields if f is not before and f.text and f.role not in _FIXED_ROLES]
    if not rest or before.struck or before.role == "heading" or not keeps_value(change):
        return False
    if before.listed == "items":
        return any(_names_item(field, context.catalogue) for field in rest)
    if before.role == "text" and any(field.kind == "money" and field.path for field in rest):
        return False  # in a line of two directions, only the "at" tells the price from the count
    return not before.path and all(field.role != "phrase" for field in rest)


def _names_item(field: Field, catalogue: Catalogue) -> bool:
    item = catalogue.item(field.means) if field.listed == "items" else None
    return item is not None and catalogue.identifies(field.text, item)
