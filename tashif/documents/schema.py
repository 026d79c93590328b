"""The schema of an answer: its objects, its lists of rows, and the kind of each value.

Files and users give it as a JSON Schema. `x-kind` names a value's kind, and `x-listed` the list of
the catalogue that a name comes from. A path such as `items/3/price` leads to one value, and a
pattern such as `items/*/price` to that value in every row.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, get_args

from tashif.documents.scripts import TO_WESTERN
from tashif.errors import InputError

Kind = Literal["text", "name", "code", "number", "money", "date"]
Listed = Literal["", "items", "units"]
Json = dict[str, Any]

AMOUNTS: frozenset[Kind] = frozenset({"number", "money"})
FIGURES: frozenset[Kind] = AMOUNTS.union(["code", "date"])

_DEEPEST = 12
_ROW_NUMBER = re.compile(r"(?<![^/])\d+(?![^/])")
_WHOLE = r"(?:0|[1-9][\d,]*|[1-9]\d{0,2}(?:[. ]\d{3})+(?=,)|[1-9]\d{0,2}(?: \d{3})+)"
_MONEY = r"(?:\d[\d,]*\.\d{2,3}|\d[\d.]*,\d\d)"
_CURRENCY = "[$€£¥]|RM|[A-Z]{3} "
_NO_VALUE = ("", "-", "–", "—", "n/a", "na", "none", "null")  # these say nothing of a kind
# The first of these that all the texts at one place of an answer match is their kind.
_LOOKS: dict[Kind, re.Pattern[str]] = {
    "date": re.compile(
        r"\d{4}-\d\d-\d\d(?:T.*| \d\d?:\d\d.*)?|\d\d?([-/.])\d\d?\1(?:\d\d){1,2}"
        r"|(?:19|20)\d\d[/.年][01]?\d[/.月][0-3]?\d日?"
        r"|\d\d?[- ][^\W\d]{3,9}[- ]\d{4}|\d\d?-[^\W\d]{3}-\d\d|[^\W\d]{3,9} \d\d?, \d{4}"
    ),
    "number": re.compile(rf"-?(?:{_WHOLE}[.,]\d+|0|[1-9]\d{{0,6}}|[1-9]\d{{0,2}}(?:,\d{{3}})+)"),
    "money": re.compile(
        rf"(?:{_CURRENCY})? ?(?:-?{_MONEY}|\({_MONEY}\))(?: ?[€£]| [A-Z]{{3}}| [ء-ي][ء-ي.]{{1,4}})?"
    ),
    "code": re.compile(r"(?=.*\d)[A-Za-z\d/.#_-]+(?: \d[A-Z\d]*)*"),
}


@dataclass(frozen=True, slots=True, eq=False)
class Schema:
    """An object if it has `properties`, a list if it has `rows`, and otherwise one value."""

    properties: Mapping[str, "Schema"] = field(default_factory=dict)
    rows: "Schema | None" = None
    kind: Kind = "text"
    listed: Listed = ""
    description: str = ""
    default: str | None = None  # what an answer holds where the page shows no value
    has_kind: bool = False  # the JSON Schema states or implies it

    def at(self, path: str) -> "Schema | None":
        """What a path or a pattern leads to."""
        step, _, rest = path.partition("/")
        if found := self.rows or self.properties.get(step):
            return found.at(rest) if rest else found
        for key, part in self.properties.items():  # a user's key may hold a slash, as S/N does
            if f"{path}/".startswith(f"{key}/"):
                return part.at(path[len(key) + 1 :]) if path != key else part
        return None

    def values(self, pattern: str = "") -> Iterator[tuple[str, "Schema"]]:
        """Each value with its pattern."""
        children = {"*": self.rows} if self.rows else self.properties
        if not children:
            yield pattern, self
        for key, child in children.items():
            yield from child.values(joined(pattern, key))


def joined(path: str, step: str | int) -> str:
    return f"{path}/{step}" if path else str(step)


def pattern_of(path: str) -> str:
    return _ROW_NUMBER.sub("*", path)


@lru_cache(maxsize=64)
def value_names(schema: Schema) -> dict[Schema, str]:
    """What results call each value: its key, or its whole pattern where two share a key."""

    def keyed(part: Schema, key: str) -> Iterator[str]:
        if part.rows:
            yield from keyed(part.rows, key)
        elif not part.properties:
            yield key
        for own, child in part.properties.items():
            yield from keyed(child, own)

    keys = list(keyed(schema, "value"))
    uses = Counter(keys)
    named = zip(schema.values(), keys, strict=True)
    return {value: key if uses[key] == 1 else pattern for (pattern, value), key in named}


def infer_schema(*answers: Any) -> Json:
    """A JSON Schema for answers that come without one. Kinds are told from how the values look."""
    return _inferred(answers, 0)


def _inferred(nodes: Sequence[Any], depth: int) -> Json:
    if depth > _DEEPEST:
        raise InputError(f"An answer should be at most {_DEEPEST} levels deep.")
    if objects := [node for node in nodes if isinstance(node, dict) and node]:
        keys = dict.fromkeys(key for node in objects for key in node)
        parts = {key: _inferred([node.get(key) for node in objects], depth + 1) for key in keys}
        return {"type": "object", "properties": parts}
    if lists := [node for node in nodes if isinstance(node, list)]:
        rows = [row for node in lists for row in node]
        return {"type": "array", "items": _inferred(rows, depth + 1)}
    values = [node for node in nodes if node not in (None, "", {})]
    if values and all(type(value) in (int, float) for value in values):
        return {"type": ["number", "null"], "x-kind": "number"}
    texts = [" ".join(str(value).translate(TO_WESTERN).split()) for value in values]
    texts = [text for text in texts if text.casefold() not in _NO_VALUE]
    kinds = (kind for kind, look in _LOOKS.items() if texts and all(map(look.fullmatch, texts)))
    return {"type": ["string", "null"], "x-kind": next(kinds, "text")}


def completed_schema(json_schema: Json, inferred: Json, name: object) -> Json:
    """A user's schema written plainly, with the inferred kind wherever it states none."""

    def written(part: Schema, guess: Schema | None) -> Json:
        if part.rows:
            return {"type": "array", "items": written(part.rows, guess and guess.rows)}
        if part.properties:
            guesses = guess.properties if guess else {}
            parts = {key: written(each, guesses.get(key)) for key, each in part.properties.items()}
            return {"type": "object", "properties": parts}
        kind = part.kind if part.has_kind or guess is None else guess.kind
        notes = {"x-kind": kind, "x-listed": part.listed, "description": part.description}
        given = {key: note for key, note in notes.items() if note}
        return {"type": ["string", "number", "null"], **given}

    return written(read_schema(json_schema, str(name)), read_schema(inferred))


def read_schema(json_schema: Json, name: str = "The schema") -> Schema:
    """Raises InputError, which names the place, for what no answer can be scored by."""
    try:
        return _read(json.dumps(json_schema))
    except InputError as error:
        raise InputError(f"{name}, {error}") from None


@lru_cache(maxsize=64)
def _read(text: str) -> Schema:
    whole = json.loads(text)

    def part(node: Any, place: str) -> Schema:
        if not isinstance(node, dict) or place.count("/") > _DEEPEST:
            raise InputError(
                f"at {place or '/'}: should be an object, at most {_DEEPEST} levels deep."
            )
        if isinstance(target := node.get("$ref"), str):
            shared = whole.get("$defs") or whole.get("definitions") or {}
            beside = {key: value for key, value in node.items() if key != "$ref"}
            found = shared.get(target.rpartition("/")[2])
            return part(found and found | beside, f"{place}/$ref")
        if options := node.get("anyOf") or node.get("oneOf"):  # as pydantic writes "or null"
            beside = {key: value for key, value in node.items() if key not in ("anyOf", "oneOf")}
            given = next((o for o in options if o != {"type": "null"}), None)
            return part(given and given | beside, place)
        if isinstance(properties := node.get("properties"), dict) and properties:
            return Schema({key: part(each, f"{place}/{key}") for key, each in properties.items()})
        if "items" in node:
            return Schema(rows=part(node["items"], f"{place}/*"))
        kind, listed = node.get("x-kind") or _implied_kind(node), node.get("x-listed", "")
        for key, value, known in (("x-kind", kind, Kind), ("x-listed", listed, Listed)):
            if value not in get_args(known):
                choices = ", ".join(filter(None, get_args(known)))
                raise InputError(f"at {place}: {key} is {value!r}. Choose {choices}.")
        default = node.get("default")
        return Schema(
            kind=kind,
            listed=listed,
            description=str(node.get("description", "")),
            default=default if isinstance(default, str) else None,
            has_kind="x-kind" in node or kind != "text",
        )

    return part(whole, "")


def _implied_kind(node: Json) -> Kind:
    types = node.get("type")
    if node.get("format") in ("date", "date-time"):
        return "date"
    is_number = any(t in ("number", "integer") for t in (types if type(types) is list else [types]))
    return "number" if is_number else "text"
