"""Traps in long codes, which nothing else on a page implies."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from string import ascii_uppercase, digits

import numpy as np

from tashif.documents.model import Field
from tashif.documents.scripts import has_latin
from tashif.ocr.glyphs import templates
from tashif.ocr.optics import Optics
from tashif.render.page import Face
from tashif.traps.check_digits import checked_like, is_gtin, is_iban
from tashif.traps.site import Site, answers_first, in_script_of, some_of, western, with_code
from tashif.traps.step import Change, TrapStep

_RUNS = (5, 9)  # the fewest and the most zeros in a lone code
_SERIES = 8  # the most issuers in a column: makers of lots, or a bank's channels
_SERIES_PREFIXES, _SERIES_LENGTHS = (0, 2), (17, 20)  # a GS1 lot number has at most 20 characters
_PLACE_WIDTHS = (6, 9)  # of the number of a plant, a branch or a terminal
_PLACE_POWERS, _COUNTER_POWERS = (0, 2.5), (1.5, 4)  # of ten
_TARIFF_CODE, _SUBHEADING_DIGITS = re.compile(r"\d{8}00\d\d"), 6
_LAST_NUMBER = re.compile(r"\d+(?=\D*$)")
# A number after letters or a sign of numbering, or one that stands alone: no house or telephone's.
_REFERENCE = re.compile(
    r"(?:(?<=[A-Z#第])|(?<=[A-Z][-/])|(?<=[Nn]o\. )|(?<=رقم )|^(?=\d+$))\d{3,}(?![.,/-]?\d)"
)
_SERIAL = re.compile(r"[A-Z]{1,4}[-/]?[0-9][A-Z0-9/-]{3,}")
_YEAR = re.compile(r"(19|20)\d\d")
_LOOK_ALIKES = ("O0", "I1", "l1", "Il", "B8", "S5", "Z2")
_CODE_LENGTHS = (11, 16)
_LEAST_UNLIKE = 0.55  # the difference between two characters, as a share of the larger one


def repeated_digits(site: Site, rng: Random) -> TrapStep | None:
    """Codes padded with zeros. In a page without codes, the references in its text are."""
    codes = [f for f in site.free if f.kind == "code" and not f.listed and _digit_places(f.text)]
    chosen = answers_first(codes)
    changes = [_with_zeros(field, rng) for field in chosen if not _has_any_length(field)]
    changes += _in_series([field for field in chosen if _has_any_length(field)], rng)
    changes = changes or [c for f in site.free if not f.path and (c := _in_text(f, rng))]
    return TrapStep("repeated_digits", tuple(changes)) if changes else None


def random_codes(site: Site, rng: Random) -> TrapStep | None:
    """Batches and serials, which have no form that would tell a letter from a digit."""
    faces = dict(site.faces)
    serials = [
        field
        for field in site.free
        if _is_code(field, site) and not field.listed and has_latin(field.text)
        if not is_iban(field.text) and field.id in faces
    ]
    changes = []
    for field in answers_first(serials):
        # Where two look the same, only a digit may stay: it is what a reader would take them for.
        alike = "".join(pair for pair in _LOOK_ALIKES if not _tells_apart(faces[field.id], pair))
        mixed = {char for char in "".join(_LOOK_ALIKES) if char.isdecimal() or char not in alike}
        if mixed & set("OIl"):
            others = sorted(set(ascii_uppercase + digits) - set("".join(_LOOK_ALIKES)))
            weights = [5 if char in "O0I1l" else 2 for char in sorted(mixed)]
            length = min(max(len(field.text), _CODE_LENGTHS[0]), _CODE_LENGTHS[1])
            code = rng.choices([*sorted(mixed), *others], weights + [0.3] * len(others), k=length)
            text = rng.choice(others[-10:]) + "".join(code[1:])
            changes.append(Change(field.id, text, text, kind="code"))
    return TrapStep("random_codes", tuple(changes)) if changes else None


def _is_code(field: Field, site: Site) -> bool:
    """A form does not say which of its entries are codes."""
    is_typed = field.role in ("value", "cell") and field.writer != "hand" and not site.has_answer
    return field.kind == "code" or (is_typed and bool(_SERIAL.fullmatch(field.text)))


@lru_cache(maxsize=256)
def _tells_apart(face: Face, pair: str) -> bool:
    one, other, _ = templates(face, pair, Optics())
    larger = max(float((one**2).sum()), float((other**2).sum()))
    shifted = (np.roll(other, step, axis=1) for step in range(-2, 3))
    return min(float(((one - each) ** 2).sum()) for each in shifted) > _LEAST_UNLIKE**2 * larger


def _digit_places(text: str) -> list[int]:
    return [place for place, char in enumerate(text) if char.isdecimal()]


def _with_zeros(field: Field, rng: Random) -> Change:
    """A code of a fixed form keeps its length, its ends and its check digits."""
    code = western(field.text)
    kept = _SUBHEADING_DIGITS if _is_tariff_code(field) else 4 if is_iban(code) else 3
    inner = _digit_places(code)[kept : -1 if _is_tariff_code(field) else -2]
    if len(inner) < _RUNS[0]:
        zeros = "0" * rng.randint(*_RUNS)
        return with_code(field, _LAST_NUMBER.sub(lambda number: zeros + number[0], code))
    length = rng.randint(_RUNS[0], min(_RUNS[1], len(inner)))
    start = rng.randint(0, len(inner) - length)
    run = inner[start : start + length]
    text = "".join("0" if place in run else char for place, char in enumerate(code))
    return with_code(field, checked_like(code, text))


def _is_tariff_code(field: Field) -> bool:
    return "/" in field.path and bool(_TARIFF_CODE.fullmatch(western(field.text)))


def _has_any_length(field: Field) -> bool:
    """Each maker numbers its own lots, so in a column of them no length tells of another."""
    code = western(field.text)
    return "/" in field.path and not (_is_tariff_code(field) or is_gtin(code) or is_iban(code))


def _in_series(fields: Sequence[Field], rng: Random) -> Iterator[Change]:
    """Each issuer joins a prefix, a place's number and a counter, and pads to its own widths."""
    series = [
        (
            western(field.text)[: rng.randint(*_SERIES_PREFIXES)],
            rng.randint(*_PLACE_WIDTHS),
            rng.randint(*_SERIES_LENGTHS),
        )
        for field in rng.sample(fields, min(_SERIES, len(fields)))
    ]
    used = {""}
    for field in fields:
        (prefix, width, length), code = rng.choice(series), ""
        while code in used:
            start = prefix + str(int(10 ** rng.uniform(*_PLACE_POWERS))).zfill(width)
            code = start + str(int(10 ** rng.uniform(*_COUNTER_POWERS))).zfill(length - len(start))
        used.add(code)
        yield with_code(field, code)


def _in_text(field: Field, rng: Random) -> Change | None:
    found = [m for m in _REFERENCE.finditer(western(field.text)) if not _YEAR.fullmatch(m[0])]
    if not found or field.kind != "text":
        return None
    (reference,) = some_of(found, 0, rng)
    start, end = reference.span()
    longer = "0" * rng.randint(*_RUNS) + reference[0]
    text = field.text[:start] + in_script_of(field.text[start:end], longer) + field.text[end:]
    return Change(field.id, text, span=(start, start + len(longer)))
