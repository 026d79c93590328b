"""Gathers the rows of a file into documents, before any value is read."""

import difflib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tashif.documents.records.rows import DataRow, Faults
from tashif.errors import InputError
from tashif.messages import some_of

logger = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class Draft:
    """The rows of one document."""

    number: str
    supplier: str = ""
    lines: list[DataRow] = field(default_factory=list)
    totals: list[DataRow] = field(default_factory=list)  # those under it that sum it alone


def gather_drafts(rows: Iterable[DataRow], path: Path, faults: Faults) -> dict[str, Draft]:
    """By name: the document's number, and its supplier if another has the same number."""
    by_number: dict[str, list[Draft]] = {}
    above: Draft | None = None
    since_totals: set[Draft] = set()
    for row in rows:
        if above and above.lines[0].sheet is not row.sheet:
            above, since_totals = None, set()
        number = row.texts.get("document")
        if row.total_label is not None:
            if above and (since_totals == {above} or number == above.number):
                above.totals.append(row)
            elif len(since_totals) > 1 or (above and not above.totals):
                since_totals = set()
            continue
        if above and above.totals:
            since_totals = set()
        if number is not None:
            above = _draft_of(row, by_number.setdefault(number, []), faults)
        elif above is None or "date" in row.texts:
            # Reports and merged cells give the number and date on a document's first row only.
            faults.add(row, "document", "is empty")
            above = Draft("")
        above.lines.append(row)
        above.totals.clear()  # they summed a part of it
        since_totals.add(above)

    drafts = {
        f"{number} ({draft.supplier})" if len(alike) > 1 else number: draft
        for number, alike in by_number.items()
        for draft in alike
    }
    for name, draft in drafts.items():
        for row in (*draft.lines, *draft.totals):
            row.document = name
    if shared := [name for name, draft in drafts.items() if name != draft.number]:
        logger.warning(
            "%s: suppliers share a number, so these are apart: %s.", path, some_of(shared)
        )
    return drafts


def _draft_of(row: DataRow, alike: list[Draft], faults: Faults) -> Draft:
    supplier = "" if row.is_shifted else row.texts.get("supplier", "")
    for draft in reversed(alike):
        if not supplier or draft.supplier.casefold() in ("", supplier.casefold()):
            draft.supplier = draft.supplier or supplier
            if draft.lines[0].sheet is not row.sheet:
                faults.add(row, "document", f"{draft.number!r} is also in {draft.lines[0].place}")
            return draft
    alike.append(Draft(row.texts["document"], supplier))
    return alike[-1]


def named_drafts(
    drafts: dict[str, Draft], names: Sequence[str], path: Path, must_exist: bool
) -> set[str]:
    """Those that `--leave-out` names. A bare number names that of every supplier."""
    wanted = set(names)
    found = {name for name, draft in drafts.items() if wanted & {name, draft.number}}
    unknown = wanted - found - {drafts[name].number for name in found}
    for name in sorted(unknown) if must_exist else ():
        close = difflib.get_close_matches(name, drafts, 3, cutoff=0.4) or list(drafts)
        raise InputError(f"{path} has no document {name!r} to leave out. It has {some_of(close)}.")
    return found
