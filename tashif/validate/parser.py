"""The reference parser. It reads the text with the catalogue, and never sees the answer."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from tashif.documents.catalogue import Catalogue
from tashif.documents.countries import COUNTRIES
from tashif.textops.arabizi import transliterate
from tashif.validate.dates import FoundDate, find_dates
from tashif.validate.names import Alias, Mention, NameTable
from tashif.validate.tokens import Token, make_token, name_tokens, standing_text, word_tokens


class ParsedItem(NamedTuple):
    """What one line says. None is a value that could not be read."""

    item: str | None
    quantity: Decimal | None
    unit: str | None
    price: Decimal | None


@dataclass(frozen=True, slots=True)
class Parsed:
    date: str | None  # None unless the text holds exactly one
    items: tuple[ParsedItem, ...]


class ValuePlace(NamedTuple):
    """Where a value was read, counted in the line's words."""

    role: str
    start: int
    end: int
    means: str = ""


class ParsedLine(NamedTuple):
    item: ParsedItem | None
    dates: tuple[str, ...]


class _OrderLine(NamedTuple):
    """What a line orders, and the tokens that say so."""

    item: ParsedItem
    names: list[Mention]
    unit: Mention | None
    quantity: int | None
    price: int | None

    @property
    def is_plain(self) -> bool:
        """It has a quantity, then a unit, then a price."""
        if self.unit is None or self.quantity is None or self.price is None:
            return False
        return self.quantity < self.unit.start


def parse(text: str, catalogue: Catalogue) -> Parsed:
    readings = list(map(catalogue.index(_LineReader).read, text.splitlines()))
    dates = {date for _, found in readings for date in found}
    items = tuple([item for item, _ in readings if item])
    return Parsed(dates.pop() if len(dates) == 1 else None, items)


def parse_line(line: str, catalogue: Catalogue) -> ParsedLine:
    return catalogue.index(_LineReader).read(line)


def locate_values(line: str, catalogue: Catalogue) -> list[ValuePlace]:
    """Where `parse` finds each value of one line. Struck values are not counted as words."""
    return catalogue.index(_LineReader).spans(line)


_NOTHING = ParsedLine(None, ())
_DIGIT = re.compile(r"\d")
_GLUED = re.compile(r"([^\W\d]*)(\d+(?:[.,]\d+)*)/?([^\W\d]*)")
_BESIDE_NUMBERS = {"x", "usd", "eur", "gbp", "bhd", "kwd", "qar"} | {
    token.text for country in COUNTRIES for name in country.currency for token in name_tokens(name)
}
_SHORTEST_BARE_SKU = 3  # a shorter number could be the row's index


def _item_aliases(catalogue: Catalogue) -> Iterator[Alias]:
    for item in catalogue.items:
        for spelling in (item.sku, item.english, item.arabic, *item.aliases):
            yield Alias(spelling, item.name)
        yield Alias(item.arabizi or transliterate(item.arabic), item.name, digits_are_letters=True)


def _unit_aliases(catalogue: Catalogue) -> Iterator[Alias]:
    for unit in catalogue.units:
        for spelling in unit.names:
            yield Alias(spelling, unit.id, digits_are_letters=spelling == unit.arabizi)
        if not unit.arabizi:
            yield Alias(transliterate(unit.arabic), unit.id, digits_are_letters=True)


class _LineReader:
    """Each line is read by itself, so a variant pays only for the lines that it changed."""

    def __init__(self, catalogue: Catalogue) -> None:
        # Units are short: an exact one must not lose to a near one that takes in the next word.
        self._units = NameTable(_unit_aliases(catalogue), edit_cost=100)
        self._tokens = lru_cache(maxsize=8192)(self._split_word)
        # A name is split as a line is, so that one ending in `x24` is known to end in a number.
        self._items = NameTable(_item_aliases(catalogue), split=self._split_name)
        # Marks, struck values and the script of digits change a line but not its tokens.
        self._read_tokens = lru_cache(maxsize=8192)(self._summarise)
        self.read = lru_cache(maxsize=8192)(self._read)

    def _split_word(self, word: str) -> tuple[Token, ...]:
        return self._unglued(word_tokens(word))

    def _split_name(self, name: str) -> tuple[Token, ...]:
        return self._unglued(name_tokens(name))

    def _unglued(self, whole: Iterable[Token]) -> tuple[Token, ...]:
        """Parts a number from the unit or currency that touches it: `12ctn`, `SAR46.50`."""
        tokens: list[Token] = []
        for token in whole:
            glued = _GLUED.fullmatch(token.text) if token.value is None else None
            if (
                glued
                and not self._units.exactly(token.text)
                and (not glued[1] or glued[1] in _BESIDE_NUMBERS)
                and (not glued[3] or glued[3] in _BESIDE_NUMBERS or self._units.exactly(glued[3]))
            ):
                tokens += [make_token(part) for part in glued.groups() if part]
            else:
                tokens.append(token)
        return tuple(tokens)

    def _read(self, line: str) -> ParsedLine:
        if not _DIGIT.search(line):
            return _NOTHING
        words = standing_text(line).split()
        return self._read_tokens(tuple(chain.from_iterable(map(self._tokens, words))))

    def _summarise(self, tokens: tuple[Token, ...]) -> ParsedLine:
        order, dates = self._interpret(list(tokens))
        return ParsedLine(order.item if order else None, tuple([date.iso for date in dates]))

    def spans(self, line: str) -> list[ValuePlace]:
        words = [self._tokens(word) for word in standing_text(line).split()]
        word_of = [number for number, tokens in enumerate(words) for _ in tokens]
        order, dates = self._interpret([token for tokens in words for token in tokens])
        spans = [ValuePlace("date", *date) for date in dates]
        if order:
            spans += [ValuePlace("item", a, b, order.item.item or "") for a, b, _ in order.names]
            if order.unit:
                spans.append(
                    ValuePlace("unit", order.unit.start, order.unit.end, order.item.unit or "")
                )
            numbers = (("quantity", order.quantity), ("price", order.price))
            spans += [ValuePlace(role, at, at + 1) for role, at in numbers if at is not None]
        return [
            ValuePlace(role, word_of[a], word_of[b - 1] + 1, means) for role, a, b, means in spans
        ]

    def _interpret(self, tokens: list[Token]) -> tuple[_OrderLine | None, list[FoundDate]]:
        taken = [False] * len(tokens)
        names = self._items.mentions(tokens, taken)
        for start, end, _ in names:
            taken[start:end] = [True] * (end - start)
        dates = list(find_dates(tokens, taken))
        for start, end, _ in dates:
            taken[start:end] = [True] * (end - start)
        order = self._order_line(tokens, taken, names)
        if names and not dates and not (order and order.is_plain):
            other = self._values_first(tokens)
            # In `rice 5 kg bag 62 3.725` the pack size is no quantity: `bag` would be left over.
            own = order.unit if order and None not in (order.quantity, order.price) else None
            if (
                other
                and other.unit
                and (own is None or own.match.edits or own.start == other.unit.start)
            ):
                order = other
        return order, dates

    def _values_first(self, tokens: list[Token]) -> _OrderLine | None:
        """For when a longer name has swallowed a value: `Cola 330 box 5.00` beside `Cola 330`."""
        numbers = [at for at, token in enumerate(tokens) if token.value is not None]
        for unit in reversed(self._units.mentions(tokens, [False] * len(tokens))):
            if unit.match.edits or unit.start - 1 not in numbers or numbers[-1] < unit.end:
                continue
            values = [
                unit.start - 1 <= at < unit.end or at == numbers[-1] for at in range(len(tokens))
            ]
            names = [name for name in self._items.mentions(tokens, values) if not name.match.edits]
            taken = [any(a <= at < b for a, b, _ in names) for at in range(len(tokens))]
            order = self._order_line(tokens, taken, names)
            if names and order and order.is_plain:
                return order
        return None

    def _order_line(
        self, tokens: list[Token], taken: list[bool], names: list[Mention]
    ) -> _OrderLine | None:
        numbers = [at for at, token in enumerate(tokens) if token.numeric and not taken[at]]
        if not names and len(numbers) < 2:
            return None
        unit = _choose_unit(self._units.mentions(tokens, taken), numbers)
        if unit:
            quantity, price = _around_unit(unit, numbers, taken)
        elif names:
            quantity, price = _without_unit(names, numbers)
        else:
            return None

        name = _agreed_meaning(names) if names else self._bare_sku(tokens, numbers, quantity)
        if not names and name is None and not _is_unknown_item(tokens, unit, quantity, price):
            return None
        item = ParsedItem(
            name,
            None if quantity is None else tokens[quantity].value,
            _agreed_meaning([unit]) if unit else None,
            None if price is None else tokens[price].value,
        )
        return _OrderLine(item, names, unit, quantity, price)

    def _bare_sku(
        self, tokens: list[Token], numbers: list[int], quantity: int | None
    ) -> str | None:
        """A SKU of digits alone counts only on a line with no name, and before the quantity."""
        for at in reversed([at for at in numbers if quantity is not None and at < quantity]):
            meanings = self._items.exactly(tokens[at].text)
            if len(meanings) == 1 and (
                len(tokens[at].text) >= _SHORTEST_BARE_SKU or tokens[at].text in meanings
            ):
                return min(meanings)
        return None


def _agreed_meaning(mentions: list[Mention]) -> str | None:
    """What all the exact mentions allow, or failing those all the near ones, if that is one."""
    trusted = [mention for mention in mentions if not mention.match.edits] or mentions
    meanings = frozenset.intersection(*[mention.match.meanings for mention in trusted])
    return min(meanings) if len(meanings) == 1 else None


def _choose_unit(units: list[Mention], numbers: list[int]) -> Mention | None:
    """One between two numbers, the last if several: an earlier one is a pack size."""
    if len(units) < 2 or not numbers:
        return units[0] if units else None
    return max(
        units,
        key=lambda u: (
            numbers[0] < u.start,
            u.end <= numbers[-1],
            u.start - 1 in numbers,
            -u.match.edits,
            u.start,
        ),
    )


def _around_unit(
    unit: Mention, numbers: list[int], taken: list[bool]
) -> tuple[int | None, int | None]:
    """The quantity is the number before the unit, with no name between; the price comes next."""
    before = [at for at in numbers if at < unit.start]
    after = [at for at in numbers if at >= unit.end]
    if before and not any(taken[before[-1] : unit.start]):
        return before[-1], after[0] if after else None
    if len(after) >= 2 and after[0] == unit.end:  # a table with the unit's column first
        return after[0], after[1]
    return None, after[0] if after else None


def _without_unit(names: list[Mention], numbers: list[int]) -> tuple[int | None, int | None]:
    after = [at for at in numbers if at >= names[-1].end]
    if len(after) >= 2:
        return after[0], after[1]
    before = [at for at in numbers if at < names[0].start]
    return before[-1] if before else None, after[0] if after else None


def _is_unknown_item(
    tokens: list[Token], unit: Mention | None, quantity: int | None, price: int | None
) -> bool:
    """`9 bags 40.75` orders something even with no known name; `Way 12, PO Box 123` does not."""
    if unit is None or unit.match.edits or quantity != unit.start - 1 or price is None:
        return False
    return tokens[price].value is not None and "." in tokens[price].text
