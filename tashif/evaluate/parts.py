"""Choosing part of a set: some categories, some samples, or the first few."""

from collections.abc import Sequence
from dataclasses import dataclass

from tashif.dataset.load import LoadedSet
from tashif.dataset.schema import UNCATEGORISED, Sample, Transcript
from tashif.errors import InputError
from tashif.evaluate.cases import Entry, pages_of
from tashif.evaluate.results import Part
from tashif.messages import counted, some_of
from tashif.progress import Progress


@dataclass(frozen=True, slots=True)
class Choice:
    """An entry must meet each condition that is not None."""

    categories: tuple[str, ...] | None = None
    samples: tuple[str, ...] | None = None  # ids; a transcript also goes by its page's
    limit: int | None = None


EVERYTHING = Choice()


def chosen_part(
    loaded: LoadedSet, entries: Sequence[Entry], choice: Choice | Part, progress: Progress
) -> tuple[Sequence[Entry], Part | None]:
    """The entries in the set's order, and their record unless they are the whole set.

    A trapped page brings its twin, without which its score has nothing to be set against.
    """
    _refuse_unknown(loaded, choice)
    wanted = set(choice.samples or ())
    chosen = [
        entry
        for entry in entries
        if choice.categories is None or _category(entry) in choice.categories
        if choice.samples is None or not wanted.isdisjoint(_ids(entry))
    ][: choice.limit]
    if not chosen:
        raise InputError(f"None of the chosen samples of {loaded.root} can be scored in this task.")
    ids = {entry.id for entry in chosen}
    twins = {entry.twin for entry in chosen if isinstance(entry, Sample)}
    kept = [entry for entry in entries if entry.id in ids or entry.id in twins]
    if added := len(kept) - len(chosen):
        progress.note(f"Added {counted(added, 'twin')} of trapped pages.")
    if len(kept) == len(entries):
        return entries, None
    return kept, Part(
        of=len(entries), categories=choice.categories, samples=choice.samples, limit=choice.limit
    )


def _refuse_unknown(loaded: LoadedSet, choice: Choice | Part) -> None:
    every: Sequence[Entry] = (*loaded.manifest.samples, *loaded.manifest.transcripts)
    for what, names, known in (
        ("category", choice.categories, dict.fromkeys(map(_category, every))),
        ("sample", choice.samples, dict.fromkeys(entry.id for entry in every)),
    ):
        if unknown := [repr(name) for name in names or () if name not in known]:
            raise InputError(
                f"{loaded.root} has no {what} {some_of(unknown)}. It has {some_of(list(known))}."
            )


def _category(entry: Entry) -> str:
    return entry.category or UNCATEGORISED


def _ids(entry: Entry) -> set[str | None]:
    if isinstance(entry, Transcript):
        return {entry.id, entry.page}
    return {page.id for page in pages_of(entry)}
