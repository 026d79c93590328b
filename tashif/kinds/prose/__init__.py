"""Pages of running text: letters, notices, reports, articles, newsletters and dense pages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

from tashif.documents.catalogue import Catalogue
from tashif.documents.corpus.library import Language
from tashif.documents.corpus.reader import PAGE_LENGTH, Corpus
from tashif.documents.corpus.stories import Author, Story, join_sentences
from tashif.kinds.parts import LANGUAGE_CODES, any_language, text_line

# In ordinary pages of text.
_LENGTHS = {"notice": 0.5, "columns": 2.2, "dense": 3.4}
_SPACED = ("english", "arabic")
_CHINESE_NUMERALS = "一二三四五六七八九"


@dataclass(slots=True)
class Lines:
    layout: str
    language: Language
    lines: list[dict[str, Any]] = field(default_factory=list)

    def add(self, role: str, *texts: str) -> None:
        self.lines.append(text_line(role, *texts))

    def say(self, role: str, *texts: str) -> None:
        """A line for each text that is not empty."""
        self.lines += [text_line(role, text) for text in texts if text]


def generate(
    layouts: Sequence[str],
    language: Language | None,
    rng: Random,
    catalogue: Catalogue,
    corpus: Corpus | None = None,
) -> dict[str, Any]:
    """The text comes from `corpus` where that has the language."""
    layout = rng.choice(layouts)
    if language is None:
        language = any_language(rng)
        if corpus and language not in corpus.paragraphs:
            language = rng.choice(sorted(corpus.paragraphs))
    page = Lines(layout, language)
    is_users = corpus is not None and language in corpus.paragraphs
    if corpus and is_users:
        length = round(PAGE_LENGTH[language] * _LENGTHS.get(layout, 1))
        page.say("paragraph", *corpus.passage(language, length, rng))
    else:
        _WRITERS[layout](page, Author(language, rng), rng)
    codes = LANGUAGE_CODES[language]
    return {"layout": layout, "languages": codes, "lines": page.lines, "keeps_digits": is_users}


def _paragraphs(page: Lines, *groups: Sequence[str]) -> None:
    page.say("paragraph", *map(join_sentences, groups))


def _list(page: Lines, sentences: Sequence[str], rng: Random) -> None:
    numbered = rng.random() < 0.5
    for number, sentence in enumerate(sentences, 1):
        marker = f"({number})" if numbered else "•"
        page.add("bullet", marker, sentence)


def _letter(page: Lines, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(4, 6), rng.randint(2, 4), 2)
    page.say("letterhead", story.frame("letterhead"))
    page.say("contact", story.frame("address"), story.frame("contact"))
    page.say("dateline", story.frame("reference"), story.filler.fill("{date}"))
    page.say("recipient", story.frame("recipient"), story.frame("recipient_address"))
    page.say("salutation", story.frame("salutation"))
    if rng.random() < 0.5:
        page.say("heading", story.title)
    _paragraphs(page, (story.frame("opening"), story.lead), story.body, story.middle, story.end)
    page.say("closing", story.frame("closing"))
    # A Chinese letter is signed on the right.
    page.say("closing" if page.language in _SPACED else "issuer", story.frame("signer"))


def _notice(page: Lines, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(3, 5), rng.randint(1, 2), 2)
    page.say("label", story.frame("notice"))
    page.say("title", story.title)
    _paragraphs(page, (story.lead, *story.middle))
    _list(page, story.body, rng)
    _paragraphs(page, story.end)
    page.say("issuer", story.frame("letterhead"), story.filler.fill("{date}"))


def _report(page: Lines, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(5, 6), rng.randint(3, 4), 2)
    page.add("running", story.frame("letterhead"), story.frame("reference"))
    page.say("title", story.title)
    page.say("byline", story.frame("author"), story.filler.fill("{date}"))
    sections = {
        "topic": (story.lead, *story.body[:2]),
        "detail": story.body[2:],
        "middle": story.middle,
        "end": story.end,
    }
    numbered = rng.random() < 0.6
    for index, (name, sentences) in enumerate(sections.items()):
        spaced = page.language in _SPACED
        number = f"{index + 1} " if spaced else f"{_CHINESE_NUMERALS[index]}、"
        page.say("heading", number * numbered + story.frame(f"heading_{name}"))
        if name == "detail" and rng.random() < 0.6:
            _list(page, sentences, rng)
        else:
            _paragraphs(page, sentences)
    page.say("footer", story.frame("page"))


def _article(page: Lines, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(5, 7), rng.randint(3, 4), rng.randint(1, 2))
    _running_head(page, story)
    page.say("title", story.title)
    page.say("byline", story.frame("byline"))
    page.say("lead", story.lead)
    _paragraphs(page, story.body[:3], story.middle[:2], story.body[3:])
    _paragraphs(page, story.middle[2:] + story.end)
    brief = author.story(rng.randint(2, 4), 1, 0)
    page.say("heading", brief.title)
    _paragraphs(page, (brief.lead, *brief.body, *brief.middle))
    page.say("footer", story.frame("page"))


def _columns(page: Lines, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(5, 7), 3, 1)
    page.say("masthead", story.frame("masthead"))
    page.add("running", story.frame("issue"), story.filler.fill("{date}"))
    while True:
        page.say("heading", story.title)
        _paragraphs(page, (story.lead, story.body[0]), story.body[1:4], story.body[4:])
        _paragraphs(page, story.middle + story.end)
        if _is_full(page):
            break
        story = author.story(rng.randint(4, 6), rng.randint(1, 2), rng.randint(0, 1))
    page.say("footer", story.frame("page"))


def _dense(page: Lines, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(6, 8), 3, 1)
    _running_head(page, story)
    while True:
        page.say("heading", story.title)
        _paragraphs(page, (story.lead, *story.body), story.middle + story.end)
        if _is_full(page):
            break
        story = author.story(rng.randint(6, 8), rng.randint(2, 3), 1)
    page.say("footer", story.frame("page"))


def _running_head(page: Lines, story: Story) -> None:
    page.add("running", story.frame("masthead"), story.filler.fill("{date}"))


def _is_full(page: Lines) -> bool:
    """Whether another story would take the page further from its length than it is."""
    length = sum(len(text) for line in page.lines for text in line["texts"])
    return length > PAGE_LENGTH[page.language] * (_LENGTHS[page.layout] - 0.35)


_WRITERS: Mapping[str, Callable[[Lines, Author, Random], None]] = {
    "letter": _letter,
    "notice": _notice,
    "report": _report,
    "article": _article,
    "columns": _columns,
    "dense": _dense,
}
_USUAL = ("letter", "notice", "report", "article")
GENERATORS = {
    "english_printed": partial(generate, _USUAL, "english"),
    "simplified_chinese": partial(generate, _USUAL, "simplified"),
    "traditional_chinese": partial(generate, _USUAL, "traditional"),
    "chinese_english_mixed": partial(generate, _USUAL, "mixed"),
    "arabic_printed": partial(generate, (*_USUAL, "columns"), "arabic"),
    "multicolumn": partial(generate, ("columns",), None),
    "long_text": partial(generate, ("dense",), None),
    "notice": partial(generate, ("notice",), None),
}
