"""Defects of writing two languages: Arabizi, code-switching and digits of another script."""

import re
from random import Random

from tashif.documents.glossary import PHRASES
from tashif.documents.model import Field
from tashif.documents.months import find_month
from tashif.documents.scripts import DIGITS, has_arabic, write_digits
from tashif.textops import drawn_rules
from tashif.textops.arabizi import transliterate
from tashif.textops.operator import (
    INFORMAL,
    Context,
    FieldOperator,
    Params,
    Rewrite,
    finder,
    rewrite,
)
from tashif.textops.vocabulary import INTO_ARABIC, INTO_ARABIZI, INTO_ENGLISH

PHRASE = "phrase"
_PHRASE_SHARE = 0.3
_arabic_words = finder("[\u0621-\u0652]+(?: [\u0621-\u0652]+){0,3}")  # prose goes by the clause
_DIGIT = re.compile(r"\d")


def _may_precede_phrase(field: Field) -> bool:
    return field.names == "items" or field.kind == "number" or field.role in ("currency", "text")


def _to_arabizi(field: Field, context: Context, rng: Random) -> Params | None:
    if not has_arabic(field.text):
        return None
    if field.names:
        look_up = context.catalogue.item if field.names == "items" else context.catalogue.unit
        entry = look_up(field.means)
        if entry is not None and entry.arabizi:
            return (entry.arabizi,)
    if not (runs := _arabic_words(field.text)):
        return None
    run = rng.choice(runs)
    spelt = transliterate(INTO_ARABIZI.replace_all(run[0]))
    return (run.start(), run[0], spelt) if spelt.strip() else None


def _switch(field: Field, context: Context, rng: Random) -> Params | None:
    if not context.is_bilingual:
        return None
    if _may_precede_phrase(field) and rng.random() < _PHRASE_SHARE:
        number = rng.randrange(len(PHRASES))
        if not any(f.id == _phrase_id(field, number) for x in context.lines for f in x.fields):
            return PHRASE, number, PHRASES[number].written(not has_arabic(field.text))
    translated = _translate(field, context)
    return (translated,) if translated and translated != field.text else None


def _translate(field: Field, context: Context) -> str:
    into_arabic = not has_arabic(field.text)
    if field.names == "items":
        item = context.catalogue.item(field.means)
        return (item.arabic if into_arabic else item.english) if item else ""
    if field.names == "units":
        unit = context.catalogue.unit(field.means)
        return unit.written(into_arabic) if unit else ""
    if field.kind == "code":
        return ""
    return (INTO_ARABIC if into_arabic else INTO_ENGLISH).replace_all(field.text)


def _phrase_id(field: Field, number: str | int) -> str:
    return f"{field.id}+{number}"


def is_phrase(params: Params) -> bool:
    return len(params) == 3 and params[0] == PHRASE


def _switch_or_insert(field: Field, params: Params) -> tuple[Field, ...]:
    if not is_phrase(params):
        return rewrite(field, params)
    return field, Field(_phrase_id(field, params[1]), PHRASE, str(params[2]), writer=field.writer)


def _may_switch(change: Rewrite) -> bool:
    if change.after is change.before:  # a phrase follows it
        return drawn_rules.keeps_value(change) and change.line.role in drawn_rules.RUNNING_TEXT
    return _may_rename(change)


def _may_rename(change: Rewrite) -> bool:
    if change.before.kind == "date":
        return find_month(change.after.text) is not None
    return drawn_rules.known_name(change)


def _other_digits(field: Field, context: Context, rng: Random) -> Params | None:
    if not _DIGIT.search(field.text) or drawn_rules.is_sku(field) or not context.is_bilingual:
        return None
    # Persian digits are missing from many Arabic typefaces.
    scripts = ["western", "arabic"] if context.drawn else list(DIGITS)
    while scripts:
        script = scripts.pop(rng.randrange(len(scripts)))
        if write_digits(field.text, script) != field.text:
            return (script,)
    return None


def _write_digits(field: Field, params: Params) -> tuple[Field, ...]:
    return (field.with_text(write_digits(field.text, str(params[0]))),)


def _may_swap_digits(change: Rewrite) -> bool:
    return change.before.names != "items" and drawn_rules.keeps_value(change)


ARABIZI = FieldOperator("arabizi", "script", _to_arabizi, _may_rename, writers=INFORMAL - {"hand"})
CODE_SWITCH = FieldOperator(
    "code_switch", "script", _switch, _may_switch, _switch_or_insert, INFORMAL
)
DIGIT_SCRIPT = FieldOperator(
    "digit_script", "script", _other_digits, _may_swap_digits, _write_digits, INFORMAL
)
