"""Writes clauses of small print that say the same in English and Arabic.

A clause is a pair of patterns. They add to the notation of `corpus/grammar.py`, in which each
language makes its own choices, the choices that both must share:

(a|b|c)      the same option as in the other language's parentheses of the same rank
(x:a|b|c)    the same option as in its parentheses named x, wherever they stand
@fault       one pair from a list in `small_print.toml`; @fault2 is another
{few}        a figure, drawn anew for each clause
"""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from random import Random

from tashif.documents.corpus.grammar import Filler, capitalised, choices_of
from tashif.documents.glossary import Term
from tashif.documents.gulf.countries import GulfCountry
from tashif.documents.gulf.parties import draw_person
from tashif.documents.gulf.tables import read_table, term

_SHARED_CHOICE = re.compile(r"\((?:([a-z]):)?([^()]*)\)")
_LISTED = re.compile(r"@([a-z]+)(\d?)")
_SLOT = re.compile(r"\{(\w+)\}")


class ClauseWriter:
    """One paper's. `agreed` fixes those figures that its page states elsewhere."""

    def __init__(self, country: GulfCountry, rng: Random, agreed: Mapping[str, str]) -> None:
        self._table, self._country = read_table("small_print"), country
        self._rng, self._agreed = rng, agreed
        self._english, self._arabic = (Filler(self._table[k], rng) for k in ("english", "arabic"))

    def draw(self, topics: Sequence[str], how_many: int) -> list[Term]:
        pairs = [pair for topic in topics for pair in read_table("clauses")[topic]]
        return [self.write(pair) for pair in self._rng.sample(pairs, how_many)]

    def write(self, pair: str) -> Term:
        figures = Filler({**self._table["figures"], **self._agreed}, self._rng)

        def figure(slot: re.Match[str]) -> str:
            return figures.fill(slot[0]) if slot[1] in self._table["figures"] else slot[0]

        english, arabic = (_SLOT.sub(figure, side) for side in self._settled(term(pair)))
        return Term(capitalised(self._english.fill(english)), self._arabic.fill(arabic))

    def _settled(self, pattern: Term) -> tuple[str, str]:
        """Both patterns, with the choices that they share made."""
        chosen: dict[str | int, int] = {}
        listed: dict[str, tuple[str, str]] = {}

        def settle(text: str, side: int) -> str:
            ranks = count()

            def choose(match: re.Match[str]) -> str:
                options = choices_of(match[2])
                key = match[1] or next(ranks)
                return options[chosen.setdefault(key, self._rng.randrange(len(options)))]

            def take(match: re.Match[str]) -> str:
                while match[0] not in listed:
                    if (drawn := self._listed(match[1])) not in listed.values():
                        listed[match[0]] = drawn
                return listed[match[0]][side]

            return _LISTED.sub(take, _SHARED_CHOICE.sub(choose, text))

        return settle(pattern.english, 0), settle(pattern.arabic, 1)

    def _listed(self, name: str) -> tuple[str, str]:
        if name == "person":
            drawn = draw_person(self._rng)
        elif name == "city":
            drawn = self._rng.choice(self._country.cities)
        else:
            drawn = term(self._rng.choice(self._table["lists"][name]))
        return self._settled(drawn)
