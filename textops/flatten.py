"""A document as plain text: a line a line, with struck values marked."""

from collections.abc import Iterable

from tashif.documents.model import Field, Line

STROKE = "\u0336"


def flatten(lines: Iterable[Line]) -> str:
    """Lines whose fields are all empty are left out."""
    return "\n".join(filter(None, map(flatten_line, lines)))


def flatten_line(line: Line) -> str:
    return " ".join([_marked(f) if f.struck else f.text for f in line.fields if f.text or f.struck])


def _marked(field: Field) -> str:
    """A struck count is typed between dashes, `-6- 5`; anything else has a stroke through it."""
    struck = [
        f"-{value}-"
        if field.kind == "number" and value.isdecimal()
        else "".join(character + STROKE for character in value)
        for value in field.struck
    ]
    return " ".join(filter(None, (*struck, field.text)))
