"""The folder that `tashif shrink` writes. Only an earlier run's files are replaced."""

import json
from contextlib import suppress
from pathlib import Path

from tashif.dataset.atomic import write_atomically
from tashif.dataset.hashes import sha256
from tashif.dataset.paths import files_under
from tashif.errors import InputError
from tashif.evaluate.shrink_record import ShrinkRecord

RECORD = "shrink.json"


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
