"""One use of a trap, recorded so that it replays alone, and what it does to a page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tashif.documents.model import Block, Field, Loss, Mark
from tashif.documents.schema import Kind
from tashif.render.layout_steps import LayoutStep


@dataclass(frozen=True, slots=True)
class Change:
    target: str  # a field's id
    text: str | None = None  # None leaves it as it is, as for `value`
    value: str | None = None
    bait: str = ""  # the whole text, as a fooled reader would give it
    span: tuple[int, int] | None = None  # of the trapped part of a longer text
    struck: str = ""
    loss: Loss | None = None
    kind: Kind | None = None  # a code is judged character by character
    counts: bool = True  # False for what changes only so that the page stays believable


@dataclass(frozen=True, slots=True)
class Copy:
    """A line printed once more, before itself, with other texts."""

    line: str
    texts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class TrapStep:
    name: str
    changes: tuple[Change, ...] = ()
    copies: tuple[Copy, ...] = ()
    layout: tuple[LayoutStep, ...] = ()


def with_traps(page: Block, steps: Sequence[TrapStep], *, is_twin: bool = False) -> Block:
    """A twin is only told which of its fields stand for trapped ones."""
    changes: dict[str, tuple[str, Change]] = {}
    for step in sorted(steps, key=lambda step: bool(step.layout)):  # a field's own trap comes first
        changes = {change.target: (step.name, change) for change in step.changes} | changes
    copies = {} if is_twin else {c.line: c for step in steps for c in step.copies}

    def changed(field: Field) -> list[Field]:
        if field.id not in changes:
            return [field]
        return [(_control if is_twin else _trapped)(field, *changes[field.id])]

    def with_copies(block: Block) -> Block:
        children: list[Block | Field] = []
        for child in block.children:
            if isinstance(child, Block) and child.id in copies:
                children.append(_copied(child, copies[child.id]))
            children.append(child)
        return replace(block, children=tuple(children))

    return page.with_fields(changed).with_blocks(with_copies) if steps else page


def _trapped(field: Field, trap: str, change: Change) -> Field:
    return replace(
        field,
        text=field.text if change.text is None else change.text,
        value=field.value if change.value is None else change.value,
        kind=change.kind or field.kind,
        struck=(change.struck,) if change.struck else field.struck,
        mark=Mark(trap, change.bait, change.span, change.loss) if change.counts else None,
    )


def _control(field: Field, trap: str, change: Change) -> Field:
    span = change.span
    if span and change.text is not None:
        span = span[0], span[1] + len(field.text) - len(change.text)
    return replace(field, mark=Mark(trap, span=span, is_control=True)) if change.counts else field


def _copied(line: Block, copy: Copy) -> Block:
    texts = iter(copy.texts)

    def other(field: Field) -> list[Field]:
        role = "decoy" if field.path else field.role
        return [Field(f"{field.id}^", role, next(texts), field.kind, writer=field.writer)]

    return replace(line.with_fields(other), id=f"{line.id}^")
