"""How a whole page fared in a reply, field by field: the measure of the search and of `shrink`."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from statistics import fmean

from tashif.render.page import PlacedField
from tashif.scoring.locate import Located, locate
from tashif.scoring.printed import PrintedField, PrintedLine, lines_of
from tashif.scoring.text import reply_lines
from tashif.scoring.transcribed import plain_reply, standing, verdict_of
from tashif.textops.markup.unscored import SPAN
from tashif.textops.normal_forms import fold_characters


def placed_lines(fields: Iterable[PlacedField], unread: Collection[str] = ()) -> list[PrintedLine]:
    """The lines of a drawn page. Text in an `unread` language is optional, as struck text is."""
    return lines_of((field.line, part) for field in fields for part in _parts(field, unread))


def _parts(field: PlacedField, unread: Collection[str]) -> Iterator[PrintedField]:
    if field.mark and field.mark.loss:
        lost = PrintedField(field.id, field.text, field.kind, field.path)
        yield lost.under(field.mark.trap, field.mark.bait, None, field.status == "hidden")
        return
    is_struck = field.status == "struck"
    groups = [
        (key, list(runs)) for key, runs in groupby(field.runs, lambda r: r.language in unread)
    ]
    if len(groups) > 1:
        for is_unread, runs in groups:
            text = " ".join(run.text for run in runs)
            yield PrintedField(field.id, text, optional=is_struck or is_unread)
        return
    text = fold_characters(field.text, "standard")
    if all(run.language == "math" for run in field.runs):
        text = standing(reply_lines(f"$${text.strip('$')}$$"))
    is_bullet = len(text) == 1 and not text.isalnum() and reply_lines(f"{text} x") == ["x"]
    optional = is_struck or is_bullet or any(is_unread for is_unread, _ in groups)
    yield PrintedField(field.id, text, field.kind, field.path, optional)


def text_lines(truth: str) -> list[PrintedLine]:
    """A transcript's lines: line1, line2 and so on. One with an unscored span is optional."""
    marked = SPAN.sub("\ufffc", truth)
    return [
        [PrintedField(f"line{number}", line, optional="\ufffc" in line)]
        for number, line in enumerate(standing(reply_lines(marked)).split("\n"), 1)
    ]


def read_page(lines: Sequence[PrintedLine], reply: str, *, case_blind: bool = False) -> Located:
    """`reply` is as an engine gave it, in any notation."""
    return locate(lines, plain_reply(lines, reply), case_blind=case_blind)


def page_error(located: Located) -> float:
    """From 0 to 1: the mean of the error in the text and the share of values that are not right."""
    edits, readings = located.edits, located.readings
    # What an engine makes of text that it need not read may end up anywhere.
    unexplained = sum(r.length - len(r.read or "") for r in readings if r.field.optional)
    stray = edits.edits - sum(r.edits for r in readings if not r.field.optional)
    forgiven = min(stray, max(0, unexplained))
    errors = [min(1.0, (edits.edits - forgiven) / max(1, edits.length))]
    if values := [r for r in readings if r.field.path and not r.field.optional]:
        errors.append(fmean(verdict_of(reading) != "right" for reading in values))
    return fmean(errors)
