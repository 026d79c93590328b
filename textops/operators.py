"""The operators by name. The same ones edit a page before it is drawn and a transcript after."""

from collections.abc import Callable, Iterable
from random import Random
from typing import cast

from tashif.documents.model import Field, Line
from tashif.documents.schema import Kind
from tashif.errors import InputError
from tashif.registry import Registry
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
OPERATORS: Registry[Operator] = Registry("operator", lambda: ((o.name, o) for o in _OURS))
BUILT_IN = tuple(OPERATORS.built_in)


def check_operator(name: str, family: str) -> None:
    """Raises unless an operator from outside may have this name and family."""
    OPERATORS.check_name(name)
    if family not in FAMILIES:
        raise InputError(f"{family!r} is not a family of operators. Use {', '.join(FAMILIES)}.")


def add_operator(
    name: str,
    family: str,
    rewrite: Callable[[str, Random], str],
    *,
    kinds: tuple[Kind, ...] = (),
    drawn: bool = False,
) -> None:
    """`rewrite(text, rng)` gives a field's new text, or the same text to pass over that field.

    On a page it is held to the rule of a typing slip, which leaves the answer as it is.
    """

    def choose(field: Field, context: Context, rng: Random) -> Params | None:
        if (context.drawn and not drawn) or (kinds and field.kind not in kinds):
            return None
        text = rewrite(field.text, rng)
        if not isinstance(text, str):
            raise InputError(f"The operator {name!r} returned {text!r}. It must return a string.")
        return None if text == field.text else (" ".join(text.splitlines()),)

    OPERATORS.add(
        name, FieldOperator(name, cast(Family, family), choose, drawn_rules.harmless_slip)
    )


def remove_operator(name: str) -> None:
    OPERATORS.remove(name)


def operator_named(name: str) -> Operator:
    try:
        return OPERATORS[name]
    except KeyError:
        raise InputError(f"{name!r} is not an operator. Use {', '.join(OPERATORS)}.") from None


def apply_edits(context: Context, edits: Iterable[Edit]) -> tuple[Line, ...]:
    """Applies `edits` in order, skipping any that has lost its target or may no longer be drawn."""
    for edit in edits:
        context = context._replace(lines=operator_named(edit.operator).apply(context, edit))
    return context.lines
