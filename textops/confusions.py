"""Tables of what is mistaken for what: by a reader, and by a finger."""

from collections.abc import Iterable

Table = dict[str, tuple[str, ...]]


def _within(groups: Iterable[Iterable[str]]) -> Table:
    table: Table = {}
    for members in map(tuple, groups):
        for member in members:
            table[member] = (*table.get(member, ()), *(m for m in members if m != member))
    return table


# Letters of one rasm. Nun and ya share ba's only where they join the next letter, and qaf fa's.
SAME_RASM_JOINED = _within(("بتثني", "جحخ", "دذ", "رز", "سش", "صض", "طظ", "عغ", "فق"))
SAME_RASM_FINAL = _within(("بتث", "جحخ", "دذ", "رز", "سش", "صض", "طظ", "عغ", "ةه", "يى"))

_DISTINCT = (("rn", "m"), ("cl", "d"), ("vv", "w"), "ce", "uv", "nh", "ij", "tf", "gq", "ao", "CG")
_WITH_DIGITS = ("0O", "1l", "lI", "5S", "8B", "2Z", "6b", "9g", "38", "17", "56", "٢٣", "٧٨")
LOOK_ALIKES = _within(_DISTINCT + _WITH_DIGITS)
# In many typefaces l and I, or 0 and O, are one shape: printed, no reader could match the truth.
DISTINCT_LOOK_ALIKES = _within(_DISTINCT)

SMUDGES = "'`´·^~¨_"  # never part of a value, so the parser strips them
STRAY_MARKS = SMUDGES + ".,"
PRINTABLE_STRAY_MARKS = "'.,"


def _neighbours(*rows: str) -> Table:
    """The keys that touch each key, where each row starts a little right of the one above."""
    keys = {(y, x): key for y, row in enumerate(rows) for x, key in enumerate(row) if key != " "}
    around = ((0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0))
    return {
        key: tuple(keys[y + dy, x + dx] for dy, dx in around if (y + dy, x + dx) in keys)
        for (y, x), key in keys.items()
    }


_QWERTY = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
NEIGHBOUR_KEYS = (
    _neighbours(*_QWERTY)
    | _neighbours(*map(str.upper, _QWERTY))
    # The Arabic 101 layout, left to right. The gap is the lam-alif key.
    | _neighbours("ضصثقفغعهخحجد", "شسيبلاتنمكط", "ئءؤر ىةوزظ")
)
