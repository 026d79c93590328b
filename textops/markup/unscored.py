"""How truth marks ink that its annotators did not transcribe."""

import re

UNSCORED = "[[unscored]]"

SPAN = re.compile(r"\[\[unscored(?::([^\[\]]*))?\]\]")


def unscored(text: str) -> str:
    """The mark for a span that holds this text, whose length sets how much may be read there."""
    inside = " ".join(text.replace("[", "(").replace("]", ")").split())
    return f"[[unscored:{inside}]]" if inside else UNSCORED


def has_unscored(text: str) -> bool:
    return bool(SPAN.search(text))


def without_marks(text: str) -> str:
    """For formats that have no such mark: whatever text a span holds, or nothing."""
    if not has_unscored(text):
        return text
    lines = (
        " ".join(SPAN.sub(lambda span: span[1] or "", line).split()) or None
        if has_unscored(line)
        else line
        for line in text.split("\n")
    )
    return "\n".join(line for line in lines if line is not None)
