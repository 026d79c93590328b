"""Traps in long codes, which nothing else on a page implies."""

import re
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

_RUNS = (5, 9)  # the shortest and the longest, in digits
_LOT_RUNS = (7, 12)
_LOT_ENDS = (2, 4)  # characters on each side of the run; a GS1 lot number has at most 20 in all
_TARIFF_DIGITS = 12
_RUN_DIGITS = "0000000011125789"
_REFERENCE = re.compile(r"(?<![\d.,/])\d{3,}(?![\d.,/]\d)(?!\d)")
_SERIAL = re.compile(r"[A-Z]{1,4}[-/]?[0-9][A-Z0-9/-]{3,}")
_YEAR = re.compile(r"(19|20)\d\d")
_LOOK_ALIKES = ("O0", "I1", "l1", "Il", "B8", "S5", "Z2")
_CODE_LENGTHS = (11, 16)
_LEAST_UNLIKE = 0.55  # the difference between two characters, as a share of the larger one


def repeated_digits(site: Site, rng: Random) -> TrapStep | None:
    """In a page without codes, the references in its text get the runs."""
    codes = [f for f in site.free if f.kind == "code" and not f.listed and _digit_places(f.text)]
    changes = [_with_run(field, rng) for field in answers_first(codes)]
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


def _with_run(field: Field, rng: Random) -> Change:
    """A code of a fixed form keeps its length, its ends and its check digits."""
    if _has_any_length(field):
        return _padded(field, rng)
    text, digit = list(western(field.text)), rng.choice(_RUN_DIGITS)
    places = _digit_places(field.text)
    inner = places[4 if is_iban(field.text) else 2 : -2]
    if len(inner) >= _RUNS[0] + 1:
        length = rng.randint(_RUNS[0], min(_RUNS[1], len(inner)))
        start = rng.randint(0, len(inner) - length)
        for place in inner[start : start + length]:
            text[place] = digit
    else:
        text.insert(places[-min(3, len(places))], "0" * rng.randint(*_RUNS))
    return with_code(field, checked_like(western(field.text), "".join(text)))


def _has_any_length(field: Field) -> bool:
    """Each maker numbers its own lots, so in a column of them no length tells of another."""
    code = western(field.text)
    is_tariff_code = code.isdecimal() and len(code) == _TARIFF_DIGITS
    return "/" in field.path and not (is_tariff_code or is_gtin(code) or is_iban(code))


def _padded(field: Field, rng: Random) -> Change:
    """Its own beginning and end, with a run between them."""
    code, run = western(field.text), rng.choice(_RUN_DIGITS) * rng.randint(*_LOT_RUNS)
    head, tail = (rng.randint(*_LOT_ENDS) for _ in range(2))
    return with_code(field, code[:head] + run + code[-tail:])


def _in_text(field: Field, rng: Random) -> Change | None:
    found = [m for m in _REFERENCE.finditer(western(field.text)) if not _YEAR.fullmatch(m[0])]
    if not found or field.kind != "text":
        return None
    (reference,) = some_of(found, 0, rng)
    start, end = reference.span()
    longer = reference[0][:-2] + "0" * rng.randint(*_RUNS) + reference[0][-2:]
    text = field.text[:start] + in_script_of(field.text[start:end], longer) + field.text[end:]
    return Change(field.id, text, span=(start, start + len(longer)))
