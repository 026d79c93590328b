"""The trap of rows that are all but equal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from tashif.documents.model import Field, Line
from tashif.traps.check_digits import checked_like, is_gtin
from tashif.traps.figures import number_in
from tashif.traps.site import Site, in_script_of, kept, western, with_code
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
    changes: dict[str, Change] = {}
    for row in rows[start + 1 : start + count]:
        if [field.role for field in row.fields] == [field.role for field in above]:
            for other, change in _like(row.fields, above, site, rng):
                changes.setdefault(other.id, kept(other))
                changes[change.target] = change
            above = tuple(_as_changed(field, changes.get(field.id)) for field in row.fields)
    if not any(change.counts for change in changes.values()):
        return None
    numbers = _renumbered(rows, start + count - 1, site)
    return TrapStep("similar_rows", tuple((changes | {c.target: c for c in numbers}).values()))


def _like(
    fields: Sequence[Field], above: Sequence[Field], site: Site, rng: Random
) -> Iterator[tuple[Field, Change]]:
    """Each change, with the field of the row above that it rests on."""
    pairs = [
        (f, a)
        for f, a in zip(fields, above, strict=True)
        if f.text and a.text and not f.struck and site.taken.isdisjoint((f.id, a.id))
    ]
    if site.has_answer:
        codes = [(f, a) for f, a in pairs if f.kind == "code" and f.path and not f.listed]
        codes = [(f, a) for f, a in codes if f.id in site.free_ids and _has_digit(a.text)]
        # One item has one bar code, unless the rows have nothing else to differ in.
        differing = [(f, a) for f, a in codes if not is_gtin(western(a.text))] or codes
        names = [(f, a) for f, a in pairs if f.listed or f.kind == "name"]
        # A name that is printed twice changes in both places, or in neither.
        changing = Counter(f.path for f, _ in names)
        names = [(f, a) for f, a in names if not f.path or changing[f.path] == site.paths[f.path]]
        copied = [*names, *(pair for pair in codes if pair not in differing)]
    else:
        differing = [(f, a) for f, a in pairs[1:] if number_in(f) and number_in(a)][-1:]
        copied = [pair for pair in pairs[1:] if pair not in differing]
    for field, other in copied:
        yield other, Change(field.id, other.text, other.value, counts=False)
    for field, other in differing:
        code = before = western(other.text)
        while code == before:
            code = checked_like(before, _one_character_off(before, rng))
        yield other, with_code(field, code, other.text)
    figures = [(f, a) for f, a in pairs if f.path and f.kind in ("number", "money")]
    unlike = [(f, a) for f, a in figures if len({number_in(f), number_in(a)} - {None}) == 2]
    for field, other in () if differing else unlike[:1]:
        yield other, Change(field.id, bait=other.text)


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _as_changed(field: Field, change: Change | None) -> Field:
    if change is None or change.text is None:
        return field
    return replace(field, text=change.text, value=change.value or "")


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
