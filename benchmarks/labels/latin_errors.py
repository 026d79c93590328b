"""RapidOCR's whole-page error on the text that it has a model for: Latin letters and digits.

Give it sets, each followed by the folder that `tashif eval --engine rapidocr --save-predictions`
wrote. Each word is scored against the part of the reply that is most like it, so neither reading
order nor what RapidOCR makes of Arabic counts. Samples without a prediction are left out.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import harness
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from tashif.dataset.load import load_set
from tashif.textops.distance import EditCount
from tashif.textops.normal_forms import normalize


def latin_edits(words: list[str], reply: str) -> EditCount:
    found = "".join(reply.split())
    edits = 0
    for word in sorted(words, key=len, reverse=True):  # each part of the reply is used once
        match = fuzz.partial_ratio_alignment(word, found.ljust(len(word) + 1))
        start, end = match.dest_start, match.dest_end
        edits += min(len(word), Levenshtein.distance(word, found[start:end]))
        if found[start:end] == word:
            found = found[:start] + " " + found[end:]
    return EditCount(edits, sum(map(len, words)))


def report(folder: Path, predictions: Path) -> None:
    ladders = load_set(folder)
    samples = ladders.manifest.samples
    hardest = {s.document: s.id for s in sorted(samples, key=lambda s: s.error)}.values()
    groups: dict[str, list[EditCount]] = defaultdict(list)
    for sample in samples:
        reply = predictions / f"{sample.id}.txt"
        if not reply.exists():
            continue
        fields = [field for field in ladders.annotation(sample).fields if field.status != "struck"]
        words = (word for field in fields for word in field.text.split())
        latin = [word for word in words if word.isascii() and any(map(str.isalnum, word))]
        count = latin_edits(latin, normalize(reply.read_text(encoding="utf-8")))
        groups[f"rung {sample.rung}"].append(count)
        if sample.id in hardest:
            groups["the search's hardest page of each document"].append(count)
    rows = (
        [name, len(counts), f"{sum(counts, EditCount()).rate:.2%}"]
        for name, counts in sorted(groups.items())
    )
    harness.table([folder.name, "Pages", "Character errors"], rows)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", type=Path, nargs="+", metavar="SET PREDICTIONS")
    folders = options.parse_args().folders
    for folder, predictions in zip(folders[::2], folders[1::2], strict=True):
        report(folder, predictions)


if __name__ == "__main__":
    main()
