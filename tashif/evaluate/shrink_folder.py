"""The folder that `tashif shrink` writes: three images and their record.

Only an earlier run's files are replaced. Keys may be added to the record, never renamed.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from tashif.dataset.atomic import write_atomically
from tashif.dataset.hashes import sha256
from tashif.dataset.paths import files_under
from tashif.errors import InputError
from tashif.evaluate.results import Model
from tashif.search.recipe import Recipe

RECORD = "shrink.json"
SCHEMA_VERSION = 1


class ReadPage(Model):
    image: str
    """Its file, beside shrink.json."""
    damage: float
    recipe: Recipe
    printed: str
    """The field, as it stands on the page."""
    read: str | None = None
    """The field in the reply. Left out when nothing stands in its place."""
    truth: str
    reply: str


class ShrinkRecord(Model):
    schema_version: int = SCHEMA_VERSION
    sample: str
    engine: str
    settings: dict[str, Any]
    minimal: bool
    """No one step can be dropped or lowered further."""
    repeats: bool
    """The engine made the error again on a second try."""
    field: str
    path: str | None = None
    """Of the field's value in the answer."""
    cause: str | None = None
    """What breaks the engine, in one sentence."""
    calls: int
    budget: int
    clean: ReadPage
    original: ReadPage
    shrunk: ReadPage
    files: dict[str, str]
    """The SHA-256 of each image."""


def earlier_files(out: Path) -> list[str]:
    """What an earlier run left in the folder. Anything else there is refused."""
    try:
        present = files_under(out) if out.exists() else []
        ours: dict[str, str] = {}
        with suppress(OSError, ValueError, LookupError, TypeError):
            content = (out / RECORD).read_bytes()
            ours = json.loads(content)["files"] | {RECORD: sha256(content)}
        for name in present:
            if name not in ours or ours[name] != sha256((out / name).read_bytes()):
                raise InputError(f"{out} holds {name}, which is not ours. Give another --out.")
        nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file. Give another --out.")
    except OSError as error:
        raise InputError(f"{out} cannot be used ({error.strerror}). Give another --out.") from error
    return present


def write_folder(out: Path, record: ShrinkRecord, images: dict[str, bytes]) -> None:
    try:
        for name in sorted(earlier_files(out), key=lambda name: name == RECORD):
            (out / name).unlink()
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{out} cannot be written ({error.strerror}).") from error
    # The record goes first: it is the proof that the images are ours.
    for name, content in {RECORD: record.to_json().encode(), **images}.items():
        write_atomically(out / name, content)
