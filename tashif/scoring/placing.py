"""Giving each token of a reply to the printed field that it stands for.

Surer evidence is used first: whole lines, then each line's best chain, then text that stands
away from its line, and last whatever fills the gaps that are left.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import count, groupby, takewhile

from rapidfuzz.distance import Levenshtein

from tashif.documents.schema import AMOUNTS, FIGURES, pattern_of
from tashif.scoring.chains import REACH, Chain, Chainer, ScoredToken, tokens_of
from tashif.scoring.printed import PrintedField, PrintedLine, holds_row

# What a token gains in a chain. A label says more about where a line stands than its value does,
# so that two values that changed places are wrong, and not their labels.
_MOST_FOR_WORD, _MOST_FOR_FIGURE, _FOR_SIGN, _FOR_LABELLED_VALUE = 12, 4, 0.4, 1.9
_FOR_OPTIONAL = 1.0
_LEAST_GAIN = 0.9
_SURE_SHARE = 0.3  # of a line's whole gain
_SHORTEST_TELLING = 4  # characters; a shorter token may be anywhere by chance
_ANY_DIGIT = str.maketrans("123456789", "0" * 9)


@dataclass(slots=True)
class _Unit:
    """A printed token."""

    token: ScoredToken
    field: int
    gain: float
    place: int | None = None  # in the reply


@dataclass(slots=True, eq=False)
class _Line:
    units: list[_Unit]  # in the order in which the reply gives them, once that is known
    is_row: bool

    def orders(self) -> list[list[_Unit]]:
        cells = [list(units) for _, units in groupby(self.units, lambda unit: unit.field)]
        return [self.units, [unit for cell in cells[::-1] for unit in cell]][: len(cells)]

    def places(self) -> list[int]:
        return [unit.place for unit in self.units if unit.place is not None]

    def gaps(self) -> list[tuple[int, int]]:
        """The runs of units that have no place."""
        runs = groupby(range(len(self.units)), lambda at: self.units[at].place is None)
        return [(run[0], run[-1] + 1) for unread, ats in runs if unread and (run := list(ats))]

    def gap_of(self, unit: _Unit) -> tuple[int, int]:
        at = next(at for at, each in enumerate(self.units) if each is unit)
        return next(gap for gap in self.gaps() if gap[0] <= at < gap[1])


class Placing:
    """`owners` gives, for a place among the `reply`'s tokens, a place among the `fields`."""

    def __init__(self, lines: Sequence[PrintedLine], reply: str, whole_page: bool) -> None:
        self.reply = tokens_of(reply)
        self.fields: list[PrintedField] = []
        self.owners: dict[int, int] = {}
        self._whole_page = whole_page
        self._free = set(range(len(self.reply)))
        self._lines = [line for line in map(self._line, lines) if line.units]

        if whole_page:
            self._place_whole_lines()
        if unread := [unit.token for line in self._lines if line.gaps() for unit in line.units]:
            self._chainer = Chainer(self.reply, self._free, unread, whole_page)
            for least_share in (_SURE_SHARE, 0.0):
                self._place_chains([line for line in self._lines if not line.places()], least_share)
                while sum(self._place_displaced(line) for line in self._lines if line.places()):
                    pass
            for line in self._lines:
                self._place_displaced(line)
            for across_lines in (False, True):
                for before, line in zip([None, *self._lines], self._lines, strict=False):
                    self._fill_gaps(line, before, across_lines)

    def _line(self, fields: PrintedLine) -> _Line:
        is_row = holds_row(fields)
        has_label = any(field.text and not field.path and not field.optional for field in fields)
        units = []
        for field in fields:
            tokens = tokens_of(field.text)
            gains = [_gain(token.folded) for token in tokens]
            most = whole = sum(gains)
            if field.optional:
                most = min(whole, _FOR_OPTIONAL)
            elif field.path and has_label and not is_row:
                most = min(whole, _FOR_LABELLED_VALUE)
            for token, gain in zip(tokens, gains, strict=True):
                units.append(_Unit(token, len(self.fields), gain * most / whole))
            self.fields += [field] if tokens else []
        return _Line(units, is_row)

    def _give(self, place: int, field: int) -> None:
        self.owners[place] = field
        self._free.remove(place)

    def _settle(self, line: _Line, order: list[_Unit], links: Sequence[tuple[int, int]]) -> None:
        line.units = order
        for at, place in links:
            order[at].place = place
            self._give(place, order[at].field)

    def _place_whole_lines(self) -> None:
        starts: dict[tuple[str, ...], list[int]] = {}
        for _, places in groupby(range(len(self.reply)), lambda place: self.reply[place].line):
            run = list(places)
            starts.setdefault(tuple(self.reply[place].key for place in run), []).append(run[0])
        for line in self._lines:
            for order in line.orders():
                if found := starts.get(tuple(unit.token.key for unit in order)):
                    self._settle(line, order, list(zip(range(len(order)), count(found.pop(0)))))
                    break

    def _place_chains(self, lines: Sequence[_Line], least_share: float) -> None:
        """The best chain of all goes first. One that has lost a token meanwhile is sought anew."""

        def entry(number: int) -> tuple[float, int, Chain, list[_Unit]]:
            chains = [
                (self._chainer.best([u.token for u in order], [u.gain for u in order]), order)
                for order in lines[number].orders()
            ]
            chain, order = max(chains, key=lambda pair: pair[0].gain)
            return -round(chain.gain, 6), number, chain, order

        waiting = list(map(entry, range(len(lines))))
        heapify(waiting)
        while waiting:
            _, number, chain, order = heappop(waiting)
            if chain.gain < max(_LEAST_GAIN, least_share * sum(unit.gain for unit in order)):
                continue
            if all(place in self._free for _, place in chain.links):
                self._settle(lines[number], order, chain.links)
            else:
                heappush(waiting, entry(number))
        for line in lines:
            # One field shows no direction, so the line runs towards what is free beside it.
            if len({unit.field for unit in line.units if unit.place is not None}) == 1:
                line.units = max(line.orders(), key=self._free_beside)

    def _free_beside(self, order: list[_Unit]) -> int:
        line = _Line(order, False)
        return sum(len(self._slot(line, *gap, across_lines=False)) for gap in line.gaps())

    def _place_displaced(self, line: _Line) -> int:
        """Places what stands exactly, but away from its line: a wrapped name, a moved cell."""
        placed = 0
        gaps = [line.units[start:end] for start, end in line.gaps()]
        for units in (list(part) for gap in gaps for _, part in groupby(gap, lambda u: u.field)):
            number, field, home = units[0].field, self.fields[units[0].field], line
            may_part = self._whole_page and field.kind not in FIGURES
            while units and (self._whole_page or not field.optional):
                near = (home.places() or [0])[0]
                runs = sorted(
                    self._runs(units, may_part), key=lambda r: (-len(r), abs(r[0] - near))
                )
                run = next((run for run in runs if self._may(home, units, run)), range(0))
                taken = max(1, len(run)) if may_part else len(units)
                is_words = field.kind not in FIGURES
                if run and is_words and home is line and line.places() and self._is_far(line, run):
                    home = self._split_off(line, number)
                for place in run:
                    self._give(place, number)
                for at, unit in enumerate(units[:taken] if run else ()):
                    unit.place = run[min(at, len(run) - 1)]
                placed, units = placed + len(run), units[taken:]
        return placed

    def _split_off(self, line: _Line, number: int) -> _Line:
        """A field that stands wholly elsewhere is a line of its own, and no guide to the others."""
        own = _Line([unit for unit in line.units if unit.field == number], is_row=False)
        if own.places():
            return line
        line.units = [unit for unit in line.units if unit.field != number]
        self._lines.append(own)
        return own

    def _runs(self, units: Sequence[_Unit], may_part: bool) -> Iterator[range]:
        """Free stretches that spell the units, or with `may_part` the first of them."""
        if self.fields[units[0].field].kind == "code":  # whose spacing is free
            code = "".join(unit.token.folded for unit in units)
            for start in sorted(p for p in self._free if code.startswith(self.reply[p].folded)):
                rest, end = code, start
                while end in self._free and rest.startswith(self.reply[end].folded):
                    rest, end = rest[len(self.reply[end].folded) :], end + 1
                if not rest:
                    yield range(start, end)
            return
        for start in self._chainer.places.get(units[0].token.key, ()):
            end = start
            for unit in units:
                if end not in self._free or self.reply[end].key != unit.token.key:
                    break
                end += 1
            if end - start == len(units) or (may_part and end > start):
                yield range(start, end)

    def _is_far(self, line: _Line, run: range) -> bool:
        return all(self.reply[place].line != self.reply[run[0]].line for place in line.places())

    def _may(self, line: _Line, units: Sequence[_Unit], run: range) -> bool:
        """Whether a value may be taken from `run`, which is not where its line's chain put it."""
        number = units[0].field
        field, is_far = self.fields[number], self._is_far(line, run)
        is_short = len(run) == 1 and len(self.reply[run[0]].folded) < _SHORTEST_TELLING
        if is_far and line.places() and (field.loss or (field.optional and is_short)):
            return False  # it need not be there at all, and this is more likely another's
        if not field.path:
            return not (is_far and is_short and self._slot(line, *line.gap_of(units[0]), False))
        if field.kind in FIGURES and any(
            _share_column(self.fields[u.field], field) for u in line.units
        ):
            return False  # in a column, only its order ties a figure to its row
        if not self._whole_page:
            return not (is_far and line.places())
        if is_far and line.is_row and field.kind in FIGURES and not self._adjoins(line, run[0]):
            return False
        if not is_far and not self._keeps_order(line, number, run[0]):
            return False
        gap = line.gap_of(units[0])
        beside = self._slot(line, *gap, across_lines=False)
        slot = beside or self._slot(line, *gap, across_lines=True)
        if run[0] in slot:
            return True
        if beside:  # something else was read in its place
            is_alike = str.isdecimal if field.kind in FIGURES else str.isalnum
            return not any(is_alike(self.reply[place].folded[0]) for place in beside)
        unread = (u for other in self._lines for u in other.units if u.place is None)
        return not slot or not any(
            u.token.key == self.reply[slot[0]].key and self.fields[u.field].path for u in unread
        )

    def _adjoins(self, row: _Line, place: int) -> bool:
        """Whether `place` is near the row, with no other row between them or on its line."""
        nearest = min(row.places(), key=lambda own: abs(own - place), default=-REACH - 1)
        return abs(nearest - place) <= REACH and not any(
            (other - place) * (other - nearest) < 0
            or self.reply[other].line == self.reply[place].line
            for line in self._lines
            if line.is_row and line is not row
            for other in line.places()
        )

    def _keeps_order(self, line: _Line, number: int, place: int) -> bool:
        """On one line of the reply, a row's amounts run one way, and a value is in one piece."""
        here = [
            (unit, unit.place)
            for unit in line.units
            if unit.place is not None and self.reply[unit.place].line == self.reply[place].line
        ]
        if any(unit.field == number for unit, _ in here):
            return False  # where it belongs, it fills the gap later
        if self.fields[number].kind not in AMOUNTS:
            return True
        # Of two equal amounts, either may be the first.
        amounts = {
            u.token.key: (u.field, own) for u, own in here if self.fields[u.field].kind in AMOUNTS
        }
        order = [own for _, own in sorted([*amounts.values(), (number, place)])]
        return order in (sorted(order), sorted(order, reverse=True))

    def _slot(self, line: _Line, start: int, end: int, across_lines: bool) -> list[int]:
        """The free tokens that stand where the units of a gap should."""
        last = line.units[start - 1].place if start else None
        following = line.units[end].place if end < len(line.units) else None
        room = sum(len(unit.token.folded) for unit in line.units[start:end])
        after = self._beside(last, 1, room, across_lines)
        return sorted({*after, *self._beside(following, -1, room, across_lines)})

    def _beside(self, place: int | None, step: int, room: int, across_lines: bool) -> list[int]:
        if place is None:
            return []
        line, found = self.reply[place].line, []
        for other in takewhile(self._free.__contains__, count(place + step, step)):
            token = self.reply[other]
            if room <= 0 or not (across_lines or token.line == line):
                break
            found.append(other)
            room -= len(token.folded) if token.folded[0].isalnum() else 0
        return found

    def _fill_gaps(self, line: _Line, before: _Line | None, across_lines: bool) -> None:
        """Each token of a slot goes to the field with which most of its characters align."""
        for start, end in line.gaps():
            slot = self._slot(line, start, end, across_lines)
            units = line.units[start:end]
            if not self._whole_page:
                units = [unit for unit in units if not self.fields[unit.field].optional]
            elif across_lines and before and not line.places():  # found only by what precedes it
                room = sum(len(unit.token.folded) for unit in units)
                slot = self._beside(max(before.places(), default=None), 1, room, True)
                if self.fields[units[0].field].loss:  # whose room says little of what is written
                    slot = [at for at in slot if self.reply[at].line == self.reply[slot[0]].line]
            if not slot or not units:
                continue
            printed = [unit for unit in units for _ in f"{unit.token.folded} "]
            given = [place for place in slot for _ in f"{self.reply[place].folded} "]
            votes: dict[int, Counter[int]] = {place: Counter() for place in slot}
            texts = [unit.token for unit in units], [self.reply[place] for place in slot]
            for step in Levenshtein.opcodes(*map(_shape, texts)):
                if step.tag in ("equal", "replace"):
                    pairs = zip(range(step.src_start, step.src_end), count(step.dest_start))
                    for at, other in pairs:
                        votes[given[other]][printed[at].field] += 1 + (step.tag == "equal")
                        printed[at].place = given[other]
            for place in filter(votes.get, slot):
                self._give(place, votes[place].most_common(1)[0][0])


def _share_column(field: PrintedField, other: PrintedField) -> bool:
    return field.path != other.path and pattern_of(field.path) == pattern_of(other.path)


def _gain(text: str) -> float:
    if not text[0].isalnum():
        return _FOR_SIGN
    return min(len(text) + 1, _MOST_FOR_FIGURE if text[0].isdecimal() else _MOST_FOR_WORD)


def _shape(tokens: Sequence[ScoredToken]) -> str:
    """Their text with every digit alike, so that a wrong figure aligns with a figure."""
    return "".join(f"{token.folded} " for token in tokens).translate(_ANY_DIGIT)
