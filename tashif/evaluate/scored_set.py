"""The set that a result was scored on, and how it is known again."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tashif.dataset.hashes import sha256
from tashif.dataset.load import LoadedSet, load_set
from tashif.dataset.schema import Sample
from tashif.errors import InputError
from tashif.evaluate.cases import Entry, Expected, choose_entries, pages_of, read_expected
from tashif.evaluate.parts import chosen_part
from tashif.evaluate.results import Protocol
from tashif.evaluate.whole_documents import whole_documents
from tashif.progress import SILENT, Progress


@dataclass(frozen=True, slots=True)
class ScoredSet:
    loaded: LoadedSet
    entries: Mapping[str, Entry]  # by id


def entry_digest(entry: Entry, expected: Expected) -> bytes:
    labels = f"({expected.identity}, {getattr(entry, 'case_blind', None)})"
    text = f"({entry.id!r}, {entry.sha256!r}, {entry.category!r}, {labels}){expected.truth}"
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def set_digest(entry_digests: Iterable[bytes]) -> str:
    return sha256(b"".join(sorted(entry_digests)))


def find_scored_set(
    protocol: Protocol, path: str | Path | None, near: Sequence[Path], progress: Progress
) -> ScoredSet | None:
    """The set at `path`. Without one, a folder of the set's name is looked for in `near`."""
    if path is not None:
        return _scored_set(protocol, Path(path), progress)
    for folder in dict.fromkeys(folder.resolve() for folder in near):
        with suppress(InputError):
            return _scored_set(protocol, folder / Path(protocol.set_name).name, progress)
    progress.note(f"The set {protocol.set_name} was not found. Give --set DIR to see its pages.")
    return None


def _scored_set(protocol: Protocol, path: Path, progress: Progress) -> ScoredSet:
    loaded = load_set(path)
    _, entries = choose_entries(loaded, protocol.task, protocol.inputs)
    if protocol.whole_documents:
        entries = whole_documents([each for each in entries if isinstance(each, Sample)], SILENT)
    if protocol.part:
        entries, _ = chosen_part(loaded, entries, protocol.part, SILENT)
    loaded.check_hashes([page for entry in entries for page in pages_of(entry)], progress)
    digests = (entry_digest(e, read_expected(loaded, e, protocol.task)) for e in entries)
    if set_digest(digests) != protocol.set_digest:
        raise InputError(
            f"{path} is not the set that was scored ({protocol.set_name}): its images or labels "
            "differ. Name that one with --set."
        )
    return ScoredSet(loaded, {entry.id: entry for entry in entries})
