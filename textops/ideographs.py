"""Scripts that are written without spaces between words."""

import re

# The inside of a character class: Han, kana, bopomofo and their full-width punctuation.
IDEOGRAPH = (
    "\u2e80-\u2fdf\u3001-\u312f\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\ufe30-\ufe4f"
    "\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff9f\U00020000-\U000323af"
)

_ANY = re.compile(f"[{IDEOGRAPH}]")
_SPACE_BESIDE = re.compile(f" (?:(?<=[{IDEOGRAPH}] )|(?=[{IDEOGRAPH}]))")


def has_ideographs(text: str) -> bool:
    return not text.isascii() and _ANY.search(text) is not None


def close_up(text: str) -> str:
    """Drop single spaces beside ideographs, where they carry no meaning."""
    return _SPACE_BESIDE.sub("", text) if has_ideographs(text) else text
