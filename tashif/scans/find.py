"""Finds every scan in a folder, gives each its label, and checks all of it before any work."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from tashif.documents.ids import distinct_ids
from tashif.documents.problems import Problems, leave_out_hint
from tashif.documents.schema import Json
from tashif.errors import InputError
from tashif.messages import some_of
from tashif.progress import SILENT, Progress
from tashif.scans.folder import ScanFolder
from tashif.scans.from_set import scans_of_set
from tashif.scans.labels import AnswerBook, labelled_scans, loose_name
from tashif.scans.reference import ScanReference

Named = TypeVar("Named")


def find_scans(
    folder: Path,
    answers: Mapping[str, Json] | None = None,
    *,
    leave_out: Sequence[str] | None = None,
    progress: Progress = SILENT,
) -> tuple[ScanReference, ...]:
    """`answers`, by document number, labels the scans whose files are named after them.

    `leave_out` is None for a command that has no such option.
    """
    book, problems = AnswerBook(answers or {}), Problems(str(folder))
    found: list[ScanReference] = []
    if scans := scans_of_set(folder):
        for scan in _kept(
            [(s, (s.id, s.source.id or s.id)) for s in scans], leave_out or (), folder, book
        ):
            with problems.gathered():
                found.append(book.answered(scan))
        problems.raise_any()
        return tuple(found)
    files = ScanFolder(folder)
    if not files.scans:
        raise InputError(f"{folder} holds no image or PDF file.")
    names = [(file, (file.stem, file.stem + file.path.suffix)) for file in files.scans]
    kept = _kept(names, leave_out or (), folder, book)
    faulty = []
    for file in progress.track(kept, "files", len(kept)):
        try:
            found += labelled_scans(file, files, book)
        except InputError as error:
            problems.add(str(error))
            faulty.append(file.name)
    problems.raise_any(leave_out_hint(faulty) if found and leave_out is not None else "")
    return with_safe_ids(found)


def _kept(
    named: Sequence[tuple[Named, Sequence[str]]],
    leave_out: Sequence[str],
    folder: Path,
    book: AnswerBook,
) -> list[Named]:
    """A name may be given with its folders or without, and in any case and punctuation."""
    unwanted = {loose_name(name): name for name in leave_out}
    own = [{loose_name(n) for name in names for n in (name, Path(name).name)} for _, names in named]
    unknown = [repr(unwanted[name]) for name in sorted(unwanted.keys() - set().union(*own))]
    if unknown and (book.are_files or not book.answers):  # records have documents without a scan
        raise InputError(f"--leave-out: {folder} has no scan called {some_of(unknown)}.")
    kept = [each for (each, _), names in zip(named, own, strict=True) if names.isdisjoint(unwanted)]
    if not kept:
        raise InputError(f"--leave-out leaves no scan of {folder}.")
    return kept


def with_safe_ids(scans: Sequence[ScanReference]) -> tuple[ScanReference, ...]:
    ids = distinct_ids([scan.id for scan in scans])
    seen: dict[str, Path] = {}
    for scan in scans:
        if scan.id in seen:
            raise InputError(f"{seen[scan.id]} and {scan.path} are both {scan.id!r}; rename one.")
        seen[scan.id] = scan.path
    return tuple(replace(scan, id=ids[scan.id]) for scan in scans)
