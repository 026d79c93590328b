"""Where a page prints a value, in any of the ways in which papers write it."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

import regex

from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.months import MONTHS
from tashif.documents.schema import AMOUNTS, Schema
from tashif.scoring.values import dates_in, meanings
from tashif.textops.normal_forms import fold_characters


class Span(NamedTuple):
    start: int
    end: int


Spot = tuple[Span, ...]  # several where a cell wraps, and its lines lie among those of other cells

_SAME_TO_OCR = str.maketrans("oil|", "0111")
_LEAST_SPACED = 5  # characters; a shorter value that is spaced otherwise is two values
_MOST_WRAPPED_LINES = 4
_JOINED = regex.compile(r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]{2}", regex.V1)
_LINKED = regex.compile(r"\d[.,]\d|\d[-/]\w|\w[-/]\d")
_FIGURE = regex.compile(r"(?<![\w.])\.\d+|\d+(?:[.,']\d+)*")
_SPACE_GROUPED = regex.compile(r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?(?!\d)")
_PART_OF_MORE = regex.compile(r"\d[-/:×]#|\w/#|#[-/:×]\d|#\p{L}+\d|\d\p{L}+#|\p{L}{4}#")
_MINUS = regex.compile(r"(?<![\w-])-(?:\p{Sc}|[a-z]{2,3} ?)?#|\b[a-z]{2,3}-#|#-(?![\w-])")
_WITH_POINT = regex.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+)?(?:\.\d+)?")
_WITH_COMMA = regex.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?")
_MONTH_FIRST = regex.compile(r"(?<!\d)(?:0?[1-9]|1[0-2])([-/.])(?:1[3-9]|[23]\d)\1\d\d")
_DAY_FIRST = regex.compile(r"(?<![\d/.-])(?:1[3-9]|[23]\d)([-/.])(?:0?[1-9]|1[0-2])\1\d\d")


@cache
def _folded_character(character: str) -> str:
    return fold_characters(str(unicodedata.decimal(character, character)), "lenient")


def folded(text: str) -> str:
    """Without case, vowel marks, or digits of other scripts."""
    return "".join(map(_folded_character, text))


class PrintedText:
    """A page's text, with a space between words and a line feed between lines."""

    def __init__(self, text: str, is_ocr: bool = False) -> None:
        parts = list(map(_folded_character, text))
        self._text = "".join(parts)
        self._starts = list(accumulate(map(len, parts), initial=0))
        self._is_ocr = is_ocr
        self._kept = [n for n, each in enumerate(self._text) if each not in " \n,"]
        self._squeezed = self._squeeze(self._text)

    def spots(self, value: str, part: Schema) -> list[Spot]:
        """Every place that says the same as `value`."""
        spans: list[Span] = []
        numbers = [each for each in meanings(value, part.kind) if isinstance(each, Decimal)]
        if part.kind in AMOUNTS and numbers:
            spans = [span for number in numbers for span in self._numbers.get(number, ())]
        else:
            for name in _names(value, part):
                spans += self._literal(name)
            if part.kind == "date" and not spans and len(dates := dates_in(value)) == 1:
                spans = self._dates(*map(int, dates[0].split("-")))
        spots: list[Spot] = [(span,) for span in sorted(set(spans))]
        if not spots and part.kind not in AMOUNTS:
            spots = list(self._wrapped(value.split()))
        return [tuple(map(self._unfolded, spot)) for spot in spots]

    def _unfolded(self, span: Span) -> Span:
        return Span(*(bisect_right(self._starts, place) - 1 for place in span))

    def _squeeze(self, text: str) -> str:
        squeezed = regex.sub(r"[\s,]", "", text).replace("×", "x")
        return squeezed.translate(_SAME_TO_OCR) if self._is_ocr else squeezed

    def _literal(self, value: str) -> Iterator[Span]:
        plain = " ".join(folded(value).split())
        wanted = self._squeeze(plain)
        if wanted not in self._squeezed:
            wanted = wanted.strip(".:;")
        at = self._squeezed.find(wanted) if wanted else -1
        while at >= 0:
            span = Span(self._kept[at], self._kept[at + len(wanted) - 1] + 1)
            is_spaced_alike = len(wanted) >= _LEAST_SPACED or span.end - span.start <= len(plain)
            if is_spaced_alike and self._stands_alone(span):
                yield span
            at = self._squeezed.find(wanted, at + 1)

    def _stands_alone(self, span: Span) -> bool:
        """False for a part of a longer word, number or code."""
        text, (start, end) = f"  {self._text}  ", (span.start + 2, span.end + 2)
        return not (
            any(_JOINED.fullmatch(text, at - 1, at + 1) for at in (start, end))
            or any(_LINKED.fullmatch(text, at, at + 3) for at in (start - 2, end - 1))
        )

    def _wrapped(self, words: Sequence[str], after: Spot = ()) -> Iterator[Spot]:
        """The first words on one line, and the others on the next."""
        if len(after) == _MOST_WRAPPED_LINES:
            return
        for count in range(len(words), 0, -1):
            spans = list(self._literal(" ".join(words[:count])))
            if after:
                spans = [s for s in spans if self._text.count("\n", after[-1].end, s.start) == 1]
            for span in spans:
                spot = (*after, span)
                yield from self._wrapped(words[count:], spot) if words[count:] else [spot]
            if spans and after:
                return

    @cached_property
    def _numbers(self) -> dict[Decimal, list[Span]]:
        text = self._text
        figures = [*_FIGURE.finditer(text), *_SPACE_GROUPED.finditer(text)]
        bare = [regex.sub("[ ']", "", figure[0]) for figure in figures]
        fits = [(bool(_WITH_POINT.fullmatch(f)), bool(_WITH_COMMA.fullmatch(f))) for f in bare]
        # 1.250 and 1,250 are read as the page's other numbers show, and either way if none does.
        lead = sum(point - comma for point, comma in fits)
        numbers: dict[Decimal, list[Span]] = {}
        for figure, digits, (point, comma) in zip(figures, bare, fits, strict=True):
            start, end = figure.span()
            around = f"{text[max(0, start - 5) : start]}#{text[end : end + 3]}"
            if _PART_OF_MORE.search(around):
                continue
            values = set()
            if point and (lead >= 0 or not comma):
                values.add(Decimal(digits.replace(",", "")))
            if comma and (lead < 0 or not point or (lead == 0 and "," in digits)):
                values.add(Decimal(digits.replace(".", "").replace(",", ".")))
            for value in values:
                for signed, span in _signed(value, Span(start, end), around):
                    numbers.setdefault(signed, []).append(span)
        return numbers

    def _dates(self, year: int, month: int, day: int) -> list[Span]:
        y, m, d = rf"(?:{year}|{year % 100:02d})", f"0?{month}", f"0?{day}"
        names = {folded(name) for name in MONTHS[month - 1]} | ({"sept"} if month == 9 else set())
        name, mark, gap = f"(?:{'|'.join(sorted(names))})", " ?[-/.] ?", r"[-/.,\s]{0,2}"
        nth = f"{d}(?:st|nd|rd|th)?"
        forms = [
            f"{year}{mark}{m}{mark}{d}",
            f"{year}{month:02d}{day:02d}",
            f"{year} ?年 ?{m} ?月 ?{d} ?日",
            f"{nth}(?: of)?{gap}{name}{gap}{y}",
            f"{name}{gap}{nth}{gap}{year}",
        ]
        day_first, month_first = _DAY_FIRST.search(self._text), _MONTH_FIRST.search(self._text)
        if day_first or not month_first:
            forms.append(f"{d}{mark}{m}{mark}{y}")
        if month_first or not day_first:
            forms.append(f"{m}{mark}{d}{mark}{y}")
        pattern = rf"(?<!\d[-/.]?)(?:{'|'.join(forms)})(?![-/.]?\d)"
        return [Span(*found.span()) for found in regex.finditer(pattern, self._text)]


def _signed(value: Decimal, span: Span, around: str) -> Iterator[tuple[Decimal, Span]]:
    """`around` is the text beside the figure, which stands there as #."""
    at = around.index("#", min(span.start, 5))
    minus = _MINUS.search(around)
    if minus and not (minus[0][0].isalpha() and value == value.to_integral()):  # as in FD-1026
        sign = around.index("-", minus.start())
        before, after = max(0, at - sign), int(sign > at)
        yield -value, Span(span.start - before, span.end + after)
    elif not minus:
        yield value, span
        if "(#)" in around and value:
            yield -value, Span(span.start - 1, span.end + 1)


def _names(value: str, part: Schema) -> Sequence[str]:
    unit = builtin_catalogue().unit_called(value) if part.listed == "units" else None
    return (value, *unit.names) if unit else (value,)
