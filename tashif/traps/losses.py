"""Traps in which a value is not there: its cell is empty, or something covers it."""

from itertools import pairwise
from random import Random

from tashif.documents.model import Field, Loss
from tashif.traps.site import Site, kept, some_of
from tashif.traps.step import Change, TrapStep

_EMPTY_SHARE, _HIDDEN_SHARE = 0.4, 0.15
_ENTERED = ("cell", "value")  # the roles of what a table or a form without an answer holds
_LONGEST_FIGURE, _LEAST_DIGITS = 30, 0.2  # characters, and the share of them that are digits
_COVERS: tuple[Loss, ...] = ("fluid", "tear", "blot", "marker")


def empty_cells(site: Site, rng: Random) -> TrapStep | None:
    """Some of one column, which is one of codes if there is any: sums need none of those."""
    columns: dict[object, list[tuple[Field, Field]]] = {}
    losable = {field.id for field in site.losable}
    for above, row in pairwise(site.rows):
        for place, (other, field) in enumerate(zip(above.fields, row.fields, strict=False)):
            is_value = field.path if site.has_answer else place > 0 and field.role in _ENTERED
            is_free = field.id in losable and field.listed != "items"
            has_bait = other.text and other.role == field.role and other.id not in site.taken
            if is_value and is_free and has_bait:
                columns.setdefault(field.role if field.path else place, []).append((field, other))
    if not columns:
        return None
    options = list(columns.values())
    cells = rng.choice([column for column in options if column[0][0].kind == "code"] or options)
    changes: list[Change] = []
    for field, other in some_of(cells, _EMPTY_SHARE, rng):
        if not changes or changes[-1].target != other.id:  # the bait has to be there
            changes += [kept(other), Change(field.id, bait=other.text, loss="empty")]
    return TrapStep("empty_cells", tuple(changes))


def hidden(site: Site, rng: Random) -> TrapStep | None:
    """Codes if there are any, since nothing else implies them; on a page of text, its figures."""
    values = [field for field in site.losable if field.path and field.kind != "name"]
    codes = [field for field in values if field.kind == "code"]
    if not site.has_answer:
        # What a reply puts before a page's first line may be its own preamble.
        later = {field.id for line in site.lines[1:] for field in line.fields}
        codes = [field for field in site.losable if field.id in later and _is_figure(field)]
    once = list(filter(site.is_printed_once, codes or values))  # or it would not be gone
    cover = "marker" if site.paper.medium == "screen" else rng.choice(_COVERS)
    changes = [Change(field.id, loss=cover) for field in some_of(once, _HIDDEN_SHARE, rng, least=2)]
    return TrapStep("hidden", tuple(changes)) if changes else None


def _is_figure(field: Field) -> bool:
    digits, length = sum(map(str.isdecimal, field.text)), len(field.text)
    return field.role != "marker" and length < _LONGEST_FIGURE and digits >= _LEAST_DIGITS * length
