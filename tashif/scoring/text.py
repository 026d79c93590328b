"""A transcription scored against its truth, by every metric of text."""

from collections import Counter
from dataclasses import dataclass

from tashif.scoring.comparable import Comparable, Rules, comparable
from tashif.scoring.metrics.formulas import formulas_found
from tashif.scoring.metrics.loops import is_loop
from tashif.scoring.metrics.numbers import numbers_found
from tashif.scoring.metrics.order_free import order_free_edits
from tashif.scoring.metrics.teds import page_teds
from tashif.textops.distance import edits_and_slips, sequence_edits, word_edits, words
from tashif.textops.graphemes import graphemes, pack
from tashif.textops.markup.markdown import plain_text
from tashif.textops.normal_forms import fold_characters, unwrap

Confusions = Counter[tuple[str, str]]
_Counts = dict[str, tuple[int, int]]


@dataclass(frozen=True, slots=True)
class TextScores:
    counts: _Counts  # by metric: the count, and what it is out of
    teds: float | None  # None where the truth has no table
    wrote_table: bool
    loop: bool
    confusions: Confusions  # (printed, read)


def score_text(truth: str, reply: str, rules: Rules) -> TextScores:
    pair = comparable(truth, reply, rules)
    confusions: Confusions = Counter()
    counts = _edit_counts(pair, confusions)
    shares = {
        "number_accuracy": numbers_found(pair.required, pair.prediction),
        "formula_accuracy": formulas_found(pair.printed.formulas, pair.written.formulas, reply),
    }
    counts |= {name: share for name, share in shares.items() if share[1]}
    printed, written = pair.printed.tables, pair.written.tables
    edits, length = counts["cer"]
    return TextScores(
        counts=counts,
        teds=page_teds(printed, written, rules.fold) if printed else None,
        wrote_table=bool(written),
        loop=is_loop(pair.truth, pair.prediction, reply, edits / length if length else 1.0),
        confusions=confusions,
    )


def reply_lines(reply: str) -> list[str]:
    """The reply as plain lines, one for each table row, with struck spans marked as ~~x~~."""
    text = fold_characters(plain_text(unwrap(reply), mark_struck=True), "standard")
    return [line for line in text.split("\n") if line.strip()]


def _edit_counts(pair: Comparable, confusions: Confusions) -> _Counts:
    packed = pack(pair.truth, pair.prediction)
    truth, prediction = packed.texts
    if len(prediction) > 2 * len(truth):
        edits = sequence_edits(truth, prediction).edits  # listing a loop's edits takes too long
    else:
        edits, slips = edits_and_slips(truth, prediction)
        if edits < len(truth) / 2:  # in a worse reading, even the matches are chance
            unpack = packed.unpack
            confusions.update(
                [(unpack(a), unpack(b)) for a, b in slips] if packed.stands_for else slips
            )

    aligned = word_edits(truth, prediction)
    by_word = aligned.count
    if packed.stands_for:  # a space with a mark on it is packed, and then parts no words
        by_word = sequence_edits(words(pair.truth), words(pair.prediction))
    length, word_count = len(truth), by_word.length
    if pair.required != pair.truth:
        length, word_count = len(graphemes(pair.required)), len(words(pair.required))
    return {
        "cer": (edits, length),
        "wer": (by_word.edits, word_count),
        "capped_cer": (min(edits, max(length, 1)), length),
        "order_free_cer": (edits and min(edits, order_free_edits(aligned)), length),
    }
