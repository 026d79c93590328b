"""A user's own answers, a JSON file for each scan, and the schema that they share."""

import json
import logging
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tashif.documents.parsed_values import unusable_values
from tashif.documents.problems import Problems
from tashif.documents.schema import (
    Json,
    Schema,
    completed_schema,
    infer_schema,
    joined,
    read_schema,
)
from tashif.documents.text_files import invalid_json, read_text, refuse_special_file
from tashif.errors import InputError
from tashif.messages import listing, some_of
from tashif.scans.conventions import follow_conventions
from tashif.scans.folder import visible_files

logger = logging.getLogger(__name__)

_NAMING = "that of scan.jpg is scan.json."
_MAX_BYTES = 1 << 20
_EXACT_DIGITS = 15  # that every reader of JSON keeps


class AnswerFiles(Mapping[str, Json]):
    """By the file's place without its suffix. Each is read when a scan asks for it."""

    def __init__(self, folder: Path, schema: Path | None) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder. --answers takes one that holds STEM.json.")
        self.folder, self._schema = folder, schema
        no_answer = schema and schema.resolve()
        self.paths = {
            unicodedata.normalize("NFC", path.relative_to(folder).with_suffix("").as_posix()): path
            for path in visible_files(folder)
            if path.suffix.lower() == ".json" and path.resolve() != no_answer
        }
        if not self.paths:
            raise InputError(f"{folder} holds no answer: {_NAMING}")
        self.read: dict[str, Json] = {}

    def __getitem__(self, name: str) -> Json:
        if name not in self.read:
            self.read[name] = _read_object(self.paths[name])
        return self.read[name]

    def __contains__(self, name: object) -> bool:
        return name in self.paths

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)

    def holds(self, answer: Json | None) -> bool:
        """False for an answer that came with an imported set."""
        return id(answer) in map(id, self.read.values())

    def checked_schema(self) -> Json:
        """That of the answers read so far. Kinds that the user's schema lacks are inferred."""
        if not self.read:
            raise InputError(f"No answer in {self.folder} has the name of a scan: {_NAMING}")
        json_schema = infer_schema(*self.read.values())
        if path := self._schema:
            json_schema = completed_schema(_read_object(path), json_schema, path)
            if "properties" not in json_schema:
                raise InputError(
                    f"{path}: has no `properties`, so it is not the JSON Schema of an object. "
                    "Leave out --schema to have one inferred."
                )
        schema, problems = read_schema(json_schema), Problems(str(self.folder))
        for name, answer in self.read.items():
            for misfit in _misfits(answer, schema):
                problems.add(f"{self.paths[name]}: {misfit}.")
        problems.raise_any()
        if rewritten := follow_conventions(self.read.values(), schema):
            logger.warning("%s: read %s.", self.folder, "; ".join(rewritten))
        given = read_schema(infer_schema(*self.read.values())).values()
        if spare := [pattern for pattern, _ in given if not schema.at(pattern)]:
            logger.warning("Not in the schema, and so not scored: %s.", some_of(spare, 40))
        if unused := [str(path) for name, path in self.paths.items() if name not in self.read]:
            logger.warning("No scan was taken for %s.", some_of(unused))
        return json_schema


def _misfits(node: Any, schema: Schema, path: str = "") -> Iterator[str]:
    """Where an answer has a list, an object or a value, and its schema has another of them."""
    shapes: dict[type, str] = {list: "a list", dict: "an object"}
    wanted = "a list" if schema.rows else "an object" if schema.properties else "a value"
    if node in (None, "", [], {}):
        return
    if (given := shapes.get(type(node), "a value")) != wanted:
        yield f"{path} is {given}, but the schema or the other answers have {wanted} there"
    elif schema.rows:
        for number, row in enumerate(node):
            yield from _misfits(row, schema.rows, joined(path, number))
    else:
        for key, part in schema.properties.items():
            yield from _misfits(node.get(key), part, joined(path, key))


def _read_object(path: Path) -> Json:
    def without_doubles(pairs: list[tuple[str, Any]]) -> Json:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                raise InputError(f"{path}: an object has the key {key!r} twice; keep one.")
        return dict(pairs)

    refuse_special_file(path)
    try:
        found = json.loads(
            read_text(path, _MAX_BYTES),
            object_pairs_hook=without_doubles,
            parse_int=lambda text: int(text) if len(text) <= _EXACT_DIGITS else text,
            parse_float=_exact,
        )
    except json.JSONDecodeError as error:
        raise invalid_json(error, path) from error
    except RecursionError as error:
        raise InputError(f"{path}: is nested too deeply.") from error
    if not isinstance(found, dict) or not found:
        raise InputError(f'{path}: should be a JSON object with keys, such as {{"items": [...]}}.')
    if faults := unusable_values(found):
        raise InputError(listing(f"{path}:", faults))
    return found


def _exact(text: str) -> float | str:
    """As text where a float would lose digits."""
    digits = text.lower().partition("e")[0].replace(".", "").strip("-0")
    return float(text) if len(digits) <= _EXACT_DIGITS else text
