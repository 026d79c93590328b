"""What is printed on a page, as the scorer sees it: lines of fields."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tashif.documents.schema import Kind, pattern_of


@dataclass(frozen=True, slots=True)
class PrintedField:
    id: str
    text: str
    kind: Kind = "text"
    path: str = ""  # of its value in the answer
    optional: bool = False  # a reply may give it or leave it out, as with a struck value
    trap: str = ""  # that it is under; on a twin, that it is under on the trapped page
    bait: str = ""  # its text as a fooled reader gives it
    span: tuple[int, int] | None = None  # of the trapped part of its text
    # A lost field is optional, and its text is what is covered, or an empty cell's bait.
    loss: Literal["", "empty", "hidden"] = ""

    def under(
        self, trap: str, bait: str, span: tuple[int, int] | None, is_hidden: bool
    ) -> "PrintedField":
        marked = replace(self, trap=trap, bait=bait, span=span)
        if is_hidden:
            return replace(marked, optional=True, loss="hidden")
        return marked if self.text else replace(marked, text=bait, optional=True, loss="empty")


PrintedLine = Sequence[PrintedField]


def holds_row(line: PrintedLine) -> bool:
    return any(pattern_of(field.path) != field.path for field in line)


def lines_of(numbered: Iterable[tuple[int | None, PrintedField]]) -> list[PrintedLine]:
    """Fields gathered by the number of their line. One without a number stands alone."""
    lines: dict[object, list[PrintedField]] = {}
    for line, field in numbered:
        lines.setdefault(object() if line is None else line, []).append(field)
    return list(lines.values())
