"""A document being written, line by line."""

from dataclasses import dataclass, field, replace

from tashif.documents.corpus.library import Language
from tashif.documents.model import Answer, Field, Line


def cell(role: str, text: str, column: str = "", means: str = "") -> Field:
    """A field that gets its id when it joins a draft."""
    return Field("", role, text, column, means=means)


@dataclass(slots=True)
class Draft:
    kind: str
    language: Language = "english"
    answer: Answer | None = None
    lines: list[Line] = field(default_factory=list)

    def add(self, kind: str, *fields: Field) -> None:
        id = f"{kind}{len(self.lines) + 1}"
        named = (replace(each, id=f"{id}.{number}") for number, each in enumerate(fields, 1))
        self.lines.append(Line(id, kind, tuple(named)))

    def say(self, kind: str, *texts: str, role: str = "text") -> None:
        """A line of one field for each text that is not empty."""
        for text in filter(None, texts):
            self.add(kind, cell(role, text))
