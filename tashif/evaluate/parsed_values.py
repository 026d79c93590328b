"""Field accuracy of a transcription: what the reference parser can get out of it."""

import re

from tashif.documents.catalogue import Catalogue
from tashif.evaluate.cases import Expected
from tashif.evaluate.fields import Row, score_answer
from tashif.evaluate.results import Values
from tashif.textops.flatten import STROKE
from tashif.textops.markup.markdown import STRUCK, plain_text
from tashif.textops.normal_forms import fold_characters, normalize, unwrap
from tashif.validate.parser import parse, parse_line

# No page holds this much, and a looping reply would keep the parser busy for minutes.
_MOST_CHARACTERS = 100_000
_LONGEST_LINE = 1000


def transcription_values(reply: str, expected: Expected, catalogue: Catalogue) -> dict[str, Values]:
    reply = reply[:_MOST_CHARACTERS]
    if expected.answer is None:
        return _values_in_text(reply, expected.key_values or {})
    parsed = parse("\n".join(_whole_rows(_parser_lines(reply), catalogue)), catalogue)
    return score_answer(expected.answer, parsed.date, [Row(*item) for item in parsed.items])


def _parser_lines(reply: str) -> list[str]:
    """A table row is a line, and a struck value has a stroke through each character."""
    text = fold_characters(plain_text(unwrap(reply), mark_struck=True), "standard")
    text = STRUCK.sub(lambda span: "".join(letter + STROKE for letter in span[1]), text)
    return [line[:_LONGEST_LINE] for line in text.split("\n") if line.strip()]


def _whole_rows(lines: list[str], catalogue: Catalogue) -> list[str]:
    """A till prints an item's name on one line and its amounts on the next."""
    rows: list[str] = []
    for line in lines:
        amounts = parse_line(line, catalogue).item
        if rows and amounts and amounts.item is None:
            above, dates = parse_line(rows[-1], catalogue)
            joined = f"{rows[-1]} {line}"
            whole = parse_line(joined, catalogue).item
            is_bare_name = not dates and not (above and above.quantity and above.price)
            if is_bare_name and whole and whole.item and whole[1:] == amounts[1:]:
                rows[-1] = joined
                continue
        rows.append(line)
    return rows


def _values_in_text(reply: str, key_values: dict[str, str]) -> dict[str, Values]:
    """Free text has no place for each key, so a value is either in it or missing."""
    text = normalize(reply, "lenient")
    return {
        key: Values(right=1) if _stands_in(value, text) else Values(missing=1)
        for key, value in key_values.items()
    }


def _stands_in(value: str, text: str) -> bool:
    """Whatever the spacing, but not as part of a longer number."""
    letters = normalize(value, "lenient").replace(" ", "")
    before = r"(?<!\d)(?<!\d[.,])" if letters[:1].isdecimal() else ""
    after = r"(?![.,]?\d)" if letters[-1:].isdecimal() else ""
    return re.search(before + " ?".join(map(re.escape, letters)) + after, text) is not None
