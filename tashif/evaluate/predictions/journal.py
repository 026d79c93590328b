"""A prediction, and the journal that says how each saved one came to be."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from tashif.documents.text_files import refuse_special_file
from tashif.errors import InputError
from tashif.evaluate.results import FailureKind, Model, Reader, Task

JOURNAL = "predictions.jsonl"
MAX_REPLY_BYTES = 64 << 20
_HEADER_START = b'{"reader":{"engine":"'


@dataclass(frozen=True, slots=True)
class Prediction:
    text: str = ""
    cut: bool = False
    seconds: float | None = None
    failure: FailureKind | None = None
    error: str | None = None
    unfinished: str = ""  # the text of a reply that failed, which is kept and never scored


class Header(Model):
    reader: Reader
    task: Task


# Ends a journal once a run has begun afresh. Its model may have changed under the same name, so
# the replies above can still be scored but never resumed.
SUPERSEDED = b'{"superseded":true}\n'


class Note(Model):
    id: str
    input_sha256: str
    sha256: str | None = None  # of the text; a failure without text has no file
    cut: bool = False
    seconds: float | None = None
    failure: FailureKind | None = None
    error: str | None = None

    def prediction(self, text: str) -> Prediction:
        if self.failure:
            return Prediction(failure=self.failure, error=self.error, unfinished=text)
        return Prediction(text, self.cut, self.seconds)


def read_journal(folder: Path) -> tuple[Header | None, dict[str, Note]]:
    """The header is None when the journal is absent or is not ours."""
    refuse_special_file(folder / JOURNAL)
    notes = {}
    try:
        first, *lines = (folder / JOURNAL).read_bytes().split(b"\n")
        header = Header.model_validate_json(first)
    except (OSError, ValidationError):
        return None, {}
    for line in lines:
        with suppress(ValidationError):  # the last line of a run that was killed
            note = Note.model_validate_json(line)
            notes[note.id] = note
    return header, notes


def is_foreign_journal(folder: Path) -> bool:
    """Whether a journal without a header is someone else's, and not ours cut short."""
    if not (folder / JOURNAL).exists():
        return False
    content = (folder / JOURNAL).read_bytes()
    return b"\n" in content or not _HEADER_START.startswith(content[: len(_HEADER_START)])


@contextmanager
def disk_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{folder} cannot be used for predictions ({error.strerror}). "
            "Once that is put right, --resume reuses the replies that it holds."
        ) from error


def well_formed(text: str) -> str:
    """JSON can carry half a surrogate pair, which no file can."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
