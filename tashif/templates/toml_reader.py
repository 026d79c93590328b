"""Reads a template's TOML, and says in the template's own terms what is wrong with it."""

import difflib
import tomllib
from functools import lru_cache
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from tashif.documents.parsed_values import unusable_values
from tashif.documents.problems import Problems
from tashif.errors import InputError
from tashif.templates.toml_format import TomlTemplate


@lru_cache(maxsize=32)
def parse_template(name: str, text: str) -> TomlTemplate:
    try:
        content = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{name}: not valid TOML: {error}.{_syntax_hint(text)}") from error
    except ValueError as error:  # Python reads no integer of thousands of digits
        raise InputError(f"{name}: holds a number that is far too long. Shorten it.") from error
    Problems(name, [f"{fault}." for fault in unusable_values(content)]).raise_any()
    version = content.get("schema_version")
    if isinstance(version, int) and version > 1:
        raise InputError(
            f"{name}: schema_version is {version}, and this tashif reads 1. Upgrade tashif."
        )
    try:
        return TomlTemplate.model_validate(content)
    except ValidationError as error:
        Problems(name, [_describe(fault) for fault in error.errors()]).raise_any()
        raise


def _syntax_hint(text: str) -> str:
    if text.lstrip().startswith("```"):
        return " Remove the ``` lines around it."
    if any(mark in text for mark in "“”‘’"):
        return ' Put text in straight quotes ("), not curly ones.'
    if "\\" in text:
        return " In a file's path, write / for \\."
    if "\xa0" in text:
        return " Replace its no-break spaces with plain ones."
    return ""


def _describe(fault: ErrorDetails) -> str:
    path = [part for part in fault["loc"] if part != "[key]"]
    place = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in path).lstrip(".")
    if fault["type"] == "missing":
        if path and isinstance(path[-1], int):
            return f"{place.rpartition('[')[0]}: has too few numbers."
        cure = " Begin the file with `schema_version = 1`." if place == "schema_version" else ""
        return f"{place}: is missing.{cure}"
    if place == "schema_version":
        return f"{place}: should be 1, without quotes (found {fault['input']!r:.60})."
    if fault["type"] == "extra_forbidden":
        known = _keys_at(path[:-1])
        close = difflib.get_close_matches(str(path[-1]).lower(), known, 1)
        cure = f"Did you mean `{close[0]}`?" if close else f"The keys here are {', '.join(known)}."
        return f"{place}: is not a known key. {cure}"
    message = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    message = (
        message.replace("a valid tuple", "a list").replace("Tuple ", "").replace("String ", "")
    )
    if "[key]" in fault["loc"]:
        return f"{place}: is not a known key. It {message}."
    found = (
        f" (found {fault['input']!r:.60})" if isinstance(fault["input"], str | int | float) else ""
    )
    return f"{place or 'the template'}: {message}{found}."


def _keys_at(path: list[int | str]) -> list[str]:
    section: Any = TomlTemplate
    for key in path:
        if isinstance(key, str):
            kind = section.model_fields[key].annotation
            options = (option for option in (*get_args(kind), kind) if isinstance(option, type))
            section = next(option for option in options if issubclass(option, BaseModel))
    return list(section.model_fields)
