"""Measures how much of the running text of one full release recurs in another, by category.

    python benchmarks/text_variety.py [--seeds A B ...] [--commonest N]

Running text is the paragraphs, leads and list items. A run is five words in a row within one of
them, without case or punctuation; two Chinese characters count as a word. It recurs if any prose
page of the other release has it. Each figure is the worst over all ordered pairs of the seeds.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import permutations
from random import Random

import regex

from tashif.building.release import CATEGORIES
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.seeds import derive_seed
from tashif.kinds import KINDS, MIXED

PROSE = (
    "english_printed",
    "arabic_printed",
    "simplified_chinese",
    "traditional_chinese",
    "chinese_english_mixed",
    "multicolumn",
    "long_text",
    "low_quality_scans",
)
RUNNING = ("paragraph", "lead", "bullet")
HAN = regex.compile(r"\p{Han}")
TOKEN = regex.compile(r"\p{Han}|\d+(?:[.,]\d+)*|[^\W\d\p{Han}]+(?:['’-][^\W\d\p{Han}]+)*")

Release = Mapping[str, list[str]]  # each category's paragraphs


def running_text(category: str, number: int, seed: int) -> list[str]:
    """The paragraphs of one page, from its facts: nothing is laid out."""
    rng = Random(derive_seed(seed, f"{category}-{number}", category))
    kind = KINDS[rng.choice(MIXED[category]) if category in MIXED else category]
    if not kind.takes_corpus:  # a table or a form among the scans
        return []
    lines = kind.generate(rng, builtin_catalogue())["lines"]
    return [line["texts"][-1] for line in lines if line["role"] in RUNNING]


def release_of(seed: int) -> Release:
    return {
        category: [
            text
            for number in range(CATEGORIES[category])
            for text in running_text(category, number, seed)
        ]
        for category in PROSE
    }


def word_runs(text: str) -> Iterator[str]:
    tokens = TOKEN.findall(text.casefold())
    lengths = [0.5 if HAN.match(token) else 1 for token in tokens]
    for start in range(len(tokens)):
        words = 0.0
        for end in range(start, len(tokens)):
            words += lengths[end]
            if words >= 5:
                yield " ".join(tokens[start : end + 1])
                break


def character_runs(text: str, length: int) -> Iterator[str]:
    tokens = TOKEN.findall(text.casefold()) if HAN.search(text) else []
    return (" ".join(tokens[start : start + length]) for start in range(len(tokens) - length + 1))


MEASURES: Mapping[str, Callable[[str], Iterator[str]]] = {
    "5 words": word_runs,
    "5 words, all numbers alike": lambda text: word_runs(regex.sub(r"\d+([.,]\d+)*", "0", text)),
    "8 Chinese characters": lambda text: character_runs(text, 8),
    "5 Chinese characters": lambda text: character_runs(text, 5),
}


def recurrence(
    releases: list[Release], runs_of: Callable[[str], Iterator[str]]
) -> tuple[dict[str, float], Counter[str]]:
    """Each category's worst share of recurring runs, and how often each run recurred."""
    runs = [
        {
            category: [run for text in texts for run in runs_of(text)]
            for category, texts in r.items()
        }
        for r in releases
    ]
    worst: dict[str, float] = {}
    recurring: Counter[str] = Counter()
    for ours, theirs in permutations(runs, 2):
        known = set().union(*theirs.values())
        for category, listed in ours.items():
            if listed:
                found = [run for run in listed if run in known]
                worst[category] = max(worst.get(category, 0), len(found) / len(listed))
                recurring.update(found)
    return worst, recurring


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, nargs="+", default=range(20260720, 20260725))
    parser.add_argument("--commonest", type=int, default=0, help="list so many recurring runs")
    options = parser.parse_args()
    if len(set(options.seeds)) < 2:
        parser.error("give at least two different seeds")
    releases = [release_of(seed) for seed in dict.fromkeys(options.seeds)]
    results = [recurrence(releases, runs_of) for runs_of in MEASURES.values()]
    print("| Category | 5-word runs in a set |", " | ".join(MEASURES), "|")
    print("|---|--:|" + "--:|" * len(MEASURES))
    for category in PROSE:
        count = sum(1 for text in releases[0][category] for _ in word_runs(text))
        shares = (f"{worst[category]:.1%}" if category in worst else "" for worst, _ in results)
        print(f"| `{category}` | {count:,} |", " | ".join(shares), "|")
    for run, count in results[0][1].most_common(options.commonest):
        print(count, run)


if __name__ == "__main__":
    main()
