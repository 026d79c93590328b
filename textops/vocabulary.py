"""Known words inside a field, and their other forms: translated, in Arabizi, or shortened."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tashif.documents import countries
from tashif.documents.glossary import TERMS, Term
from tashif.documents.months import MONTHS

Replacement = tuple[int, str, str]  # position, old, new

_TERMS = (
    *TERMS.values(),
    *countries.COMPANY_NAMES,
    *(term for c in countries.COUNTRIES for term in (c.name, *c.places)),
    *(Term(month.english, month.arabic, month.arabizi, month.short) for month in MONTHS),
)
_CURRENCIES = tuple(country.currency for country in countries.COUNTRIES)


class Vocabulary:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._forms: dict[str, str] = {}
        for old, new in pairs:
            if new and new != old:
                self._forms.setdefault(old, new)
        longest_first = sorted(self._forms, key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")
        self.replacements = lru_cache(maxsize=8192)(self._find)

    def _find(self, text: str) -> tuple[Replacement, ...]:
        return tuple((m.start(), m[0], self._forms[m[0]]) for m in self._pattern.finditer(text))

    def replace_all(self, text: str) -> str:
        for at, old, new in reversed(self.replacements(text)):
            text = text[:at] + new + text[at + len(old) :]
        return text


# A currency goes into Arabic only: the word for riyal does not say whose it is.
INTO_ARABIC = Vocabulary(
    [(term.english, term.arabic) for term in _TERMS + _CURRENCIES]
    + [(term.short, term.arabic) for term in _TERMS if term.short]
)
INTO_ENGLISH = Vocabulary((term.arabic, term.english) for term in _TERMS)
INTO_ARABIZI = Vocabulary((term.arabic, term.arabizi) for term in _TERMS + _CURRENCIES)
SHORT_FORMS = Vocabulary((term.english, term.short) for term in _TERMS + _CURRENCIES)
