"""What the templates of several kinds share, and the facts that those parts expect."""

from random import Random
from typing import Any

from tashif.documents.corpus.library import Language

# As a template's `languages` names them.
LANGUAGE_CODES: dict[Language, str] = {
    "english": "en",
    "simplified": "zh-Hans",
    "traditional": "zh-Hant",
    "mixed": "zh-Hans",
    "arabic": "ar",
}


def any_language(rng: Random) -> Language:
    """For the kinds that name none."""
    languages: tuple[Language, ...] = ("english",) * 4 + ("simplified", "traditional")
    return rng.choice(languages)


def text_line(role: str, *texts: str) -> dict[str, Any]:
    """A line for text.xml. Two texts stand at its two ends, or as a marker and what it marks."""
    return {"role": role, "texts": list(texts)}
