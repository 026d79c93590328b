"""Reads this folder's TOML files, in which `English ~ عربي` is one text in both languages."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources
from random import Random
from typing import Any

from tashif.documents.glossary import Term

Facts = dict[str, Any]


@cache
def read_table(name: str) -> Mapping[str, Any]:
    file = resources.files("tashif.documents.gulf").joinpath(f"{name}.toml")
    return tomllib.loads(file.read_text(encoding="utf-8"))


def term(pair: str) -> Term:
    english, arabic = pair.split("~")
    return Term(" ".join(english.split()), " ".join(arabic.split()))


def draw_term(pairs: Sequence[str], rng: Random) -> Term:
    return term(rng.choice(pairs))


def compose(frame: Term, *parts: Term | str) -> Term:
    """`frame` with each `{}` filled, in each language. A string is the same in both."""
    terms = [Term(part, part) if isinstance(part, str) else part for part in parts]
    return Term(
        frame.english.format(*(part.written(arabic=False) for part in terms)),
        frame.arabic.format(*(part.written(arabic=True) for part in terms)),
    )
