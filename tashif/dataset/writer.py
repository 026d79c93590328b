"""Writes a set one document at a time, so that a run can stop anywhere and be resumed.

Documents may arrive in any order: their positions alone decide the bytes of the finished set.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from tashif.dataset.bundle import Bundle
from tashif.dataset.folder import PARTIAL, claim_folder, refuse_strangers, remove_files
from tashif.dataset.hashes import sha256
from tashif.dataset.index import index_files
from tashif.dataset.journal import Entry, Journal
from tashif.dataset.load import LoadedSet
from tashif.dataset.paths import is_inside
from tashif.dataset.schema import (
    CATALOGUE,
    MANIFEST,
    Generator,
    Manifest,
    Record,
    Skipped,
)
from tashif.dataset.summary import Summary
from tashif.errors import InputError

_SHARED_POSITION = -1


class SetWriter:
    def __init__(
        self, root: Path, generator: Generator, journal: Journal, finished: Manifest | None
    ) -> None:
        self._root = root
        self._generator = generator
        self._journal = journal
        self._finished = finished

    @property
    def was_finished(self) -> bool:
        """The same command has made this set before, and there is nothing left to do."""
        return self._finished is not None

    def count_done(self) -> int:
        return self._journal.count(done=True)

    def is_done(self, position: int) -> bool:
        return self.was_finished or self._journal.is_done(position)

    def entries(self) -> Iterator[Entry]:
        """Of the documents that are settled so far, in their order."""
        return self._journal.entries()

    def read(self, path: str) -> bytes:
        return (self._root / path).read_bytes()

    def commit(self, position: int, bundle: Bundle) -> None:
        entry = Entry(
            samples=tuple(bundle.samples),
            transcripts=tuple(bundle.transcripts),
            others=bundle.others,
            search=bundle.search,
        )
        self._begin(position, entry, bundle.files)
        self._journal.mark(position, done=True)

    def write_ahead(self, position: int, files: Mapping[str, bytes]) -> None:
        """Files of a document that is yet to be committed. They stay only if it is."""
        self._begin(position, Entry(), files)

    def skip(self, position: int, document: str, reason: str, lasting: bool = True) -> None:
        """Names a document that gave nothing. Unless `lasting`, the next run tries it again."""
        remove_files(self._root, self._journal.files_of(position))
        self._journal.forget_files_of(position)
        self._journal.begin(position, Entry(skipped=Skipped(document=document, reason=reason)), {})
        self._journal.mark(position, done=lasting)

    def finish(self) -> Summary:
        summary = Summary()
        if built := self._finished:
            summary.add(built.samples, built.transcripts, built.search, built.skipped)
            self._journal.remove()
            return summary

        has_catalogue = False
        for entry in self._journal.entries():
            skipped = [entry.skipped] if entry.skipped else []
            summary.add(entry.samples, entry.transcripts, entry.search, skipped)
            has_catalogue |= CATALOGUE in entry.others
        head = Manifest(
            generator=self._generator,
            catalogue=CATALOGUE if has_catalogue else None,
            search=summary.search,
            skipped=tuple(summary.skipped),
        )
        index, unfinished = {}, LoadedSet(self._root, head)
        for path, content in index_files(unfinished, self._journal.entries(), summary):
            self._write(path, content)
            index[path] = sha256(content)

        with (self._root / PARTIAL).open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(self._manifest_text(head, index))
            file.flush()
            os.fsync(file.fileno())
        (self._root / PARTIAL).replace(self._root / MANIFEST)
        if not self._journal.count(done=False):
            self._journal.remove()
        return summary

    def _begin(self, position: int, entry: Entry, files: Mapping[str, bytes]) -> None:
        if stray := [path for path in files if not is_inside(path)]:
            raise InputError(f"{stray[0]!r} is not a relative path inside the set.")
        self._journal.begin(position, entry, {path: len(data) for path, data in files.items()})
        for path, content in files.items():
            self._write(path, content)

    def _write(self, path: str, content: bytes) -> None:
        (self._root / path).parent.mkdir(parents=True, exist_ok=True)
        (self._root / path).write_bytes(content)

    def _manifest_text(self, head: Manifest, index: Mapping[str, str]) -> Iterator[str]:
        """A line for each entry, straight from the journal, so that memory stays flat."""
        entries = self._journal.entries

        def lines(records: Iterable[Record]) -> Iterator[str]:
            return (record.model_dump_json(exclude_none=True) for record in records)

        def pairs() -> Iterator[str]:
            for entry in entries():
                yield from map(_pair, entry.others.items())
            yield from map(_pair, index.items())

        streamed = {"samples", "transcripts", "files"}
        yield head.model_dump_json(indent=2, exclude=streamed, exclude_none=True).rstrip("}\n")
        yield from _block("samples", "[]", lines(s for e in entries() for s in e.samples))
        yield from _block("transcripts", "[]", lines(t for e in entries() for t in e.transcripts))
        yield from _block("files", "{}", pairs())
        yield "\n}\n"


def _pair(item: tuple[str, str]) -> str:
    return ": ".join(json.dumps(text, ensure_ascii=False) for text in item)


def _block(key: str, brackets: str, lines: Iterable[str]) -> Iterator[str]:
    yield f',\n  "{key}": {brackets[0]}'
    for number, line in enumerate(lines):
        yield f"{',' if number else ''}\n    {line}"
    yield f"\n  {brackets[1]}"


@contextmanager
def open_set(
    root: Path, generator: Generator, shared: Mapping[str, bytes] | None = None, clean: bool = False
) -> Iterator[SetWriter]:
    """Takes an empty folder, or one that a run with an equal `generator` began.

    So `generator.settings` must pin down the inputs, by hash where they are files. `shared` holds
    files of the whole set, such as CATALOGUE. `clean` allows replacing another set of ours.
    """
    generator = Generator.model_validate_json(generator.model_dump_json())
    journal = None
    try:
        refuse_strangers(root)
        root.mkdir(parents=True, exist_ok=True)
        journal = Journal(root)
        try:
            finished = claim_folder(root, journal, generator, clean)
        except InputError:
            if journal.generator() is None:
                journal.remove()
            raise
        writer = SetWriter(root, generator, journal, finished)
        if not writer.is_done(_SHARED_POSITION):
            bundle = Bundle()
            for path, content in (shared or {}).items():
                bundle.add_file(path, content)
            writer.commit(_SHARED_POSITION, bundle)
        yield writer
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(
            f"Cannot write {root}: {reason}. Mend that, and the same command will resume."
        ) from error
    finally:
        if journal is not None:
            with suppress(sqlite3.Error):
                journal.close()


def write_set(
    root: Path,
    generator: Generator,
    bundles: Iterable[Bundle],
    shared: Mapping[str, bytes] | None = None,
    clean: bool = False,
) -> Summary:
    """The whole of `open_set`, for bundles that are cheap to make and come in order."""
    with open_set(root, generator, shared, clean) as writer:
        for position, bundle in enumerate(() if writer.was_finished else bundles):
            if not writer.is_done(position):
                writer.commit(position, bundle)
        return writer.finish()
