"""Defects of layout: a line out of order, and a missing field."""

from dataclasses import dataclass
from random import Random

from tashif.documents.model import Line
from tashif.textops import drawn_rules
from tashif.textops.edit import Edit
from tashif.textops.operator import INFORMAL, Context, Family, FieldOperator

_FARTHEST_MOVE = 3
_MOVABLE_WHEN_DRAWN = frozenset({"row", "continued"})


@dataclass(frozen=True, slots=True)
class LineReorder:
    """Moves a line up or down by its one parameter. A drawn line stays within its block."""

    name: str = "line_reorder"
    family: Family = "layout"

    def propose(self, context: Context, rng: Random) -> Edit | None:
        lines = context.lines
        untried = list(range(len(lines)))
        while untried:
            row = untried.pop(rng.randrange(len(untried)))
            moves = [to - row for to in _reach(context, row) if 0 < abs(to - row) <= _FARTHEST_MOVE]
            if moves:
                return Edit(self.name, lines[row].id, (rng.choice(moves),))
        return None

    def apply(self, context: Context, edit: Edit) -> tuple[Line, ...]:
        lines = list(context.lines)
        for row, line in enumerate(lines):
            if line.id == edit.target:
                reach = _reach(context, row)
                to = min(max(row + int(edit.params[0]), reach[0]), reach[-1])
                lines.insert(to, lines.pop(row))
                break
        return tuple(lines)


def _reach(context: Context, row: int) -> range:
    lines = context.lines
    if not context.drawn:
        return range(len(lines))
    first = last = row
    role = lines[row].role
    is_informal = all(field.writer in ("chat", "anyone") for field in lines[row].fields)
    if is_informal and role in _MOVABLE_WHEN_DRAWN:
        while first > 0 and lines[first - 1].role == role:
            first -= 1
        while last + 1 < len(lines) and lines[last + 1].role == role:
            last += 1
    return range(first, last + 1)


LINE_REORDER = LineReorder()
FIELD_DELETION = FieldOperator(
    "field_deletion",
    "layout",
    lambda field, context, rng: ("",),
    drawn_rules.can_be_missed,
    writers=INFORMAL,
)
