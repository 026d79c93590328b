"""Values that JSON and TOML can hold, but that no sum can be done with or no file can be given."""

import re
from collections.abc import Iterator
from typing import Any

_LARGEST = 2**53  # of the whole numbers that every reader of JSON keeps exactly
_LARGEST_SETTING = 2**256
_SETTINGS = frozenset({"settings", "seed"})  # keys whose numbers are only recorded
_DEEPEST = 100
_SURROGATE = re.compile("[\ud800-\udfff]")


def unusable_values(content: Any) -> list[str]:
    """Each fault of a parsed file after the key that it is at: `samples.3.rung: the number ...`."""
    return [
        f"{'.'.join(place).encode(errors='backslashreplace').decode():.200}: {fault}"
        for place, fault in _faults(content, (), _LARGEST)
    ]


def _faults(
    content: Any, place: tuple[str, ...], largest: int
) -> Iterator[tuple[tuple[str, ...], str]]:
    if len(place) > _DEEPEST:
        yield place, "it is nested too deeply"
    elif isinstance(content, dict | list | tuple):
        for key, value in content.items() if isinstance(content, dict) else enumerate(content):
            limit = _LARGEST_SETTING if key in _SETTINGS else largest
            if _is_broken_text(key) or _is_broken_text(value):
                yield (*place, str(key)), "the text holds half of a character (a lone surrogate)"
            elif isinstance(value, int | float):
                if not abs(value) <= limit:
                    yield (*place, str(key)), "the number is far too large, or is not a number"
            elif not isinstance(value, str):
                yield from _faults(value, (*place, str(key)), limit)


def _is_broken_text(value: object) -> bool:
    return isinstance(value, str) and not value.isascii() and bool(_SURROGATE.search(value))
