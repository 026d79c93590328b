"""Defects of typing and shorthand."""

import re
from random import Random

from tashif.documents.model import Field
from tashif.textops import drawn_rules
from tashif.textops.confusions import NEIGHBOUR_KEYS
from tashif.textops.operator import Context, FieldOperator, Params, finder, rewrite
from tashif.textops.vocabulary import SHORT_FORMS

_TRAILING_ZEROS = re.compile(r"(?<=\d)(?:[.٫][0٠۰]+|([.٫]\d*?)[0٠۰]+)$")
_long_words = finder(r"\b[A-Za-z][a-z]{6,}\b(?!\.)")
_keys = finder(f"[{''.join(NEIGHBOUR_KEYS)}]")
_KEPT_LETTERS = 4


def _mistype(field: Field, context: Context, rng: Random) -> Params | None:
    if not (keys := _keys(field.text)):
        return None
    key = rng.choice(keys)
    return key.start(), key[0], rng.choice(NEIGHBOUR_KEYS[key[0]])


def _abbreviate(field: Field, context: Context, rng: Random) -> Params | None:
    if field.kind == "money":
        return () if _TRAILING_ZEROS.search(field.text) else None
    if field.names == "units":
        unit = context.catalogue.unit(field.means)
        shorter = [a for a in unit.abbreviations if len(a) < len(field.text)] if unit else []
        return (rng.choice(shorter),) if shorter else None
    if field.names != "items" and (known := SHORT_FORMS.replacements(field.text)):
        return rng.choice(known)
    if field.kind == "date" or not (words := _long_words(field.text)):
        return None
    word = rng.choice(words)
    return word.start(), word[0], word[0][:_KEPT_LETTERS] + "."


def _shorten(field: Field, params: Params) -> tuple[Field, ...]:
    """Without parameters, drops the zeros that end a decimal fraction."""
    if params:
        return rewrite(field, params)
    return (field.with_text(_TRAILING_ZEROS.sub(lambda end: end[1] or "", field.text)),)


TYPO = FieldOperator("typo", "human", _mistype, drawn_rules.harmless_slip)
ABBREVIATION = FieldOperator("abbreviation", "human", _abbreviate, drawn_rules.known_name, _shorten)
