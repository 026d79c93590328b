"""Saving replies as they arrive, so that a run can be resumed or scored again."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tashif.dataset.atomic import write_atomically
from tashif.dataset.hashes import sha256
from tashif.documents.text_files import read_bytes
from tashif.errors import InputError
from tashif.evaluate.predictions.journal import (
    JOURNAL,
    MAX_REPLY_BYTES,
    SUPERSEDED,
    Header,
    Note,
    Prediction,
    disk_errors,
    read_journal,
)
from tashif.evaluate.results import Reader, Task


class PredictionSaver:
    """Saves each prediction as it arrives. An earlier run's files go only once a new one is in."""

    def __init__(
        self, folder: Path, ids: Sequence[str], reader: Reader, task: Task, *, resume: bool
    ) -> None:
        self._folder = folder
        self._header = Header(reader=reader, task=task)
        self._unwritten: list[Note] = []
        with disk_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
            earlier, self._notes = read_journal(folder)
            self._refuse_strangers(ids, earlier)
            self._journal = (folder / JOURNAL).open("ab", buffering=0)
            self._lock()
            superseded = (folder / JOURNAL).read_bytes().endswith(SUPERSEDED)
            self._continues = resume and earlier == self._header and not superseded
            if self._continues:
                self._journal.write(b"\n")  # a killed run may have left half a line
            elif earlier == self._header and not superseded:
                self._journal.write(b"\n" + SUPERSEDED)
        self.settings_changed = earlier is not None and earlier != self._header

    def earlier(self, name: str, input_sha256: str) -> Prediction | None:
        note = self._notes.get(name)
        if not self._continues or note is None or note.input_sha256 != input_sha256:
            return None
        content = self._own_file(name)
        return None if content is None else note.prediction(content.decode())

    def save(self, name: str, input_sha256: str, prediction: Prediction) -> None:
        content = None if prediction.failure else prediction.text.encode()
        self._unwritten.append(
            Note(
                id=name,
                input_sha256=input_sha256,
                sha256=None if content is None else sha256(content),
                cut=prediction.cut,
                seconds=prediction.seconds,
                failure=prediction.failure,
                error=prediction.error,
            )
        )
        if content is not None or self._continues or not self._notes:
            with disk_errors(self._folder):
                self._write_notes()
            if content is not None:
                write_atomically(self._path(name), content)

    def close(self) -> None:
        self._journal.close()

    def _write_notes(self) -> None:
        """A note goes before its file, so that a kill never leaves a file that we would disown."""
        if not self._continues:
            for name in self._notes:
                self._remove(name)
            self._notes = {}
            self._journal.truncate(0)
            self._journal.write(self._header.model_dump_json().encode() + b"\n")
            self._continues = True
        for note in self._unwritten:
            self._remove(note.id)
            self._journal.write(note.model_dump_json(exclude_defaults=True).encode() + b"\n")
        self._unwritten.clear()

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.txt"

    def _own_file(self, name: str) -> bytes | None:
        """The file's content, if it is still what we wrote."""
        path = self._path(name)
        if name not in self._notes or path.parent != self._folder or not path.is_file():
            return None
        content = read_bytes(path, MAX_REPLY_BYTES)
        return content if sha256(content) == self._notes[name].sha256 else None

    def _remove(self, name: str) -> None:
        if self._own_file(name) is not None:
            self._path(name).unlink()

    def _refuse_strangers(self, ids: Sequence[str], earlier: Header | None) -> None:
        journal = self._folder / JOURNAL
        strangers = [
            self._path(name)
            for name in ids
            if os.path.lexists(self._path(name)) and self._own_file(name) is None
        ]
        if earlier is None and journal.exists() and journal.stat().st_size:
            strangers.append(journal)
        if strangers:
            raise InputError(
                f"{strangers[0]} was not written by Tashif, or was changed since, and would be "
                "overwritten. Give --save-predictions another folder."
            )

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self.close()
                raise InputError(f"Another run is saving predictions in {self._folder}.") from None
