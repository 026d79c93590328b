"""The words that exports use for headings, months, currencies and totals."""

import tomllib
from importlib.resources import files
from typing import Any

from tashif.documents.records.cells import bare_words, folded

_WORDS = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))

HEADINGS: dict[str, list[str]] = _WORDS["headings"]
PREFERRED: dict[str, dict[str, list[str]]] = _WORDS["preferred"]
OF_A_PARTY: dict[str, dict[str, Any]] = _WORDS["of_a_party"]
TOTALS, TAXES, WEAK_TOTALS, TOTAL_FILLERS, WIDER_TOTALS = (
    frozenset(bare_words(" ".join(_WORDS[name])))
    for name in ("totals", "taxes", "weak_totals", "total_fillers", "wider_totals")
)
CREDIT_NOTES = frozenset(map(folded, _WORDS["credit_notes"]))
HIJRI = frozenset(map(folded, _WORDS["hijri"]))
DATE_FILLERS = frozenset(map(folded, _WORDS["date_fillers"]))
MONTHS = {folded(name): n for n, names in enumerate(_WORDS["months"], 1) for name in names}
KINDS: dict[str, str] = {
    folded(name): kind for kind, names in _WORDS["kinds"].items() for name in names
}
_CURRENCIES = {
    folded(name) or name: code for code, names in _WORDS["currencies"].items() for name in names
}


def currency_code(text: str) -> str | None:
    return _CURRENCIES.get(folded(text) or text)
