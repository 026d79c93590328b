"""A model's replies on disk: `ID.txt` files, and a journal of how each came to be."""

import hashlib
import os
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from tashif.dataset.progress import Progress
from tashif.documents.text_files import decode_text, read_bytes
from tashif.errors import InputError
from tashif.evaluate.outputs import write_atomically
from tashif.evaluate.results import FailureKind, Model, Reader, Task

JOURNAL = "predictions.jsonl"
_SUFFIXES = {"ocr": (".txt", ".md", ".mmd"), "extract": (".txt", ".md", ".json")}
_MAX_BYTES = 64 << 20


@dataclass(frozen=True, slots=True)
class Prediction:
    text: str = ""
    cut: bool = False
    seconds: float | None = None
    failure: FailureKind | None = None
    error: str | None = None


class _Header(Model):
    reader: Reader
    task: Task


# Ends a journal once a run has begun afresh. Its model may have changed under the same name, so
# the replies above can still be scored but never resumed.
_SUPERSEDED = b'{"superseded":true}\n'


class _Note(Model):
    id: str
    input_sha256: str
    sha256: str | None = None  # of the text; a failure has no file
    cut: bool = False
    seconds: float | None = None
    failure: FailureKind | None = None
    error: str | None = None

    def prediction(self, text: str) -> Prediction:
        return Prediction(text, self.cut, self.seconds, self.failure, self.error)


def _read_journal(folder: Path) -> tuple[_Header | None, dict[str, _Note]]:
    """The header is None when the journal is absent or is not ours."""
    notes = {}
    try:
        first, *lines = (folder / JOURNAL).read_bytes().split(b"\n")
        header = _Header.model_validate_json(first)
    except (OSError, ValidationError):
        return None, {}
    for line in lines:
        with suppress(ValidationError):  # the last line of a run that was killed
            note = _Note.model_validate_json(line)
            notes[note.id] = note
    return header, notes


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class PredictionFolder:
    """Predictions made earlier, by us or by anything else."""

    def __init__(self, folder: Path, ids: Sequence[str], task: Task, progress: Progress) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder. It should hold ID.txt or ID.md files.")
        self._folder = folder
        self._files = _files_by_id(folder, _SUFFIXES[task])
        header, self._notes = _read_journal(folder)
        if header and header.task != task:
            raise InputError(f"{folder} was saved with --task {header.task}; give that again.")
        self.reader = header.reader if header else Reader(engine="predictions")

        wanted = [unicodedata.normalize("NFC", name) for name in ids]
        if twice := next((self._files[n] for n in wanted if len(self._files.get(n, ())) > 1), None):
            raise InputError(f"{folder} holds both {twice[0]} and {twice[1]}. Keep one of them.")
        strays = sorted(self._files.keys() - set(wanted))
        if strays and len(strays) == len(self._files):
            raise InputError(
                f"No file in {folder} belongs to a sample: it has {self._files[strays[0]][0]}, "
                f"and the set needs {ids[0]}.txt or {ids[0]}.md."
            )
        if strays:
            example = self._files[strays[0]][0]
            progress.note(
                f"Files in {folder} that match no sample: {len(strays)}, such as {example}."
            )

    def get(self, name: str) -> Prediction:
        note = self._notes.get(name)
        files = self._files.get(unicodedata.normalize("NFC", name))
        if files is None:
            return note.prediction("") if note and note.failure else Prediction(failure="missing")
        path = self._folder / files[0]
        content = read_bytes(path, _MAX_BYTES)
        if note and note.sha256 == _digest(content):
            return note.prediction(content.decode())
        return Prediction(decode_reply(content, path))


def _files_by_id(folder: Path, suffixes: Sequence[str]) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    with _disk_errors(folder):
        names = sorted(entry.name for entry in folder.iterdir())
    for name in names:
        stem, dot, suffix = name.rpartition(".")
        if f"{dot}{suffix.lower()}" in suffixes and not name.startswith("."):
            files.setdefault(unicodedata.normalize("NFC", stem), []).append(name)
    return files


def decode_reply(content: bytes, path: Path) -> str:
    """Bytes that are no text are the model's error, to be scored. So is a cut last character."""
    text = content.decode("utf-8-sig", errors="replace")
    if "\0" in text or "\ufffd" in text[:-1] or (text[:-1].isascii() and "\ufffd" in text):
        with suppress(InputError):
            return decode_text(content, path)
    return text


class PredictionSaver:
    """Saves each prediction as it arrives. An earlier run's files go only once a new one is in."""

    def __init__(
        self, folder: Path, ids: Sequence[str], reader: Reader, task: Task, *, resume: bool
    ) -> None:
        self._folder = folder
        self._header = _Header(reader=reader, task=task)
        self._unwritten: list[_Note] = []
        with _disk_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
            earlier, self._notes = _read_journal(folder)
            self._refuse_strangers(ids, earlier)
            self._journal = (folder / JOURNAL).open("ab", buffering=0)
            self._lock()
            superseded = (folder / JOURNAL).read_bytes().endswith(_SUPERSEDED)
            self._continues = resume and earlier == self._header and not superseded
            if self._continues:
                self._journal.write(b"\n")  # a killed run may have left half a line
            elif earlier == self._header and not superseded:
                self._journal.write(b"\n" + _SUPERSEDED)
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
            _Note(
                id=name,
                input_sha256=input_sha256,
                sha256=None if content is None else _digest(content),
                cut=prediction.cut,
                seconds=prediction.seconds,
                failure=prediction.failure,
                error=prediction.error,
            )
        )
        if content is not None or self._continues or not self._notes:
            with _disk_errors(self._folder):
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
        content = read_bytes(path, _MAX_BYTES)
        return content if _digest(content) == self._notes[name].sha256 else None

    def _remove(self, name: str) -> None:
        if self._own_file(name) is not None:
            self._path(name).unlink()

    def _refuse_strangers(self, ids: Sequence[str], earlier: _Header | None) -> None:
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


@contextmanager
def _disk_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{folder} cannot be used for predictions ({error.strerror}).") from error
