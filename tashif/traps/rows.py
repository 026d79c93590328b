"""The trap of rows that are all but equal."""

from collections.abc import Iterator, Sequence
from random import Random

from tashif.documents.model import Field, Line
from tashif.traps.figures import number_in
from tashif.traps.site import Site, in_script_of, western
from tashif.traps.step import Change, TrapStep

_FEWEST_ROWS, _MOST_ROWS = 3, 14


def similar_rows(site: Site, rng: Random) -> TrapStep | None:
    """One item in several batches, after which the rows' numbering skips one.

    Amounts stay as they are, so that the sums hold. A table with no answer repeats its figures too.
    """
    rows = site.rows
    count = min(max(_FEWEST_ROWS, round(len(rows) * 0.6)), _MOST_ROWS)
    if len(rows) < count:
        return None
    start = rng.randint(0, len(rows) - count)
    above = rows[start].fields
    changes: list[Change] = []
    for row in rows[start + 1 : start + count]:
        if [field.role for field in row.fields] == [field.role for field in above]:
            own = {change.target: change for change in _like(row.fields, above, site, rng)}
            changes += own.values()
            above = tuple(_as_changed(field, own.get(field.id)) for field in row.fields)
    if not any(change.counts for change in changes):
        return None
    return TrapStep("similar_rows", (*changes, *_renumbered(rows, start + count - 1, site)))


def _like(
    fields: Sequence[Field], above: Sequence[Field], site: Site, rng: Random
) -> Iterator[Change]:
    pairs = [(f, a) for f, a in zip(fields, above, strict=True) if f.id not in site.taken]
    pairs = [(f, a) for f, a in pairs if f.text and a.text and not f.struck]
    if site.has_answer:
        differing = [
            (f, a) for f, a in pairs if f.kind == "code" and f.id in site.free_ids and f.path
        ]
    else:
        pairs = pairs[1:]
        differing = [(f, a) for f, a in pairs if number_in(f) and number_in(a)][-1:]
    differing = [(f, a) for f, a in differing if any(map(str.isdecimal, a.text))]
    for field, other in pairs:
        if (field, other) in differing:
            text = _one_character_off(western(other.text), rng)
            yield Change(field.id, in_script_of(other.text, text), text, other.text)
        elif field.listed or field.kind == "name" or not site.has_answer:
            yield Change(field.id, other.text, other.value, counts=False)
    figures = [(f, a) for f, a in pairs if f.path and f.kind in ("number", "money")]
    unlike = [(f, a) for f, a in figures if number_in(f) != number_in(a)]
    for field, other in () if differing else unlike[:1]:
        yield Change(field.id, bait=other.text)


def _as_changed(field: Field, change: Change | None) -> Field:
    if change is None or change.text is None:
        return field
    return Field(field.id, field.role, change.text, field.kind, field.path, change.value or "")


def _one_character_off(text: str, rng: Random) -> str:
    places = [place for place, char in enumerate(text) if char.isdecimal()]
    at = rng.choice(places[len(places) // 3 :])
    return text[:at] + rng.choice("123456789".replace(text[at], "")) + text[at + 1 :]


def _renumbered(rows: Sequence[Line], first: int, site: Site) -> Iterator[Change]:
    numbers = [number_in(row.fields[0]) for row in rows]
    start = numbers[0]
    if start and numbers == [start + place for place in range(len(rows))]:
        for place, row in enumerate(rows[first:], first):
            if not (field := row.fields[0]).path and field.id not in site.taken:
                text = in_script_of(field.text, str(start + place + 1))
                yield Change(field.id, text, counts=False)
