"""Keys and passwords among an engine's options, kept out of every result, report and message."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any
from urllib.parse import quote, quote_plus

HIDDEN = "[hidden]"

_SECRET_NAME = re.compile(
    r"api.?key|secret(?!ar)|passw|passphrase|credential|cookie|authorization"
    r"|(?<![a-z])auth(?![a-z])|(access|auth|bearer|session|subscription).?(key|token)",
    re.IGNORECASE,
)
# `key="total"` and `eos_token="</s>"` are settings, so here the value must also look random.
_DOUBTFUL_NAME = re.compile(r"(key|token|signature|sig)$", re.IGNORECASE)
_SECRET_VALUE = re.compile(r"\bBearer +(\S{8,})|\b((?:sk-|hf_|gsk_|xai-|AIza)[\w-]{8,})")
_NAMED_VALUE = re.compile(r"([\w-]+)(?:=|: *)(?:Basic +|Bearer +)?([^\s&]+)")
_LONGEST_WORD = 16
_SHORTEST_KEY = 8


class Secrets:
    def __init__(self, secrets: Iterable[str]) -> None:
        spellings = {
            spelling
            for secret in filter(None, secrets)
            for spelling in (
                secret,
                json.dumps(secret)[1:-1],
                json.dumps(secret)[1:-1].replace("/", r"\/"),
                quote(secret, safe="", errors="replace"),
                quote_plus(secret, errors="replace"),
            )
        }
        self._spellings = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))

    def hide(self, message: str) -> str:
        return _without(message, self._spellings)

    def hide_in_reply(self, reply: str) -> str:
        """A stand-in for a key, such as EMPTY or 1234, stays: the page may well say that."""
        return _without(reply, filter(_is_unlike_print, self._spellings))


def secrets_in(value: object, name: str = "") -> Iterator[str]:
    """The secrets in a JSON value, known by their names or by their shape."""
    if isinstance(value, str):
        if _is_secret(name, value):
            yield value
        yield from (bearer or key for bearer, key in _SECRET_VALUE.findall(value))
        yield from (text for key, text in _NAMED_VALUE.findall(value) if _is_secret(key, text))
    for member, member_name in _members(value, name):
        yield from secrets_in(member, member_name)


def without_secrets(settings: Mapping[str, Any], known: Iterable[str] = ()) -> dict[str, Any]:
    """The settings with each of their secrets hidden, and each of the `known` ones."""
    everywhere = Secrets([*secrets_in(settings), *known])

    def cleaned(value: Any, name: str) -> Any:
        if isinstance(value, str):
            return Secrets(secrets_in(value, name)).hide(everywhere.hide_in_reply(value))
        members = [cleaned(*member) for member in _members(value, name)]
        if isinstance(value, Mapping):
            return dict(zip(value, members, strict=True))
        return members or value

    return dict(cleaned(settings, ""))


def _members(value: object, name: str) -> Iterator[tuple[object, str]]:
    """Each member of a JSON value, with what names it: its key, or the flag before it."""
    if isinstance(value, Mapping):
        for key, member in value.items():
            yield member, name if _SECRET_NAME.search(name) else str(key)
    elif isinstance(value, list | tuple):
        for before, member in pairwise(("", *value)):
            is_flag = isinstance(before, str) and before.startswith("-") and "=" not in before
            yield member, before if is_flag else name


def _is_secret(name: str, value: str) -> bool:
    if _SECRET_NAME.search(name):
        return True
    looks_random = len(value) >= _LONGEST_WORD or any(map(str.isdigit, value))
    return looks_random and bool(_DOUBTFUL_NAME.search(name))


def _is_unlike_print(secret: str) -> bool:
    is_mixed = not secret.isalpha() and any(map(str.isalpha, secret))
    return len(secret) >= (_SHORTEST_KEY if is_mixed else _LONGEST_WORD)


def _without(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, HIDDEN)
    return text
