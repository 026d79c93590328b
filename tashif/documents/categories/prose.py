"""Pages of running text: letters, notices, reports, articles, newsletters and dense pages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from tashif.documents.categories.draft import Draft, cell
from tashif.documents.corpus.library import Language
from tashif.documents.corpus.reader import PAGE_LENGTH, Corpus
from tashif.documents.corpus.stories import Author, Story, join_sentences
from tashif.documents.scripts import write_digits

# In ordinary pages of text.
_LENGTHS = {"notice": 0.5, "columns": 2.2, "dense": 3.4}
_SPACED = ("english", "arabic")
_CHINESE_NUMERALS = "一二三四五六七八九"


def write_prose(kind: str, language: Language, rng: Random, corpus: Corpus | None) -> Draft:
    length = round(PAGE_LENGTH[language] * _LENGTHS.get(kind, 1))
    if corpus and language in corpus.paragraphs:
        draft = Draft(kind if kind in _LENGTHS else "article", language)
        draft.say("paragraph", *corpus.passage(language, length, rng))
        return draft
    draft = Draft(kind, language)
    _WRITERS[kind](draft, Author(language, rng), rng)
    if language == "arabic" and rng.random() < 0.4:
        draft.lines = [
            replace(
                line,
                fields=tuple(replace(f, text=write_digits(f.text, "arabic")) for f in line.fields),
            )
            for line in draft.lines
        ]
    return draft


def _paragraphs(draft: Draft, *groups: Sequence[str]) -> None:
    draft.say("paragraph", *map(join_sentences, groups))


def _list(draft: Draft, sentences: Sequence[str], rng: Random) -> None:
    numbered = rng.random() < 0.5
    for number, sentence in enumerate(sentences, 1):
        marker = f"({number})" if numbered else "•"
        draft.add("bullet", cell("marker", marker), cell("text", sentence))


def _letter(draft: Draft, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(4, 6), rng.randint(2, 4), 2)
    draft.say("letterhead", story.frame("letterhead"), role="name")
    draft.say("contact", story.frame("address"), story.frame("contact"))
    draft.say("dateline", story.frame("reference"), story.filler.fill("{date}"))
    draft.say("recipient", story.frame("recipient"), story.frame("recipient_address"))
    draft.say("salutation", story.frame("salutation"))
    if rng.random() < 0.5:
        draft.say("heading", story.title, role="heading")
    _paragraphs(draft, (story.frame("opening"), story.lead), story.body, story.middle, story.end)
    draft.say("closing", story.frame("closing"))
    # A Chinese letter is signed on the right.
    draft.say("closing" if draft.language in _SPACED else "issuer", story.frame("signer"))


def _notice(draft: Draft, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(3, 5), rng.randint(1, 2), 2)
    draft.say("label", story.frame("notice"), role="heading")
    draft.say("title", story.title, role="title")
    _paragraphs(draft, (story.lead, *story.middle))
    _list(draft, story.body, rng)
    _paragraphs(draft, story.end)
    draft.say("issuer", story.frame("letterhead"), story.filler.fill("{date}"))


def _report(draft: Draft, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(5, 6), rng.randint(3, 4), 2)
    draft.add(
        "running", cell("name", story.frame("letterhead")), cell("text", story.frame("reference"))
    )
    draft.say("title", story.title, role="title")
    draft.say("byline", story.frame("author"), story.filler.fill("{date}"))
    sections = {
        "topic": (story.lead, *story.body[:2]),
        "detail": story.body[2:],
        "middle": story.middle,
        "end": story.end,
    }
    numbered = rng.random() < 0.6
    for index, (name, sentences) in enumerate(sections.items()):
        spaced = draft.language in _SPACED
        number = f"{index + 1} " if spaced else f"{_CHINESE_NUMERALS[index]}、"
        draft.say("heading", number * numbered + story.frame(f"heading_{name}"), role="heading")
        if name == "detail" and rng.random() < 0.6:
            _list(draft, sentences, rng)
        else:
            _paragraphs(draft, sentences)
    draft.say("footer", story.frame("page"))


def _article(draft: Draft, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(5, 7), rng.randint(3, 4), rng.randint(1, 2))
    _running_head(draft, story)
    draft.say("title", story.title, role="title")
    draft.say("byline", story.frame("byline"))
    draft.say("lead", story.lead)
    _paragraphs(draft, story.body[:3], story.middle[:2], story.body[3:])
    _paragraphs(draft, story.middle[2:] + story.end)
    brief = author.story(rng.randint(2, 4), 1, 0)
    draft.say("heading", brief.title, role="heading")
    _paragraphs(draft, (brief.lead, *brief.body, *brief.middle))
    draft.say("footer", story.frame("page"))


def _columns(draft: Draft, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(5, 7), 3, 1)
    draft.say("masthead", story.frame("masthead"), role="title")
    draft.add(
        "running", cell("text", story.frame("issue")), cell("text", story.filler.fill("{date}"))
    )
    while True:
        draft.say("heading", story.title, role="heading")
        _paragraphs(draft, (story.lead, story.body[0]), story.body[1:4], story.body[4:])
        _paragraphs(draft, story.middle + story.end)
        if _is_full(draft):
            break
        story = author.story(rng.randint(4, 6), rng.randint(1, 2), rng.randint(0, 1))
    draft.say("footer", story.frame("page"))


def _dense(draft: Draft, author: Author, rng: Random) -> None:
    story = author.story(rng.randint(6, 8), 3, 1)
    _running_head(draft, story)
    while True:
        draft.say("heading", story.title, role="heading")
        _paragraphs(draft, (story.lead, *story.body), story.middle + story.end)
        if _is_full(draft):
            break
        story = author.story(rng.randint(6, 8), rng.randint(2, 3), 1)
    draft.say("footer", story.frame("page"))


def _running_head(draft: Draft, story: Story) -> None:
    draft.add(
        "running", cell("name", story.frame("masthead")), cell("text", story.filler.fill("{date}"))
    )


def _is_full(draft: Draft) -> bool:
    """Whether another story would take the page further from its length than it is."""
    length = sum(len(field.text) for line in draft.lines for field in line.fields)
    return length > PAGE_LENGTH[draft.language] * (_LENGTHS[draft.kind] - 0.35)


_WRITERS: Mapping[str, Callable[[Draft, Author, Random], None]] = {
    "letter": _letter,
    "notice": _notice,
    "report": _report,
    "article": _article,
    "columns": _columns,
    "dense": _dense,
}
