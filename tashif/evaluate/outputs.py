"""Which files a command may write its results over. They are checked before the work."""

import os
from collections.abc import Mapping
from pathlib import Path

from tashif.errors import InputError

# What stands near the start of each kind of file that we write, and may therefore replace.
RESULT_MARK = '"protocol": {'
COMPARISON_MARK = '"limits": {'
REPORT_MARK = '<meta name="generator" content="tashif eval">'
MARKDOWN_MARK = "<!-- tashif compare -->"


def check_outputs(files: Mapping[str, tuple[str | Path | None, str]]) -> None:
    """`files` holds, by flag, the path if one was given and the mark of its kind."""
    flags: dict[Path, str] = {}
    for flag, (path, mark) in files.items():
        if path is not None:
            check_output(Path(path), mark)
            if (other := flags.setdefault(Path(path).resolve(), flag)) != flag:
                raise InputError(f"{other} and {flag} both name {path}. Give each its own file.")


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
