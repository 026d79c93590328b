"""Reading a folder of replies."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tashif.dataset.hashes import sha256
from tashif.documents.text_files import decode_text, read_bytes, refuse_special_file
from tashif.errors import InputError
from tashif.evaluate.predictions.journal import (
    MAX_REPLY_BYTES,
    Prediction,
    disk_errors,
    read_journal,
)
from tashif.evaluate.results import Reader, Task
from tashif.progress import Progress

_SUFFIXES = {"ocr": (".txt", ".md", ".mmd"), "extract": (".txt", ".md", ".json")}


class PredictionFolder:
    """Predictions made earlier, by us or by anything else."""

    def __init__(self, folder: Path, ids: Sequence[str], task: Task, progress: Progress) -> None:
        self._folder = folder
        self._files = _files_by_id(folder, _SUFFIXES[task])
        header, self._notes = read_journal(folder)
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
        refuse_special_file(path)
        content = read_bytes(path, MAX_REPLY_BYTES)
        if note and note.sha256 == sha256(content):
            return note.prediction(content.decode())
        return Prediction(decode_reply(content, path))


def _files_by_id(folder: Path, suffixes: Sequence[str]) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    with disk_errors(folder):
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
