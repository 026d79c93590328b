"""An answer as a target for training: each name and code as its page prints it.

A set's answer gives the catalogue's name, `red lentils`, where the page may show only the Arabic.
Numbers and dates keep the answer's notation, which is the one that the extraction prompt asks for.
"""

import re
from collections.abc import Callable
from typing import Any

from tashif.dataset.schema import Annotation
from tashif.documents.catalogue import Catalogue
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.schema import AMOUNTS, Schema, infer_schema, joined, read_schema
from tashif.scoring.listed_names import listed_name


class _NotOnThePageError(Exception):
    pass


def schema_of(annotation: Annotation) -> Schema:
    answer = annotation.answer or annotation.key_values or {}
    is_order = annotation.answer and set(answer) == set(ORDER_SCHEMA["properties"])
    return read_schema(
        annotation.answer_schema or (ORDER_SCHEMA if is_order else infer_schema(answer))
    )


def printed_answer(annotation: Annotation, text: str, catalogue: Catalogue) -> Any:
    """None without an answer, or if one of its values is not known to be on the page or absent."""
    answer = annotation.answer or annotation.key_values
    if not answer:
        return None
    schema = schema_of(annotation)
    shown = [field for field in annotation.fields if field.status in ("printed", "handwritten")]
    by_path: dict[str | None, list[str]] = {}
    for field in shown:
        by_path.setdefault(field.path, []).append(field.text)
    has_paths = any(by_path)
    search = _NameSearch([(field.role, field.text) for field in shown], text, catalogue)

    def as_printed(path: str, value: Any) -> Any:
        part = schema.at(path)
        if value == "" and annotation.answer and part and part.default is None:
            raise _NotOnThePageError  # the label leaves it open, so no reply is known to be right
        if not (part and value and isinstance(value, str)) or part.kind in (*AMOUNTS, "date"):
            return value
        if texts := list(filter(None, by_path.get(path, ()))):
            return value if value in texts else texts[0]
        if not part.listed or not text:
            return value
        return None if has_paths else search.find(value, part)

    try:
        return with_values(answer, as_printed)
    except _NotOnThePageError:
        return None


def with_values(node: Any, change: Callable[[str, Any], Any], path: str = "") -> Any:
    """The JSON with each value replaced by `change(path, value)`."""
    if isinstance(node, dict):
        return {key: with_values(each, change, joined(path, key)) for key, each in node.items()}
    if isinstance(node, list):
        return [with_values(each, change, joined(path, n)) for n, each in enumerate(node)]
    return change(path, node)


class _NameSearch:
    """Finds an answer's items and units, row by row, where no field says which value it holds."""

    def __init__(self, fields: list[tuple[str, str]], text: str, catalogue: Catalogue) -> None:
        self._fields = dict(enumerate(fields))  # the role and text of each that is still unclaimed
        self._text = text
        self._catalogue = catalogue
        self._row = 0  # the place of the last item among the fields

    def find(self, value: str, part: Schema) -> str:
        role = part.listed.removesuffix("s")
        places = [place for place, field in self._fields.items() if field[0] == role]
        if role == "unit":  # it stands on either side of its item
            places.sort(key=lambda place: (abs(place - self._row), -place))
        for place in places:
            printed = self._fields[place][1]
            if value in (printed, listed_name(printed, part.listed, self._catalogue, self._text)):
                self._row = place if role == "item" else self._row
                del self._fields[place]
                return printed
        if role == "item":
            names = [name for item in self._catalogue.items_called(value) for name in item.names]
        else:
            names = list(unit.names) if (unit := self._catalogue.unit_called(value)) else []
        for name in (value, *names):
            pattern = r"\s+".join(map(re.escape, name.split()))
            if found := re.search(rf"(?<![^\W\d]){pattern}(?!\w)", self._text, re.IGNORECASE):
                return " ".join(found[0].split())
        raise _NotOnThePageError
