"""Measures how alike the generated pages of two full releases are, category by category.

    python benchmarks/text_variety.py [--seeds A B]

Likeness is one minus the edit distance over the longer text. Phrases are runs of 12 characters,
with digits counted as all alike.
"""

import argparse
import re

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tashif.documents.categories import CATEGORIES, generate

PHRASE = 12


def texts_of(category: str, seed: int) -> list[str]:
    documents = (generate(category, f"{category}-{n}", seed) for n in range(CATEGORIES[category]))
    return [" ".join(field.text for field in document.fields) for document in documents]


def phrases(texts: list[str]) -> list[str]:
    masked = (re.sub(r"\d", "0", text) for text in texts)
    return [text[start : start + PHRASE] for text in masked for start in range(len(text) - PHRASE)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, nargs=2, default=(20260720, 20260721))
    seeds = parser.parse_args().seeds
    print("| Category | Likeness of the closest two pages | Phrases also in the other release |")
    print("|---|--:|--:|")
    for category in CATEGORIES:
        first, second = (texts_of(category, seed) for seed in seeds)
        likeness = process.cdist(*[first + second] * 2, scorer=Levenshtein.normalized_similarity)
        np.fill_diagonal(likeness, 0)
        known = set(phrases(first))
        repeated = np.mean([phrase in known for phrase in phrases(second)])
        print(f"| `{category}` | {likeness.max():.0%} | {repeated:.0%} |")


if __name__ == "__main__":
    main()
