"""Writes the stories of one page from the built-in prose."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from tashif.documents.corpus.grammar import Filler, capitalised, some_in_order
from tashif.documents.corpus.library import Language, Library, Move, load_library


@dataclass(frozen=True, slots=True)
class Story:
    title: str
    lead: str
    body: tuple[str, ...]  # sentences, as are `middle` and `end`
    middle: tuple[str, ...]
    end: tuple[str, ...]
    filler: Filler
    library: Library

    def frame(self, name: str) -> str:
        """A fixed part of the page, such as its salutation, that agrees with the story."""
        return self.library.spelled(self.filler.fill(self.library.frames[name]))


class Author:
    """Its stories share a date and never a topic. It reuses a pattern only when it has no other."""

    def __init__(self, language: Language, rng: Random) -> None:
        self._rng = rng
        self._library = load_library(language)
        self._slots = self._library.page_slots(rng)
        topics = [(genre, topic) for genre in self._library.genres for topic in genre.topics]
        self._topics = rng.sample(topics, len(topics))
        self._uses: Counter[str] = Counter()

    def story(self, body: int, middle: int, end: int) -> Story:
        """The next topic, with at most so many sentences in each part."""
        genre, topic = self._topics.pop()
        filler = Filler({**self._slots, **genre.words, **topic}, self._rng)

        def written(pattern: str) -> str:
            return capitalised(self._library.spelled(filler.fill(pattern).strip()))

        def part(moves: Sequence[Move], count: int) -> tuple[str, ...]:
            chosen = some_in_order(moves, count, self._rng)
            return tuple(written(self._least_used(move)) for move in chosen)

        return Story(
            written(topic["title"]),
            written(self._least_used(genre.lead)),
            part(genre.body, body),
            part(genre.middle, middle),
            part(genre.end, end),
            filler,
            self._library,
        )

    def _least_used(self, move: Move) -> str:
        fewest = min(self._uses[pattern] for pattern in move)
        chosen = self._rng.choice([pattern for pattern in move if self._uses[pattern] == fewest])
        self._uses[chosen] += 1
        return chosen


def join_sentences(sentences: Iterable[str]) -> str:
    """With spaces between them, except after Chinese punctuation."""
    spaced = (s if s.rstrip("”").endswith(tuple("。！？」：")) else f"{s} " for s in sentences)
    return "".join(spaced).rstrip()
