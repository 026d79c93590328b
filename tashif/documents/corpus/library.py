"""Loads the built-in prose of a language.

`english.toml` holds `slots` (names and places), `frames` (the fixed parts of letters and reports)
and `spelling` (rules for words that change beside another). In the folder `english`, `words.toml`
holds slots for any story, and each other file is a genre, such as a project or a study: its moves,
its own `words`, and `topics` that give the moves something to be about.
"""

import datetime
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from random import Random
from typing import Any, Literal

from tashif.documents.corpus.grammar import Filler

Language = Literal["english", "simplified", "traditional", "mixed", "arabic"]

_FIRST_DAY = datetime.date(2022, 1, 1)
_ROC_EPOCH = 1911

Move = tuple[str, ...]  # different ways to make one point


@dataclass(frozen=True, slots=True)
class Genre:
    """A sort of story. Its moves suit each of its topics, and any of them may be left out."""

    words: Mapping[str, str]
    topics: tuple[Mapping[str, str], ...]  # slots, among them `title`, `subject` and `org`
    lead: Move
    body: tuple[Move, ...]
    middle: tuple[Move, ...]
    end: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class Library:
    slots: Mapping[str, str]
    frames: Mapping[str, str]
    genres: tuple[Genre, ...]
    spelling: tuple[tuple[str, str], ...]  # a regular expression and its replacement
    date: str
    months: tuple[str, ...]

    def page_slots(self, rng: Random) -> dict[str, str]:
        """The slots, with a page's currency and its dates: `past`, `date`, `soon`, `later`."""
        today = draw_day(rng)
        offsets = {
            "past": -rng.randint(10, 90),
            "date": 0,
            "soon": rng.randint(12, 60),
            "later": rng.randint(100, 300),
        }
        form = rng.random()
        dates = {
            name: self._written(today + datetime.timedelta(days), Random(form))
            for name, days in offsets.items()
        }
        years = {
            "year": today.year,
            "last_year": today.year - 1,
            "next_year": today.year + 1,
            "old_year": today.year - rng.randint(4, 9),
            "roc_year": today.year - _ROC_EPOCH,
        }
        currency = Filler({}, rng).fill(self.slots.get("currency", ""))
        return {
            **self.slots,
            **dates,
            **{n: str(y) for n, y in years.items()},
            "currency": currency,
        }

    def spelled(self, text: str) -> str:
        for pattern, replacement in self.spelling:
            text = re.sub(pattern, replacement, text)
        return text

    def _written(self, day: datetime.date, rng: Random) -> str:
        parts = {
            "day": day.day,
            "month": day.month,
            "month_name": self.months[day.month - 1] if self.months else "",
            "year": day.year,
            "roc_year": day.year - _ROC_EPOCH,
        }
        return Filler({name: str(part) for name, part in parts.items()}, rng).fill(self.date)


def draw_day(rng: Random) -> datetime.date:
    return _FIRST_DAY + datetime.timedelta(rng.randrange(5 * 365))


@cache
def read_data(name: str) -> Mapping[str, Any]:
    """One of this folder's TOML files."""
    return tomllib.loads(_file_text(name))


def _file_text(name: str) -> str:
    file = resources.files("tashif.documents.corpus").joinpath(f"{name}.toml")
    return file.read_text(encoding="utf-8")


@cache
def load_library(language: Language) -> Library:
    own = read_data(language)
    base = read_data(own.get("extends", language))
    frames = {
        name: "|".join(_lines(text)) for name, text in (base["frames"] | own["frames"]).items()
    }
    return Library(
        base["slots"] | own["slots"],
        frames,
        _genres(language),
        tuple(map(tuple, own.get("spelling", ()))),
        base["date"],
        tuple(base.get("months", ())),
    )


def _genres(language: str) -> tuple[Genre, ...]:
    own = read_data(language)
    source = own.get("converts", language)
    convert = _converter(language) if "converts" in own else str

    def read(folder: str, name: str) -> Mapping[str, Any]:
        return tomllib.loads(convert(_file_text(f"{folder}/{name}")))

    words = read(own.get("extends", source), "words")
    return tuple(_genre(read(source, name), words) for name in read_data(source)["genres"])


def _converter(language: str) -> Callable[[str], str]:
    """Rewrites text by the language's table: its longest words first, then single characters."""
    data = read_data(f"{language}/conversion")
    table = dict(data["characters"].split()) | data["words"]
    known = re.compile("|".join([*sorted(data["words"], key=len, reverse=True), r"[^\x00-\x7f]"]))
    return lambda text: known.sub(lambda found: table.get(found[0], found[0]), text)


def _genre(data: Mapping[str, Any], words: Mapping[str, str]) -> Genre:
    body, middle, end = (tuple(map(_lines, data[part])) for part in ("body", "middle", "end"))
    return Genre(
        {**words, **data["words"]}, tuple(data["topics"]), _lines(data["lead"]), body, middle, end
    )


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.strip().splitlines())
