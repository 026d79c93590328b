"""The record of a set under construction: what was begun, what is done, and the lock on it.

A document's files are entered before they are written and confirmed afterwards, so after any crash
the journal knows which files are ours and which of them to distrust.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import Field

from tashif.dataset.schema import (
    JOURNAL,
    Generator,
    Record,
    Sample,
    SearchTotals,
    Skipped,
    Transcript,
)
from tashif.errors import InputError

_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS run (generator TEXT);
CREATE TABLE IF NOT EXISTS entries (position INTEGER PRIMARY KEY, entry TEXT, done INTEGER);
CREATE TABLE IF NOT EXISTS files (
    folded TEXT PRIMARY KEY, path TEXT, size INTEGER, position INTEGER
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_position ON files (position);
COMMIT;
"""


class Entry(Record):
    """A document's lines of the manifest."""

    samples: tuple[Sample, ...] = ()
    transcripts: tuple[Transcript, ...] = ()
    others: dict[str, str] = Field(default_factory=dict)
    search: SearchTotals | None = None
    skipped: Skipped | None = None


class Journal:
    """Holds the folder's lock until it is closed. The system frees the lock of a killed process."""

    def __init__(self, root: Path) -> None:
        self._path = root / JOURNAL
        self._database = sqlite3.connect(self._path, timeout=0)
        try:
            self._database.executescript(_SET_UP)
        except sqlite3.Error as error:
            self.close()
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise InputError(
                    f"Another run is writing {root}. Wait for it, or choose another folder."
                ) from error
            raise

    def generator(self) -> Generator | None:
        row = self._database.execute("SELECT generator FROM run").fetchone()
        return Generator.model_validate_json(row[0]) if row else None

    def restart(self, generator: Generator) -> None:
        with self._database:
            for table in ("run", "entries", "files"):
                self._database.execute(f"DELETE FROM {table}")
            self._database.execute("INSERT INTO run VALUES (?)", (generator.model_dump_json(),))

    def begin(self, position: int, entry: Entry, sizes: Mapping[str, int]) -> None:
        with self._database:
            self._database.execute(
                "REPLACE INTO entries VALUES (?, ?, 0)",
                (position, entry.model_dump_json(exclude_none=True)),
            )
            for path, size in sizes.items():
                try:
                    self._database.execute(
                        "INSERT INTO files VALUES (?, ?, ?, ?)",
                        (path.casefold(), path, size, position),
                    )
                except sqlite3.IntegrityError as error:
                    raise InputError(f"Two documents would share {path}; rename one.") from error

    def mark(self, position: int, done: bool) -> None:
        with self._database:
            self._database.execute(
                "UPDATE entries SET done = ? WHERE position = ?", (done, position)
            )

    def forget_undone(self) -> None:
        with self._database:
            undone = "SELECT position FROM entries WHERE NOT done"
            self._database.execute(f"DELETE FROM files WHERE position IN ({undone})")
            self._database.execute("DELETE FROM entries WHERE NOT done")

    def files_of(self, position: int) -> list[str]:
        query = "SELECT path FROM files WHERE position = ?"
        return [path for (path,) in self._database.execute(query, (position,))]

    def forget_files_of(self, position: int) -> None:
        with self._database:
            self._database.execute("DELETE FROM files WHERE position = ?", (position,))

    def is_done(self, position: int) -> bool:
        query = "SELECT 1 FROM entries WHERE position = ? AND done"
        return self._database.execute(query, (position,)).fetchone() is not None

    def count(self, done: bool) -> int:
        query = "SELECT COUNT(*) FROM entries WHERE done = ? AND position >= 0"
        return int(self._database.execute(query, (done,)).fetchone()[0])

    def files(self, done: bool) -> Iterator[tuple[str, int, int]]:
        """Each file's path, size and document."""
        query = (
            "SELECT path, size, position FROM files JOIN entries USING (position) WHERE done = ?"
        )
        return iter(self._database.execute(query, (done,)))

    def entries(self) -> Iterator[Entry]:
        for (entry,) in self._database.execute("SELECT entry FROM entries ORDER BY position"):
            yield Entry.model_validate_json(entry)

    def close(self) -> None:
        self._database.close()

    def remove(self) -> None:
        self.close()
        self._path.unlink(missing_ok=True)
