"""The schema of an answer: its objects, its lists of rows, and the kind of each value.

Files and users give it as a JSON Schema. `x-kind` names a value's kind, and `x-listed` the list of
the catalogue that a name comes from. A path such as `items/3/price` leads to one value, and a
pattern such as `items/*/price` to that value in every row.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, get_args

from tashif.errors import InputError

Kind = Literal["text", "name", "code", "number", "money", "date"]
Listed = Literal["", "items", "units"]
Json = dict[str, Any]

_DEEPEST = 12


@dataclass(frozen=True, slots=True, eq=False)
class Schema:
    """An object if it has `properties`, a list if it has `rows`, and otherwise one value."""

    properties: Mapping[str, "Schema"] = field(default_factory=dict)
    rows: "Schema | None" = None
    kind: Kind = "text"
    listed: Listed = ""
    description: str = ""
    default: str | None = None  # what an answer holds where the page shows no value

    def at(self, path: str) -> "Schema | None":
        """What a path or a pattern leads to."""
        found: Schema | None = self
        for step in path.split("/"):
            found = found and (found.rows or found.properties.get(step))
        return found

    def values(self, pattern: str = "") -> Iterator[tuple[str, "Schema"]]:
        """Each value with its pattern."""
        children = {"*": self.rows} if self.rows else self.properties
        if not children:
            yield pattern, self
        for key, child in children.items():
            yield from child.values(f"{pattern}/{key}" if pattern else key)


def read_schema(json_schema: Json, name: str = "The schema") -> Schema:
    """Raises InputError, which names the place, for what no answer can be scored by."""
    return _read(json.dumps(json_schema), name)


@lru_cache(maxsize=64)
def _read(text: str, name: str) -> Schema:
    whole = json.loads(text)

    def part(node: Any, place: str) -> Schema:
        if not isinstance(node, dict) or place.count("/") > _DEEPEST:
            raise InputError(
                f"{name}, at {place or '/'}: should be an object, at most {_DEEPEST} levels deep."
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
                raise InputError(f"{name}, at {place}: {key} is {value!r}. Choose {choices}.")
        default = node.get("default")
        return Schema(
            kind=kind,
            listed=listed,
            description=str(node.get("description", "")),
            default=default if isinstance(default, str) else None,
        )

    return part(whole, "")


def _implied_kind(node: Json) -> Kind:
    types = node.get("type")
    if node.get("format") in ("date", "date-time"):
        return "date"
    is_number = any(t in ("number", "integer") for t in (types if type(types) is list else [types]))
    return "number" if is_number else "text"
