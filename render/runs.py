"""Groups the words of a field into runs: what a reader can be given in one language."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from tashif.render.page import Box, PlacedField, Run, Word
from tashif.render.paragraph import SetWord, Span

_LANGUAGES = {"latin": "eng", "number": "eng", "arabic": "ara", "indic": "indic"}


def placed_field(span: Span, members: Sequence[SetWord], words: Sequence[Word]) -> PlacedField:
    """`words` are the span's `members` as they stand on the page."""
    runs = tuple(_runs(members, words, span.style.typefaces.chinese.script))
    box = Box.around(run.box for run in runs)
    field = span.field
    return PlacedField(field.id, field.role, span.text, span.status, box, runs, field.kind)


def _runs(members: Sequence[SetWord], words: Sequence[Word], chinese: str) -> Iterator[Run]:
    languages = [
        chinese if m.token.kind == "chinese" else _LANGUAGES.get(m.token.kind, "") for m in members
    ]
    places = list(accumulate((_parts(a, b) for a, b in pairwise(members)), initial=0))
    for _, stretch in groupby(range(len(members)), key=places.__getitem__):
        indices = list(stretch)
        # Punctuation goes with the word before it, and so do numbers inside Chinese.
        current = next((languages[i] for i in indices if languages[i]), "eng")
        for i in indices:
            if not languages[i] or (members[i].token.kind == "number" and current == chinese):
                languages[i] = current
            current = languages[i]
        for language, same in groupby(indices, key=languages.__getitem__):
            run = tuple(words[i] for i in same)
            yield Run(language, Box.around(word.box for word in run), run)


def _parts(before: SetWord, after: SetWord) -> bool:
    """Whether the next word does not simply carry on, along the line and in one direction."""
    levels = {before.token.level, after.token.gap_level, after.token.level}
    return before.line != after.line or len(levels) > 1
