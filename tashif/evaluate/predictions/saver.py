"""Saving replies as they arrive, so that a run can be resumed or scored again."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from io import FileIO
from itertools import count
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
    is_foreign_journal,
    read_journal,
)
from tashif.evaluate.results import Reader, Task
from tashif.progress import SILENT, Progress

_EARLIER = "earlier-"


@dataclass(frozen=True, slots=True)
class _SavedRun:
    """What a folder held when this run began."""

    folder: Path
    header: Header | None
    notes: dict[str, Note]

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.txt"

    def own_file(self, name: str) -> bytes | None:
        """The file's content, if it is still what we wrote."""
        path = self.path(name)
        if name not in self.notes or path.parent != self.folder or not path.is_file():
            return None
        content = read_bytes(path, MAX_REPLY_BYTES)
        return content if sha256(content) == self.notes[name].sha256 else None

    def can_be_resumed_by(self, header: Header) -> bool:
        if self.header != header:
            return False
        return not (self.folder / JOURNAL).read_bytes().endswith(SUPERSEDED)


class PredictionSaver:
    """Saves each prediction as it arrives.

    Another run's replies are never deleted. Once a new one is in, they move to `earlier-N/`.
    """

    def __init__(
        self,
        folder: Path,
        ids: Sequence[str],
        reader: Reader,
        task: Task,
        *,
        resume: bool,
        progress: Progress = SILENT,
    ) -> None:
        self._folder = folder
        self._header = Header(reader=reader, task=task)
        self._progress = progress
        self._unwritten: list[Note] = []
        with disk_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
            self._last = _SavedRun(folder, *read_journal(folder))
            self._refuse_strangers(ids)
            self._journal = FileIO(folder / JOURNAL, "ab")
            try:
                self._lock()
                self._reusable = self._begin(resume)
            except BaseException:
                self.close()
                raise
        self._continues = self._last in self._reusable
        self.settings_changed = self._last.header not in (None, self._header) and not self._reusable

    def earlier(self, name: str, input_sha256: str) -> Prediction | None:
        """The whole reply that these settings gave to this input, if one may be reused."""
        for run in self._reusable:
            note = run.notes.get(name)
            if note is None or note.failure or note.input_sha256 != input_sha256:
                continue
            if (content := run.own_file(name)) is not None:
                prediction = note.prediction(content.decode())
                if run.folder != self._folder:
                    self.save(name, input_sha256, prediction)
                return prediction
        return None

    def save(self, name: str, input_sha256: str, prediction: Prediction) -> None:
        text = (prediction.unfinished or None) if prediction.failure else prediction.text
        self._unwritten.append(
            Note(
                id=name,
                input_sha256=input_sha256,
                sha256=None if text is None else sha256(text.encode()),
                cut=prediction.cut,
                seconds=prediction.seconds,
                failure=prediction.failure,
                error=prediction.error,
            )
        )
        if text is not None or self._continues or not self._last.notes:
            with disk_errors(self._folder):
                self._write_notes()
            if text is not None:
                write_atomically(self._last.path(name), text.encode())

    def close(self) -> None:
        self._journal.close()

    def _begin(self, resume: bool) -> list[_SavedRun]:
        """The runs whose replies may be reused. Without `resume` there are none, now or later."""
        kept = sorted(self._folder.glob(f"{_EARLIER}*"))
        runs = [self._last, *(_SavedRun(each, *read_journal(each)) for each in kept)]
        alike = [run for run in runs if run.can_be_resumed_by(self._header)]
        for run in alike:
            with FileIO(run.folder / JOURNAL, "ab") as journal:
                # A killed run may have left half a line.
                _append(journal, b"\n" if resume else b"\n" + SUPERSEDED)
        return alike if resume else []

    def _write_notes(self) -> None:
        """A note goes before its file, so that a kill never leaves a file that we would disown."""
        if not self._continues:
            self._set_aside()
            self._journal.truncate(0)
            _append(self._journal, self._header.model_dump_json().encode() + b"\n")
            self._continues = True
        for note in self._unwritten:
            if self._last.own_file(note.id) is not None:
                self._last.path(note.id).unlink()
            _append(self._journal, note.model_dump_json(exclude_defaults=True).encode() + b"\n")
        self._unwritten.clear()

    def _set_aside(self) -> None:
        last = self._last
        files = [last.path(name) for name in last.notes if last.own_file(name) is not None]
        if files:
            places = (self._folder / f"{_EARLIER}{number}" for number in count(1))
            kept = next(place for place in places if not os.path.lexists(place))
            kept.mkdir()
            write_atomically(kept / JOURNAL, (self._folder / JOURNAL).read_bytes())
            for path in files:
                path.rename(kept / path.name)
            self._progress.note(f"The last run's replies ({len(files):,}) are kept in {kept}.")
        self._last = _SavedRun(self._folder, self._header, {})

    def _refuse_strangers(self, ids: Sequence[str]) -> None:
        strangers = [
            self._last.path(name)
            for name in ids
            if os.path.lexists(self._last.path(name)) and self._last.own_file(name) is None
        ]
        if self._last.header is None and is_foreign_journal(self._folder):
            strangers.append(self._folder / JOURNAL)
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
                raise InputError(f"Another run is saving predictions in {self._folder}.") from None


def _append(journal: FileIO, content: bytes) -> None:
    """A full disk takes part of a write, and says so only at the next."""
    while content:
        content = content[journal.write(content) :]
