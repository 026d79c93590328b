"""Whole-page error by rung on a built set, for engines that its search never saw.

Tesseract is scored on all the text. RapidOCR has no Arabic model, so it is scored on the words in
Latin letters and Western digits, each against the place in its reply that is most like it.
"""

import argparse
from collections import Counter
from functools import cache, partial
from pathlib import Path

import harness
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from tashif.dataset.load import load_set
from tashif.dataset.schema import Sample
from tashif.ocr.engines import EngineSpec, open_engine
from tashif.textops.distance import grapheme_edits
from tashif.textops.normal_forms import normalize

opened = cache(load_set)
engine = cache(lambda name: open_engine(EngineSpec(name)))


def latin_edits(words: list[str], reply: str) -> tuple[int, int]:
    found = "".join(reply.split())
    edits = 0
    for word in sorted(words, key=len, reverse=True):  # each part of the reply is used once
        match = fuzz.partial_ratio_alignment(word, found.ljust(len(word) + 1))
        start, end = match.dest_start, match.dest_end
        edits += min(len(word), Levenshtein.distance(word, found[start:end]))
        if found[start:end] == word:
            found = found[:start] + " " + found[end:]
    return edits, sum(map(len, words))


def score(folder: Path, name: str, sample: Sample) -> tuple[int, int]:
    samples = opened(folder)
    reply = normalize(engine(name).read(samples.image(sample), sample.languages).text)
    if name == "tesseract":
        count = grapheme_edits(normalize(samples.truth(sample)), reply)
        return count.edits, count.length
    fields = [field for field in samples.annotation(sample).fields if field.status != "struck"]
    words = (word for field in fields for word in field.text.split())
    return latin_edits([w for w in words if w.isascii() and any(map(str.isalnum, w))], reply)


def one_a_rung(samples: tuple[Sample, ...]) -> list[Sample]:
    """For each document and rung, with the families in turn."""
    cells: dict[tuple[str, int], list[Sample]] = {}
    for sample in samples:
        cells.setdefault((sample.document, sample.rung), []).append(sample)
    turns = {document: n for n, document in enumerate(dict.fromkeys(s.document for s in samples))}
    return [held[turns[document] % len(held)] for (document, _), held in cells.items()]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("set", type=Path)
    options.add_argument("--engine", choices=("tesseract", "rapidocr"), required=True)
    options.add_argument("--one-a-rung", action="store_true", help="of each document's pages")
    options.add_argument("--rung", type=int, help="this rung only")
    options.add_argument("--jobs", type=int, default=2)
    given = options.parse_args()
    samples = opened(given.set).manifest.samples
    samples = one_a_rung(samples) if given.one_a_rung else samples
    samples = [sample for sample in samples if given.rung in (None, sample.rung)]
    scores = harness.run(partial(score, given.set, given.engine), samples, given.jobs)
    pages, edits, lengths = Counter(), Counter(), Counter()
    for sample, (wrong, length) in zip(samples, scores, strict=True):
        pages[sample.rung] += 1
        edits[sample.rung] += wrong
        lengths[sample.rung] += length
    rows = ([rung, pages[rung], f"{edits[rung] / lengths[rung]:.2%}"] for rung in sorted(pages))
    harness.table(["Rung", "Pages", f"Character errors, {given.engine}"], rows)


if __name__ == "__main__":
    main()
