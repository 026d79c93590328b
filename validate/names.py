"""Finding known names among a line's tokens, with a tolerance that grows with their length."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tashif.validate.tokens import Token, name_tokens

_MOST_EDITS = 3
_NUMBER = re.compile(r"\d+(?:[.,/]\d+)*")


def tolerance(length: int) -> int:
    """Edits allowed in a name of this many characters, spaces aside."""
    return 0 if length < 4 else 1 if length < 7 else 2 if length < 12 else _MOST_EDITS


class Alias(NamedTuple):
    spelling: str
    meaning: str
    digits_are_letters: bool = False  # Arabizi


class Match(NamedTuple):
    score: int  # a longer name beats a shorter one inside it, unless it needs many edits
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

    def __init__(self, aliases: Iterable[Alias]) -> None:
        self._meanings: dict[str, frozenset[str]] = {}
        self._numbers: dict[str, list[str]] = {}
        self._shelves: dict[tuple[str, int], list[str]] = {}  # by first number and length
        self._longest = 0
        self._most_tokens = 0
        for alias in aliases:
            self._add(alias)
        self._known_numbers = {n for numbers in self._numbers.values() for n in numbers}
        self._nearest = lru_cache(maxsize=131_072)(self._search)
        self._spans = lru_cache(maxsize=32_768)(self._find_spans)

    def _add(self, alias: Alias) -> None:
        texts = [token.text for token in name_tokens(alias.spelling)]
        key = _key(texts)
        if not key:
            return
        if key not in self._meanings:
            counted = [t for t in texts if not alias.digits_are_letters or _NUMBER.fullmatch(t)]
            numbers = self._numbers[key] = _NUMBER.findall(" ".join(counted))
            self._shelves.setdefault((numbers[0] if numbers else "", len(key)), []).append(key)
        self._meanings[key] = self._meanings.get(key, frozenset()) | {alias.meaning}
        self._longest = max(self._longest, len(key))
        self._most_tokens = max(self._most_tokens, len(texts))

    def exactly(self, text: str) -> frozenset[str]:
        return self._meanings.get(text, frozenset())

    def best(self, texts: tuple[str, ...]) -> Match | None:
        """The name that these tokens, taken together, spell."""
        return self._nearest(texts)

    def mentions(self, tokens: Sequence[Token], skip: Sequence[bool]) -> list[Mention]:
        """Names that do not overlap, in reading order. A bare number is never one."""
        found: list[Mention] = []
        run: list[str] = []
        for place, token in enumerate(tokens):
            if skip[place] or (token.value is not None and token.text not in self._known_numbers):
                found += self._in_run(run, place)
                run = []
            else:
                run.append(token.text)
        return found + self._in_run(run, len(tokens))

    def _in_run(self, run: list[str], end: int) -> list[Mention]:
        if not run:
            return []
        offset = end - len(run)
        return [Mention(a + offset, b + offset, match) for a, b, match in self._spans(tuple(run))]

    def _find_spans(self, run: tuple[str, ...]) -> list[Mention]:
        candidates = []
        for start in range(len(run)):
            length = 0
            for end in range(start + 1, min(start + self._most_tokens + 2, len(run)) + 1):
                length += len(run[end - 1])
                if length > self._longest + 2 * _MOST_EDITS:
                    break
                if match := self._nearest(run[start:end]):
                    candidates.append(Mention(start, end, match))
        return _without_overlaps(candidates) if len(candidates) > 1 else candidates

    def _search(self, texts: tuple[str, ...]) -> Match | None:
        key = _key(texts)
        bare = [text for text in texts if _NUMBER.fullmatch(text)]
        if len(bare) == len(texts):
            return None
        numbers = _NUMBER.findall(" ".join(texts))

        def fits(name: str) -> bool:
            own = self._numbers[name]
            remaining = iter(numbers)
            return all(n in remaining for n in own) and all(n in own for n in bare)

        if key in self._meanings and fits(key):
            return Match(len(key), 0, self._meanings[key])
        near: list[Match] = []
        for length in range(max(4, len(key) - _MOST_EDITS), len(key) + _MOST_EDITS + 1):
            allowed = tolerance(length)
            if abs(length - len(key)) > allowed:
                continue
            for number in dict.fromkeys(("", *numbers)):
                if shelf := self._shelves.get((number, length)):
                    near += [
                        Match(length - 2 * edits, edits, self._meanings[name])
                        for name, edits, _ in process.extract(
                            key,
                            shelf,
                            scorer=Levenshtein.distance,
                            score_cutoff=allowed,
                            limit=None,
                        )
                        if fits(name)
                    ]
        if not near:
            return None
        fewest = min(match.edits for match in near)
        tied = [match for match in near if match.edits == fewest]
        meanings = frozenset().union(*(match.meanings for match in tied))
        return Match(max(match.score for match in tied), fewest, meanings)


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
