"""Defects of paper and cameras: wrong dots, look-alikes, stray marks and corrections by hand."""

from dataclasses import replace
from random import Random

from tashif.documents.model import Field
from tashif.documents.scripts import DIGITS
from tashif.textops import drawn_rules
from tashif.textops.confusions import (
    DISTINCT_LOOK_ALIKES,
    LOOK_ALIKES,
    PRINTABLE_STRAY_MARKS,
    SAME_RASM_FINAL,
    SAME_RASM_JOINED,
    STRAY_MARKS,
)
from tashif.textops.operator import PEOPLE, Context, FieldOperator, Params, Rewrite, finder

_CORRECTED_KINDS = ("number", "money", "date")
_SCRIPT_OF = {digit: digits for digits in DIGITS.values() for digit in digits}

_dotted_letters = finder(
    f"(?P<joined>[{''.join(SAME_RASM_JOINED)}])(?=[\u064b-\u0652]*[\u0622-\u064a])"
    f"|[{''.join(SAME_RASM_FINAL)}](?![\u064b-\u0652]*[\u0622-\u064a])"
)
_look_alikes = finder("|".join(LOOK_ALIKES))
_distinct_look_alikes = finder("|".join(DISTINCT_LOOK_ALIKES))
_word_ends = finder(r"[A-Za-z\u0621-\u064a](?= |$)")
_digit_runs = finder(r"\d+")


def _move_dots(field: Field, context: Context, rng: Random) -> Params | None:
    if field.text.isascii() or not (letters := _dotted_letters(field.text)):
        return None
    letter = rng.choice(letters)
    table = SAME_RASM_JOINED if letter["joined"] else SAME_RASM_FINAL
    return letter.start(), letter[0], rng.choice(table[letter[0]])


def _misread(field: Field, context: Context, rng: Random) -> Params | None:
    find, table = (
        (_distinct_look_alikes, DISTINCT_LOOK_ALIKES)
        if context.drawn
        else (_look_alikes, LOOK_ALIKES)
    )
    if not (shapes := find(field.text)):
        return None
    shape = rng.choice(shapes)
    return shape.start(), shape[0], rng.choice(table[shape[0]])


def _stray(field: Field, context: Context, rng: Random) -> Params | None:
    if context.drawn:  # inside a word a mark would break Arabic joining, which no smudge does
        if not (ends := _word_ends(field.text)):
            return None
        end = rng.choice(ends)
        return end.start(), end[0], end[0] + rng.choice(PRINTABLE_STRAY_MARKS)
    at = rng.randrange(len(field.text))
    marks = "".join(rng.choices(STRAY_MARKS, k=rng.randint(1, 3)))
    return at, field.text[at], field.text[at] + marks


def count_stray_marks(params: Params) -> int:
    return len(str(params[2])) - len(str(params[1]))


def _correct(field: Field, context: Context, rng: Random) -> Params | None:
    attempt = field.kind in _CORRECTED_KINDS and first_attempt(field, rng)
    return (attempt,) if attempt else None


def first_attempt(field: Field, rng: Random) -> str | None:
    """A plausible wrong value: the text with one digit changed, in a date one of the day's."""
    if not (runs := _digit_runs(field.text)):
        return None
    if field.kind == "date":
        day = runs[-1] if len(runs[0][0]) == 4 else runs[0]
        # The 30th and 31st change their tens, so that the struck day exists in every month.
        late = len(day[0]) == 2 and int(day[0]) >= 30
        at, values = (day.start(), slice(1, 3)) if late else (day.end() - 1, slice(1, 9))
    else:
        at, values = rng.randrange(*runs[0].span()), slice(1, 10)
    digit = field.text[at]
    wrong = _SCRIPT_OF.get(digit, DIGITS["western"])[values].replace(digit, "")
    attempt = field.text[:at] + rng.choice(wrong) + field.text[at + 1 :]
    return None if attempt in field.struck else attempt


def _strike(field: Field, params: Params) -> tuple[Field, ...]:
    return (replace(field, struck=(*field.struck, str(params[0]))),)


def _fits_by_hand(change: Rewrite) -> bool:
    """A cell has room for one correction, and what matters is what gets corrected."""
    before = change.before
    matters = bool(before.path) or before.writer == "anyone"
    return matters and drawn_rules.keeps_value(change) and not before.struck


DOT_CONFUSION = FieldOperator("dot_confusion", "visual", _move_dots, drawn_rules.harmless_slip)
# No person writes rn for m.
OCR_CONFUSION = FieldOperator(
    "ocr_confusion", "visual", _misread, drawn_rules.harmless_slip, writers=frozenset({"anyone"})
)
STRAY_MARK = FieldOperator("stray_mark", "visual", _stray, drawn_rules.harmless_slip)
CORRECTION = FieldOperator(
    "correction", "visual", _correct, _fits_by_hand, _strike, PEOPLE | {"machine"}
)
