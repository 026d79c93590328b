"""An order's values in a transcription: what the reference parser can get out of it."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tashif.documents.catalogue import Catalogue
from tashif.scoring.listed_names import name_spans, spells_item
from tashif.scoring.outcomes import Labels, Outcome, compare_answers
from tashif.scoring.strays import SHORTEST_WORD
from tashif.textops.flatten import STROKE
from tashif.textops.markup.markdown import STRUCK
from tashif.validate.parser import parse, parse_line
from tashif.validate.tokens import standing_text

# A looping reply would keep the parser busy for minutes.
_LONGEST_LINE = 1000


def parsed_outcomes(labels: Labels, lines: Sequence[str], catalogue: Catalogue) -> list[Outcome]:
    """`lines` are the reply's, with a table's row as one and struck spans marked."""
    stroked = [STRUCK.sub(lambda span: STROKE.join([*span[1], ""]), line) for line in lines]
    rows = _whole_rows([line[:_LONGEST_LINE] for line in stroked], catalogue)
    items = []
    for line in rows:
        if found := parse_line(line, catalogue).item:
            item = {key: None if v is None else str(v) for key, v in found._asdict().items()}
            if found.item and _names_another(line, found.item, labels.text, catalogue):
                item["item"] = " ".join(line.split())
            items.append(item)
    given = {"date": parse("\n".join(rows), catalogue).date, "items": items}
    return compare_answers(labels, given, catalogue, whole_rows_only=True)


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


def _names_another(line: str, name: str, page_text: str, catalogue: Catalogue) -> bool:
    """The parser forgives what a score must not: another measure, or a word added to the name."""
    printed = page_text.split("\n")
    if line in printed:
        return False
    line = " ".join(standing_text(line).split())
    if not spells_item(line, name, catalogue, page_text):
        return True
    # Only against a line that is otherwise all there can a word be told from a misread cell.
    words = line.casefold().split()
    own = process.extractOne(line, printed, scorer=Levenshtein.distance)[0].casefold().split()
    if not own or not set(own) <= set(words):
        return False
    spans = name_spans(line, catalogue)
    beside = {at for start, end in spans for at in (start - 1, end)}
    beside.difference_update(*(range(*span) for span in spans))
    return any(
        words[at].isalpha() and len(words[at]) >= SHORTEST_WORD and words[at] not in own
        for at in beside.intersection(range(len(words)))
    )
