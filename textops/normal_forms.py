"""The named normalisations that both truth and prediction go through before they are compared."""

import re
import unicodedata
from typing import Literal, get_args

from tashif.errors import InputError
from tashif.textops.ideographs import close_up
from tashif.textops.markup.blocks import ParsedText, without_styles
from tashif.textops.markup.markdown import read_markup
from tashif.textops.markup.wrappers import drop_wrappers

Profile = Literal["strict", "standard", "lenient"]
PROFILES: tuple[Profile, ...] = get_args(Profile)

# Raise this with any change that can move a score: results of different versions are not compared.
VERSION = 2

_INVISIBLES = "\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
_FORMS = "\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc"
_INVISIBLE = re.compile(f"[{_INVISIBLES}]")
_PRESENTATION_FORMS = re.compile(f"[{_FORMS}]+")
_TICKS = {"☑": "☒", "⊠": "☒", "🗹": "☒", "✔": "✓"}
_TICK = re.compile(f"([{''.join(_TICKS)}])\ufe0f?")
_ANY_TO_FOLD = re.compile(f"[{_INVISIBLES}{_FORMS}{''.join(_TICKS)}]")

_VOWEL_MARKS = (*range(0x0610, 0x061B), *range(0x064B, 0x0660), 0x0670, *range(0x06D6, 0x06DD))
_LENIENT = {
    **dict.fromkeys((*_VOWEL_MARKS, ord("ـ"), 0x200C, 0x200D)),
    **str.maketrans("أإآٱىیئؤةک", "اااايييوهك"),
    **str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬٪", "01234567890123456789.,%"),
    **str.maketrans("،؛؟‘’“”‐‑–—−□", ",;?''\"\"-----☐"),
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
}


def normalize(text: str, profile: Profile = "standard", *, keep_lines: bool = False) -> str:
    """The text as it is scored. Past `strict` it is one line, unless `keep_lines` is set."""
    if check_profile(profile) == "strict":
        return unicodedata.normalize("NFC", unify_line_ends(text)).rstrip("\n")
    text = fold_characters(without_styles(parse_text(text).marked_text()), profile)
    if keep_lines:
        return "\n".join(filter(None, map(fold_spaces, text.split("\n"))))
    return fold_spaces(text)


def parse_text(text: str) -> ParsedText:
    """The blocks of a reply or a truth, whatever it is wrapped in."""
    return read_markup(unwrap(text))


def check_profile(profile: str) -> Profile:
    for known in PROFILES:
        if profile == known:
            return known
    raise InputError(f"There is no normalisation {profile!r}. Choose {', '.join(PROFILES)}.")


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def unwrap(text: str) -> str:
    """A reply without its wrappers and direction marks, and with its Markdown still in place."""
    return drop_wrappers(unify_line_ends(text if text.isascii() else _INVISIBLE.sub("", text)))


def fold_characters(text: str, profile: Profile) -> str:
    if not text.isascii():
        if profile != "strict" and _ANY_TO_FOLD.search(text):
            text = _PRESENTATION_FORMS.sub(_plain_letters, _INVISIBLE.sub("", text))
            text = _TICK.sub(lambda tick: _TICKS[tick[1]], text)
        text = _composed(text)
        if profile == "lenient":
            text = _composed(text.translate(_LENIENT))
    return fold_case(text) if profile == "lenient" else text


def lenient_folds() -> dict[str, str]:
    """What `lenient` puts for each character that it changes, apart from its case."""
    return {chr(code): chr(code).translate(_LENIENT) for code in _LENIENT}


def fold_case(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


def fold_spaces(text: str) -> str:
    return close_up(" ".join(text.split()))


def _composed(text: str) -> str:
    """NFC line by line: one misplaced mark would put the whole page on the slow path."""
    return "\n".join([unicodedata.normalize("NFC", line) for line in text.split("\n")])


def _plain_letters(forms: re.Match[str]) -> str:
    # An isolated vowel mark decomposes to a space and the mark; the space was never on the page.
    return re.sub(" (?=[\u064b-\u0652])", "", unicodedata.normalize("NFKC", forms[0]))
