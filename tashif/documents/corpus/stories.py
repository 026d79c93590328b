"""Writes the stories of one page from the built-in prose."""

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
        return self.filler.fill(self.library.frames[name])


class Author:
    """Its stories share a date, and never a topic or a sentence."""

    def __init__(self, language: Language, rng: Random) -> None:
        self._rng = rng
        self._library = load_library(language)
        self._slots = self._library.page_slots(rng)
        self._topics = rng.sample(self._library.topics, len(self._library.topics))
        self._said: set[str] = set()

    def story(self, body: int, middle: int, end: int) -> Story:
        """The next topic, with at most so many sentences in each part."""
        topic = self._topics.pop()
        filler = Filler({**self._slots, **topic.slots}, self._rng)

        def written(patterns: Iterable[str]) -> tuple[str, ...]:
            return tuple(capitalised(filler.fill(pattern)) for pattern in patterns)

        title, lead = written((topic.title, topic.lead))
        return Story(
            title,
            lead,
            written(some_in_order(topic.body, body, self._rng)),
            written(self._points(topic.middle, middle)),
            written(self._points(topic.end, end)),
            filler,
            self._library,
        )

    def _points(self, moves: Sequence[Move], count: int) -> list[str]:
        unsaid = [ways for move in moves if (ways := [w for w in move if w not in self._said])]
        chosen = [self._rng.choice(ways) for ways in some_in_order(unsaid, count, self._rng)]
        self._said.update(chosen)
        return chosen


def join_sentences(sentences: Iterable[str]) -> str:
    """With spaces between them, except after Chinese punctuation."""
    spaced = (s if s.rstrip("”").endswith(tuple("。！？」：")) else f"{s} " for s in sentences)
    return "".join(spaced).rstrip()
