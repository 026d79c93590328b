"""Result files: checked before the work, written whole or not at all, and read back."""

import json
import os
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from tashif.documents.problems import json_faults
from tashif.documents.text_files import read_text
from tashif.errors import InputError
from tashif.evaluate.results import SCHEMA_VERSION, Result

# What stands near the start of each kind of file that we write, and may therefore replace.
RESULT_MARK = '"protocol": {'
COMPARISON_MARK = '"limits": {'
REPORT_MARK = '<meta name="generator" content="tashif eval">'

_MAX_RESULT_BYTES = 2048 << 20


def check_output(path: Path, mark: str) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file.")
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(400)
            if start and mark.encode() not in start:
                raise InputError(f"{path} holds something else and would be lost. Name another.")
        elif path.exists():  # a device or a pipe
            return
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}).") from error
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path} cannot be written: its folder is read-only.")


def write_atomically(path: Path, content: bytes) -> None:
    partial = None
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)
            return
        target = path.resolve()
        partial = target.with_name(f".tashif-{os.getpid()}.part")
        partial.write_bytes(content)
        partial.replace(target)
    except OSError as error:
        if partial is not None:
            with suppress(OSError):
                partial.unlink()
        raise InputError(f"{path} cannot be written ({error.strerror}).") from error


def read_result(path: str | Path) -> Result:
    cure = "Make one with `tashif eval --json FILE`."
    try:
        content = json.loads(read_text(Path(path), _MAX_RESULT_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}). {cure}") from error
    version = content.get("schema_version") if isinstance(content, dict) else None
    if isinstance(version, int) and version > SCHEMA_VERSION:
        raise InputError(f"{path} was written by a newer Tashif (schema {version}). Upgrade.")
    try:
        return Result.model_validate(content)
    except ValidationError as error:
        raise InputError(f"{path} is not a result ({json_faults(error)[0]}). {cure}") from error
