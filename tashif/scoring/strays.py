"""Text that a reply adds inside a field or against a value, and which so changes its reading."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from tashif.documents.schema import AMOUNTS
from tashif.scoring.chains import ScoredToken
from tashif.scoring.printed import PrintedField

SHORTEST_WORD = 3  # fewer letters beside a name are a speck


def with_strays(
    owners: Mapping[int, int],
    reply: Sequence[ScoredToken],
    fields: Sequence[PrintedField],
    whole_page: bool,
) -> dict[int, int]:
    """`owners`, which leads from places in `reply` to places in `fields`, with such text added."""
    joined = dict(owners)
    runs = groupby(range(len(reply)), lambda place: None if place in owners else reply[place].line)
    for line, run in [(line, list(run)) for line, run in runs if line is not None]:
        left, right = (
            owners[place] if place in owners and reply[place].line == line else None
            for place in (run[0] - 1, run[-1] + 1)
        )
        for owner, places, step in ((right, run[::-1], 1), (left, run, -1)):
            if owner is None:
                continue
            for place in places:
                changes = _changes(reply[place], reply[place + step], fields[owner], whole_page)
                if place in joined or not (left == right or changes):
                    break
                joined[place] = owner
    return joined


def _changes(
    stray: ScoredToken, neighbour: ScoredToken, field: PrintedField, whole_page: bool
) -> bool:
    """Whether a stray is part of the reading of `field`, to which its `neighbour` belongs."""
    leads = stray.end == neighbour.start
    is_sign = leads and stray.folded == "-" and field.kind in AMOUNTS
    if is_sign or ((leads or stray.start == neighbour.end) and stray.folded[0].isalnum()):
        return bool(field.path) or whole_page
    if not whole_page:  # it may be printed there
        return False
    if field.kind == "code":  # one group too many
        return bool(field.path) and stray.folded.isdecimal()
    return field.kind == "name" and stray.folded.isalpha() and len(stray.folded) >= SHORTEST_WORD
