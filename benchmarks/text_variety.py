"""Measures how much of the running text of one full release recurs in another, by category.

    python benchmarks/text_variety.py [--seeds A B ...] [--commonest N]

Running text is the paragraphs, leads and list items. A run is five words in a row within one of
them, without case or punctuation; two Chinese characters count as a word. It recurs if any prose
page of the other release has it. Each figure is the worst over all ordered pairs of the seeds.

Small print is measured in the same way, in each language that it is written in, printed or not. A
kind that a release lacks is measured between two sets of 50 papers of that kind.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import permutations
from random import Random
from typing import Any

import regex

from tashif.building.release import CATEGORIES
from tashif.documents.gulf.goods import trade_catalogue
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
OTHER_PAPERS = ("tax_invoice", "till_receipt", "goods_received", "bank_statement")
OTHER_PAPERS += ("customs_declaration", "price_list")
PAPERS_IN_A_SET = 50
RUNNING = ("paragraph", "lead", "bullet")
HAN = regex.compile(r"\p{Han}")
TOKEN = regex.compile(r"\p{Han}|\d+(?:[.,]\d+)*|[^\W\d\p{Han}]+(?:['’-][^\W\d\p{Han}]+)*")

Release = Mapping[str, list[str]]  # each category's paragraphs


def facts_of(category: str, number: int, seed: int) -> Mapping[str, Any]:
    """Of one page: nothing is laid out."""
    rng = Random(derive_seed(seed, f"{category}-{number}", category))
    kind = KINDS[rng.choice(MIXED[category]) if category in MIXED else category]
    return kind.generate(rng, trade_catalogue())


def running_text(category: str, number: int, seed: int) -> list[str]:
    lines = facts_of(category, number, seed).get("lines", ())  # a table or a form has none
    return [line["texts"][-1] for line in lines if line["role"] in RUNNING]


def small_print_of(category: str, seed: int) -> Release:
    """A set's clauses, notes, declarations and footers."""
    texts: dict[str, list[str]] = defaultdict(list)
    for number in range(CATEGORIES.get(category, PAPERS_IN_A_SET)):
        facts = facts_of(category, number, seed)
        if category in ("tables", "forms"):
            texts[f"`{category}`"] += facts["method" if category == "tables" else "notes"]
        else:
            paper = facts.get("paper", facts)
            for text in (*paper["terms"], *paper["notes"], paper["declaration"], paper["footer"]):
                texts[f"`{category}`, English"].append(text.english)
                texts[f"`{category}`, Arabic"].append(text.arabic)
    return texts


def release_of(seed: int) -> Release:
    return {
        f"`{category}`": [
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


def print_rows(releases: list[Release]) -> Counter[str]:
    """Prints each category's shares, and returns how often each run of five words recurred."""
    results = [recurrence(releases, runs_of) for runs_of in MEASURES.values()]
    for category, texts in releases[0].items():
        count = sum(1 for text in texts for _ in word_runs(text))
        shares = (f"{worst[category]:.1%}" if category in worst else "" for worst, _ in results)
        print(f"| {category} | {count:,} |", " | ".join(shares), "|")
    return results[0][1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, nargs="+", default=range(20260720, 20260725))
    parser.add_argument("--commonest", type=int, default=0, help="list so many recurring runs")
    options = parser.parse_args()
    if len(set(options.seeds)) < 2:
        parser.error("give at least two different seeds")
    seeds = list(dict.fromkeys(options.seeds))
    print("| Category | 5-word runs in a set |", " | ".join(MEASURES), "|")
    print("|---|--:|" + "--:|" * len(MEASURES))
    recurring = print_rows([release_of(seed) for seed in seeds])
    for category in ("arabic_english_mixed", "forms", "tables", *OTHER_PAPERS):
        recurring += print_rows([small_print_of(category, seed) for seed in seeds])
    for run, count in recurring.most_common(options.commonest):
        print(count, run)


if __name__ == "__main__":
    main()
