"""Text from users' files in the form that truth takes."""

import unicodedata

import regex

_INVISIBLE = regex.compile(r"[\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\xad]")
_PRESENTATION_FORMS = regex.compile(r"[\ufb00-\ufd3d\ufd50-\ufdfb\ufe70-\ufefc\u2f00-\u2fd5]+")


def truth_form(text: str) -> str:
    """NFC, with plain letters for presentation forms and no direction marks."""
    if text.isascii():
        return text
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
