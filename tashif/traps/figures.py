"""Traps in amounts and dates: a sum that is wrong, a correction by hand, and a decoy."""

import datetime
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import permutations
from random import Random

from tashif.documents.glossary import Term
from tashif.documents.model import Field, Line
from tashif.documents.scripts import has_arabic
from tashif.textops.visual_edits import first_attempt
from tashif.traps.check_digits import checked_like
from tashif.traps.site import Site, answers_first, in_script_of, some_of, western
from tashif.traps.step import Change, Copy, TrapStep

_NUMBER = re.compile(r"\d{1,3}(,\d{3})*(\.\d+)?|\d+(\.\d+)?")
_ENTERED_FIGURE = re.compile(r"[$€£]?[1-9][0-9,.-]{1,11}")
_ROUNDING = Decimal("0.005")
_WRONG_SHARE, _CORRECTED_SHARE, _MOST_DECOYS = 0.4, 0.12, 3
_LABEL_ROLES = ("label", "text")
# A decoy takes the first label whose stem is in none of the page's labels or keys: on a bank
# statement, a previous balance would be the opening balance.
_DECOY_LABELS = {
    "date": {
        "print|طباع": Term("Printed on", "تاريخ الطباعة"),
        "visit|زيار": Term("Last visit", "الزيارة السابقة"),
    },
    "money": {
        "balance|رصيد": Term("Previous balance", "الرصيد السابق"),
        "limit|ائتمان": Term("Credit limit", "حد الائتمان"),
    },
    "code": {
        r"\bref|مرجع": Term("Previous ref.", "المرجع السابق"),
        "archive|أرشيف": Term("Archive no.", "رقم الأرشيف"),
    },
}


def wrong_sum(site: Site, rng: Random) -> TrapStep | None:
    """One digit is off in some of the figures that others on the page add up to."""
    implied = [field for field in _implied(site) if field.id in site.free_ids]
    changes = []
    for field in some_of(answers_first(implied), _WRONG_SHARE, rng):
        text = _one_digit_off(western(field.text), rng)
        changes.append(
            Change(field.id, in_script_of(field.text, text), text.replace(",", ""), field.text)
        )
    return TrapStep("wrong_sum", tuple(changes)) if changes else None


def corrected(site: Site, rng: Random) -> TrapStep | None:
    """The value that stands is the one that the page's sums agree with."""
    if site.paper.medium == "screen":
        return None
    figures = [f for f in site.free if f.kind in ("number", "money") or _is_figure(site, f)]
    changes = [
        Change(field.id, bait=struck, struck=struck)
        for field in some_of(answers_first(figures), _CORRECTED_SHARE, rng, least=2)
        if (struck := first_attempt(field, rng))
    ]
    return TrapStep("corrected", tuple(changes)) if changes else None


def decoy(site: Site, rng: Random) -> TrapStep | None:
    """A line like that of a date, a total or a number, just above it and labelled otherwise."""
    if site.paper.background:
        return None
    places: dict[str, tuple[Line, Field]] = {}
    for line in site.lines:
        values = [field for field in line.fields if field.path]
        labels = [f for f in line.fields if f.text and not f.path and f.role in _LABEL_ROLES]
        if len(values) == 1 and labels and line not in site.rows and line.role != "running":
            value = values[0]
            if value.kind in _DECOY_LABELS and value.id not in site.taken and not value.struck:
                places[value.kind] = places.get(value.kind) or (line, value)
                if value.kind == "money":
                    places["money"] = line, value  # the last is the total
    keys = (
        f.path or f.text for line in site.lines for f in line.fields if f.path or f.role == "label"
    )
    said = " ".join(keys)
    changes, copies = [], []
    for line, value in list(places.values())[:_MOST_DECOYS]:
        labelled = _DECOY_LABELS[value.kind].items()
        label = next((t for stem, t in labelled if not re.search(stem, said, re.IGNORECASE)), None)
        if label and (other := _another(value, rng)):
            changes.append(Change(value.id, bait=other))
            copies.append(Copy(line.id, tuple(_decoy_texts(line, value, other, label))))
    return TrapStep("decoy", tuple(changes), tuple(copies)) if changes else None


def number_in(field: Field) -> Decimal | None:
    text = western(field.text)
    is_figure = field.kind in ("number", "money", "text") and _NUMBER.fullmatch(text)
    return Decimal(text.replace(",", "")) if is_figure else None


def _is_figure(site: Site, field: Field) -> bool:
    """In a table or a form that has no answer."""
    is_entry = field.role == "value" and bool(_ENTERED_FIGURE.fullmatch(field.text))
    return not site.has_answer and (is_entry or (field.role == "cell" and bool(number_in(field))))


def _implied(site: Site) -> Iterator[Field]:
    """Products and running balances in rows, and sums outside them."""
    rows = [[(f, n) for f in row.fields if (n := number_in(f)) is not None] for row in site.rows]
    for above, row in zip([[], *rows], rows, strict=False):
        figures = [(field, number) for field, number in row if field.kind != "text"]
        for place, (field, number) in enumerate(figures):
            before = [n for _, n in figures[:place]]
            results = [a * b - c for a, b in permutations(before, 2) for c in (Decimal(0), *before)]
            results += [last + s * a for _, last in above[-1:] for a in before for s in (1, -1)]
            if field.kind == "money" and number not in before and _among(number, results):
                yield field
    columns: dict[object, Decimal] = {}
    for line in site.rows:
        for place, field in enumerate(line.fields):
            key = place if field.role == "cell" else field.role
            columns[key] = columns.get(key, Decimal(0)) + (number_in(field) or 0)
    sums: list[Decimal] = []
    for line in site.lines:
        for field in () if line in site.rows else line.fields:
            if (total := number_in(field)) and (field.kind == "money" or line.role == "total"):
                if _among(total, [*columns.values(), *(a + b for a, b in permutations(sums, 2))]):
                    yield field
                sums.append(total)


def _among(number: Decimal, results: list[Decimal]) -> bool:
    return any(abs(number - result) <= _ROUNDING for result in results)


def _one_digit_off(text: str, rng: Random) -> str:
    """Never the first of several, nor the last decimal: either would look like no slip."""
    places = [place for place, char in enumerate(text) if char.isdecimal()]
    at = rng.choice(places[1:-1] or places[-1:])
    return text[:at] + rng.choice("123456789".replace(text[at], "")) + text[at + 1 :]


def _another(field: Field, rng: Random) -> str | None:
    text = western(field.text)
    if field.kind == "date":
        day = datetime.date.fromisoformat(field.value).day
        other = rng.choice(range(max(10, day + 1), 29) or range(10, 28))  # later, if it can be
        runs = [run for run in re.finditer(r"\d+", text) if int(run[0]) == day]
        if not runs:  # such as "tomorrow"
            return None
        run = runs[-1] if len(re.findall(r"\d+", text)[0]) == 4 else runs[0]
        text = f"{text[: run.start()]}{other}{text[run.end() :]}"
    elif any(map(str.isdecimal, text)):
        original = text
        while text == original:
            text = checked_like(original, _one_digit_off(_one_digit_off(original, rng), rng))
    else:
        text += "-1"
    return in_script_of(field.text, text) if text.isascii() or field.kind == "date" else text


def _decoy_texts(line: Line, value: Field, other: str, label: Term) -> Iterator[str]:
    """One label for each script that the line has one in."""
    labelled: set[bool] = set()
    for field in line.fields:
        is_arabic = has_arabic(field.text)
        if field is value:
            yield other
        elif field.text and is_arabic not in labelled and field.role in _LABEL_ROLES:
            labelled.add(is_arabic)
            yield label.written(is_arabic)
        else:
            yield field.text if field.role == "currency" else ""
