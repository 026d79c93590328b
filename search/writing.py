"""Writing edits for a page: drawn text operators that leave its answer readable."""

from random import Random

from tashif.documents.answers import answer_of
from tashif.documents.model import Line
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.schema import read_schema
from tashif.search.sources import PageSource
from tashif.textops.edit import Edit
from tashif.textops.flatten import flatten
from tashif.textops.operators import OPERATORS, apply_edits
from tashif.validate.alignment import lost_fields
from tashif.validate.bounds import Bounds
from tashif.validate.parser import parse

ATTEMPTS = 6


def lost_in_print(source: PageSource, lines: tuple[Line, ...]) -> tuple[str, ...]:
    """What of an order's answer the parser cannot find even in a faultless transcript."""
    context = source.editable()
    if context is None or source.schema != ORDER_SCHEMA:
        return ()
    answer = answer_of([f for line in lines for f in line.fields], read_schema(ORDER_SCHEMA))
    return lost_fields(parse(flatten(lines), context.catalogue), answer)


def with_another_edit(source: PageSource, edits: tuple[Edit, ...], rng: Random) -> tuple[Edit, ...]:
    """The same edits where none can be added."""
    clean = source.editable()
    if clean is None:
        return edits
    context = clean._replace(lines=apply_edits(clean, edits))
    for operator in rng.sample(list(OPERATORS.values()), ATTEMPTS):
        edit = operator.propose(context, rng)
        if edit is None:
            continue
        edited = operator.apply(context, edit)
        text = flatten(edited)
        if (
            text != flatten(context.lines)
            and not lost_in_print(source, edited)
            and not Bounds().broken(text, flatten(clean.lines), (*edits, edit))
        ):
            return (*edits, edit)
    return edits
