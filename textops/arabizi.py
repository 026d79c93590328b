"""Arabic in Latin letters, with digits for the sounds that Latin lacks."""

import re
from functools import lru_cache

_LETTERS = dict(
    zip(
        "ابتثجحخدذرزسشصضطظعغفقكلمنهةىءأإآؤئ",
        "a b t th j 7 5 d th r z s sh s d t z 3 gh f q k l m n h a a 2 a i aa 2 2".split(),  # noqa: SIM905
        strict=True,
    )
)
_SEMIVOWELS = {"و": ("w", "oo"), "ي": ("y", "ee")}
_VOWEL_LETTERS = "اىةأإآ"
_WORD = re.compile("[\u0621-\u0652]+")


@lru_cache(maxsize=4096)
def transliterate(text: str) -> str:
    """Spells each Arabic word by rule and leaves the rest. Short vowels are a guess."""
    return _WORD.sub(lambda word: _spell(word[0]), text).replace("،", ",")


@lru_cache(maxsize=4096)
def _spell(word: str) -> str:
    word = "".join(letter for letter in word if letter in _LETTERS or letter in _SEMIVOWELS)
    if word.startswith("ال") and len(word) > 3:
        return "al " + _spell(word[2:])
    spelt = ""
    consonants = 0  # in a row, at the end of `spelt`
    for place, letter in enumerate(word):
        if letter in _SEMIVOWELS:
            glide, long_vowel = _SEMIVOWELS[letter]
            is_vowel = consonants > 0 and word[place + 1 : place + 2] not in tuple(_VOWEL_LETTERS)
            sound = long_vowel if is_vowel else glide
        else:
            is_vowel, sound = letter in _VOWEL_LETTERS, _LETTERS[letter]
        # Arabic starts no word with two consonants, and has no three in a row.
        if not is_vowel and (consonants == 2 or consonants == place == 1):
            spelt, consonants = spelt + "a", 0
        spelt += sound
        consonants = 0 if is_vowel else consonants + 1
    return spelt
