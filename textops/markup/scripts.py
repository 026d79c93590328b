"""One spelling for raised and lowered text: Unicode's own characters, or else `^{...}`."""

import re

_ABOVE = dict(
    zip(
        "0123456789+-=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
        strict=True,
    )
)
_BELOW = dict(
    zip("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
_LEVEL = {ord(small): plain for forms in (_ABOVE, _BELOW) for plain, small in forms.items()}
_DASHES = str.maketrans("−–", "--")
_ONE_FORM = frozenset(" ,.[]*†‡§¶®©™°'′″")  # signs that are typed alike at any height
# Transcribers write "1st" whether or not its ending is raised.
_RAISED_WORDS = {"TM": "™", "∘": "°"} | {ending: ending for ending in ("st", "nd", "rd", "th")}

SMALL_RUN = re.compile(
    f"(?P<sup>[{''.join(_ABOVE.values())}]+)|(?P<sub>[{''.join(_BELOW.values())}]+)"
)


def raised(text: str) -> str:
    return _RAISED_WORDS.get(text) or _small(text, _ABOVE, "^")


def lowered(text: str) -> str:
    return _small(text, _BELOW, "_")


def levelled(text: str) -> str:
    """Unicode's raised and lowered characters as ordinary ones."""
    return text.translate(_LEVEL)


def _small(text: str, forms: dict[str, str], sign: str) -> str:
    text = text.translate(_DASHES)
    if all(letter in forms or letter in _ONE_FORM for letter in text):
        return "".join(forms.get(letter, letter) for letter in text)
    return f"{sign}{{{text}}}"
