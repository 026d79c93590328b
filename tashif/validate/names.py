"""Finding known names among a line's tokens, with a tolerance that grows with their length."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tashif.validate.tokens import Token, name_tokens

_MOST_EDITS = 3
_SHORTEST_BARCODE = 8
_END = Token("", None, False)
_NUMBER = re.compile(r"\d+(?:[.,/]\d+)*")


def tolerance(length: int) -> int:
    """Edits allowed in a name of this many characters, spaces aside."""
    return 0 if length < 4 else 1 if length < 7 else 2 if length < 12 else _MOST_EDITS


class Alias(NamedTuple):
    spelling: str
    meaning: str
    digits_are_letters: bool = False  # Arabizi


class Match(NamedTuple):
    score: int
    edits: int
    meanings: frozenset[str]  # more than one when they fit equally well


class Mention(NamedTuple):
    start: int
    end: int
    match: Match


class NameTable:
    """Names are compared without their spaces, since OCR splits and joins words.

    The numbers in a name get no tolerance: `pipe 26mm` is neither `pipe 20mm` nor `pipe 25mm`.
    """

    def __init__(
        self,
        aliases: Iterable[Alias],
        edit_cost: int = 2,
        split: Callable[[str], Iterable[Token]] = name_tokens,
    ) -> None:
        """Of two overlapping names the longer wins, counted less `edit_cost` for each edit."""
        self._edit_cost = edit_cost
        self._meanings: dict[str, frozenset[str]] = {}
        self._numbers: dict[str, list[str]] = {}
        self._ending_in_number: set[str] = set()
        self._shelves: dict[tuple[str, int, int], list[str]] = {}  # by first number and lengths
        self._longest = 0
        self._most_tokens = 0
        for alias in aliases:
            self._add(alias, [token.text for token in split(alias.spelling)])
        self._known_numbers = {n for numbers in self._numbers.values() for n in numbers}
        self._within_reach = lru_cache(maxsize=4096)(self._shelved_near)
        self._nearest = lru_cache(maxsize=16_384)(self._search)
        self._spans = lru_cache(maxsize=8192)(self._find_spans)

    def _add(self, alias: Alias, texts: list[str]) -> None:
        key = _key(texts)
        if not key:
            return
        if key not in self._meanings:
            counted = [t for t in texts if not alias.digits_are_letters or _NUMBER.fullmatch(t)]
            numbers = self._numbers[key] = _NUMBER.findall(" ".join(counted))
            shelf = numbers[0] if numbers else "", len(key), _latin_length(key)
            self._shelves.setdefault(shelf, []).append(key)
        self._meanings[key] = self._meanings.get(key, frozenset()) | {alias.meaning}
        if _NUMBER.fullmatch(texts[-1]):
            self._ending_in_number.add(key)
        self._longest = max(self._longest, len(key))
        self._most_tokens = max(self._most_tokens, len(texts))

    def exactly(self, text: str) -> frozenset[str]:
        return self._meanings.get(text, frozenset())

    def best(self, texts: tuple[str, ...]) -> Match | None:
        """The name that these tokens, taken together, spell."""
        return self._nearest(texts)

    def mentions(self, tokens: Sequence[Token], skip: Sequence[bool]) -> list[Mention]:
        """Names that do not overlap, in reading order. A bare number is one only as a barcode."""
        found: list[Mention] = []
        run: list[str] = []
        for place, token in enumerate((*tokens, _END)):
            text = token.text
            if text and not skip[place] and (token.value is None or text in self._known_numbers):
                run.append(text)
            elif run:
                spans, first = self._spans(tuple(run)), place - len(run)
                found += [Mention(a + first, b + first, m) for a, b, m in spans] if first else spans
                run = []
        return found

    def _find_spans(self, run: tuple[str, ...]) -> tuple[Mention, ...]:
        candidates = []
        longest, most_tokens = self._longest + 2 * _MOST_EDITS, self._most_tokens + 2
        for start in range(len(run)):
            length = 0
            for end, text in enumerate(run[start : start + most_tokens], start + 1):
                length += len(text)
                if length > longest:
                    break
                if match := self._nearest(run[start:end]):
                    candidates.append(Mention(start, end, match))
        return tuple(_without_overlaps(candidates) if len(candidates) > 1 else candidates)

    def _search(self, texts: tuple[str, ...]) -> Match | None:
        key = _key(texts)
        numbers = [] if key.isalpha() else _NUMBER.findall(" ".join(texts))
        if len(key) < _SHORTEST_BARCODE and set(numbers).issuperset(texts):
            return None
        if key in self._meanings and self._fits(key, texts, numbers):
            return Match(len(key), 0, self._meanings[key])
        length, latin = len(key), _latin_length(key)
        close = _within_tolerance(key, self._within_reach("", length, latin))
        for number in self._known_numbers.intersection(numbers):
            close += _within_tolerance(key, self._within_reach(number, length, latin))
        return self._closest(close, texts, numbers) if close else None

    def _closest(
        self, close: list[tuple[str, int]], texts: tuple[str, ...], numbers: list[str]
    ) -> Match | None:
        near = [(edits, name) for name, edits in close if self._fits(name, texts, numbers)]
        if not near:
            return None
        fewest = min(near)[0]
        tied = [name for edits, name in near if edits == fewest]
        meanings = frozenset().union(*(self._meanings[name] for name in tied))
        return Match(max(map(len, tied)) - self._edit_cost * fewest, fewest, meanings)

    def _fits(self, name: str, texts: tuple[str, ...], numbers: list[str]) -> bool:
        """The name's numbers are all there, in order, and it swallows no count or price."""
        own, remaining = self._numbers[name], iter(numbers)
        if not numbers:
            return not own
        bare = [text for text in texts if text in numbers]
        if texts[-1] in bare and name not in self._ending_in_number:
            return False
        return all(n in remaining for n in own) and all(n in own for n in bare)

    def _shelved_near(self, number: str, length: int, latin: int) -> list[str]:
        """Names with this first number that a text of these lengths could be, the longest last.

        An edit changes the length of the Latin part, and that of the rest, by one at most.
        """
        return [
            name
            for own in range(length - _MOST_EDITS, length + _MOST_EDITS + 1)
            if tolerance(own) >= max(1, abs(own - length))
            for own_latin in range(latin - tolerance(own), latin + tolerance(own) + 1)
            if abs((own - own_latin) - (length - latin)) <= tolerance(own)
            for name in self._shelves.get((number, own, own_latin), ())
        ]


def _within_tolerance(key: str, names: list[str]) -> list[tuple[str, int]]:
    if not names:
        return []
    scorer, cutoff = Levenshtein.distance, tolerance(len(names[-1]))
    # Most texts are near no name, and `extractOne` says so sooner.
    if process.extractOne(key, names, scorer=scorer, score_cutoff=cutoff) is None:
        return []
    found = process.extract(key, names, scorer=scorer, score_cutoff=cutoff, limit=None)
    return [(name, edits) for name, edits, _ in found if edits <= tolerance(len(name))]


def _latin_length(key: str) -> int:
    return len(key.encode("ascii", "ignore"))


def _key(texts: Sequence[str]) -> str:
    return "".join(texts).replace("-", "")


def _without_overlaps(candidates: list[Mention]) -> list[Mention]:
    """Keeps the best of overlapping mentions. Equals pool their meanings, so neither wins."""
    kept: list[Mention] = []
    for mention in sorted(
        candidates, key=lambda m: (-m.match.score, m.match.edits, m.end - m.start)
    ):
        for place, (start, end, match) in enumerate(kept):
            if start < mention.end and mention.start < end:
                if match[:2] == mention.match[:2]:
                    pooled = match._replace(meanings=match.meanings | mention.match.meanings)
                    kept[place] = Mention(start, end, pooled)
                break
        else:
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)
