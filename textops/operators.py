"""The operators by name. The same ones edit a page before it is drawn and a transcript after."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random
from typing import cast

from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Answer, Document, Field, Line
from tashif.documents.scripts import has_latin
from tashif.errors import InputError
from tashif.textops import drawn_rules
from tashif.textops.edit import Edit
from tashif.textops.human_edits import ABBREVIATION, TYPO
from tashif.textops.layout_edits import FIELD_DELETION, LINE_REORDER
from tashif.textops.operator import FAMILIES, Context, Family, FieldOperator, Operator, Params
from tashif.textops.script_edits import ARABIZI, CODE_SWITCH, DIGIT_SCRIPT
from tashif.textops.visual_edits import CORRECTION, DOT_CONFUSION, OCR_CONFUSION, STRAY_MARK

_OURS: tuple[Operator, ...] = (
    *(DOT_CONFUSION, OCR_CONFUSION, STRAY_MARK, CORRECTION),
    *(ARABIZI, CODE_SWITCH, DIGIT_SCRIPT),
    *(TYPO, ABBREVIATION),
    *(LINE_REORDER, FIELD_DELETION),
)
OPERATORS: dict[str, Operator] = {operator.name: operator for operator in _OURS}
BUILT_IN = tuple(OPERATORS)


def check_operator(name: str, family: str) -> None:
    """Raises unless an operator from outside may have this name and family."""
    if name in BUILT_IN:
        raise InputError(f"{name!r} is a built-in operator. Choose another name.")
    if family not in FAMILIES:
        raise InputError(f"{family!r} is not a family of operators. Use {', '.join(FAMILIES)}.")


def add_operator(name: str, family: str, rewrite: Callable[[str, Random], str]) -> None:
    """`rewrite(text, rng)` gives a field's new text, or the same text to pass over that field.

    It is never drawn on a page, where nothing would check that the answer survived it.
    """

    def choose(field: Field, context: Context, rng: Random) -> Params | None:
        if context.drawn:
            return None
        text = rewrite(field.text, rng)
        if not isinstance(text, str):
            raise InputError(f"The operator {name!r} returned {text!r}. It must return a string.")
        return None if text == field.text else (" ".join(text.splitlines()),)

    OPERATORS[name] = FieldOperator(name, cast(Family, family), choose, drawn_rules.never)


def remove_operator(name: str) -> None:
    del OPERATORS[name]


def operator_named(name: str) -> Operator:
    try:
        return OPERATORS[name]
    except KeyError:
        raise InputError(f"{name!r} is not an operator. Use {', '.join(OPERATORS)}.") from None


def propose(
    name: str, document: Document, catalogue: Catalogue, rng: Random, drawn: bool = False
) -> Edit | None:
    """One application of the operator, or None if the document has nothing for it to act on."""
    return operator_named(name).propose(Context(document, catalogue, drawn), rng)


def apply_edits(
    document: Document, edits: Iterable[Edit], catalogue: Catalogue, drawn: bool = False
) -> Document:
    """Applies `edits` in order, skipping any that has lost its target or may no longer be drawn."""
    edited = document
    for edit in edits:
        lines = operator_named(edit.operator).apply(Context(edited, catalogue, drawn), edit)
        edited = with_lines(edited, lines)
    if not drawn or edited is document:
        return edited
    languages = document.languages
    if "eng" not in languages and any(
        has_latin(field.text) for field in set(edited.fields) - set(document.fields)
    ):
        languages = (*languages, "eng")
    return replace(edited, languages=languages, answer=_in_printed_order(document, edited))


def with_lines(document: Document, lines: tuple[Line, ...]) -> Document:
    d = document  # spelt out: `dataclasses.replace` takes three times as long, in the inner loop
    return Document(d.id, d.category, d.kind, d.seed, lines, d.answer, d.direction, d.languages)


def _in_printed_order(original: Document, edited: Document) -> Answer | None:
    def rows(document: Document) -> list[str]:
        return [line.id for line in document.lines if any(f.role == "price" for f in line.fields)]

    answer = original.answer
    if answer is None or len(rows(original)) != len(answer.items):
        return answer
    by_row = dict(zip(rows(original), answer.items, strict=True))
    return Answer(answer.date, tuple(by_row[row] for row in rows(edited)))
