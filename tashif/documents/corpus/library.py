"""Loads the built-in prose of a language.

A language's file holds `slots` (names and places), `frames` (the fixed parts of letters and
reports), `topics` and `moves`. A topic is a project or a study, with sentences of its own. Moves
are points that suit any topic of that sort, such as its cost or its limits.
"""

import datetime
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from random import Random
from typing import Any, Literal

from tashif.documents.corpus.grammar import Filler

Language = Literal["english", "simplified", "traditional", "mixed", "arabic"]

TESSERACT_CODES: Mapping[Language, tuple[str, ...]] = {
    "english": ("eng",),
    "simplified": ("chi_sim", "eng"),
    "traditional": ("chi_tra", "eng"),
    "mixed": ("chi_sim", "eng"),
    "arabic": ("ara", "eng"),
}

_FIRST_DAY = datetime.date(2022, 1, 1)
_ROC_EPOCH = 1911

Move = tuple[str, ...]  # different ways to make one point


@dataclass(frozen=True, slots=True)
class Topic:
    slots: Mapping[str, str]
    title: str
    lead: str
    body: tuple[str, ...]
    middle: tuple[Move, ...]
    end: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class Library:
    slots: Mapping[str, str]
    frames: Mapping[str, str]
    topics: tuple[Topic, ...]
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
    file = resources.files("tashif.documents.corpus").joinpath(f"{name}.toml")
    return tomllib.loads(file.read_text(encoding="utf-8"))


@cache
def load_library(language: Language) -> Library:
    own = read_data(language)
    base = read_data(own.get("extends", language))
    topics = tuple(
        Topic(
            {name: topic[name] for name in ("subject", "org", "people") if name in topic},
            topic["title"],
            topic["lead"],
            _lines(topic["body"]),
            tuple(map(_lines, own["moves"][sort]["middle"])),
            tuple(map(_lines, own["moves"][sort]["end"])),
        )
        for sort, listed in own["topics"].items()
        for topic in listed
    )
    frames = {
        name: "|".join(_lines(text)) for name, text in (base["frames"] | own["frames"]).items()
    }
    return Library(
        base["slots"] | own["slots"], frames, topics, base["date"], tuple(base.get("months", ()))
    )


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.strip().splitlines())
