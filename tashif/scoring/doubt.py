"""The ways in which a reply says that it could not read something, or is unsure of it."""

import re

_WORDS = (
    r"unreadable|illegible|unscored|redacted|not (?:legible|readable|visible)"
    r"|غير (?:مقروءة?|واضحة?)|无法(?:识别|辨认)|無法(?:識別|辨認)|看不清"
)
_ONLY_IN_BRACKETS = (
    r"unclear|uncertain|obscured|covered|hidden|blacked out|smudged|torn|missing|blank|empty"
)
_NOTE = re.compile(
    rf"[\[(<]+[^\[\]()<>\d\n]{{0,30}}?(?:{_WORDS}|{_ONLY_IN_BRACKETS})[^\[\]()<>\d\n]{{0,40}}[\])>]+"
    rf"|{_WORDS}",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(rf"n/?a|none|null|nil|unknown|x{{3,}}|{_ONLY_IN_BRACKETS}", re.IGNORECASE)
_SIGN = re.compile(r"[?؟？\ufffd…█■□]|\.{3}|\*{2}|_{2}|\[[^\]]*\]|\bor\b")
_SIGN_AFTER = re.compile(r" {0,2}[\[(]?[?؟？]|\]")


def notes_as_queries(text: str, printed: str = "") -> str:
    """With a question mark for each note such as [illegible], unless it is `printed` too."""
    return _NOTE.sub(lambda note: note[0] if note[0] in printed else " ? ", text)


def says_nothing(text: str | None) -> bool:
    """No text, or only a note that it cannot be read."""
    if text is None:
        return True
    rest = notes_as_queries(text)
    return "?" in rest and not any(map(str.isalnum, rest))


def claims_no_value(text: str | None) -> bool:
    """As `says_nothing`, with what is written in a place that holds nothing: a dash, or N/A."""
    rest = notes_as_queries(text or "")
    return not any(map(str.isalnum, rest)) or bool(_NO_VALUE.fullmatch(rest.strip(" []()<>.*_")))


def shows_doubt(given: str, printed: str, after: str = "") -> bool:
    """Whether `given`, or the text `after` it, has a sign of doubt that is not printed."""
    own, given = _SIGN.findall(printed), notes_as_queries(given)
    return len(_SIGN.findall(given)) > len(own) or bool(_SIGN_AFTER.match(notes_as_queries(after)))
