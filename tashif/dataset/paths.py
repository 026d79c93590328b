"""What a path, an id or a category may look like inside a set."""

import os
import re
from pathlib import Path

from tashif.errors import InputError

_FORBIDDEN = re.compile(r"[\\\x00-\x1f\ud800-\udfff]|^[A-Za-z]:/")
_DESKTOP_FILES = frozenset({"thumbs.db", "desktop.ini"})


def is_inside(path: str) -> bool:
    """Relative, with forward slashes and no step upwards."""
    return not _FORBIDDEN.search(path) and {"", ".", ".."}.isdisjoint(path.split("/"))


def is_plain_name(name: str) -> bool:
    return "/" not in name and is_inside(name)


def check_category_name(name: str | None) -> None:
    if name is not None and not (name.strip() and name.isprintable()):
        raise InputError("--as-category needs a name on one line, such as delivery_notes.")


def files_under(folder: Path) -> list[str]:
    """Relative paths in order, without hidden files or what a desktop leaves behind."""
    found = []
    for entry in list(os.scandir(folder)):
        if entry.name.startswith(".") or entry.name.lower() in _DESKTOP_FILES:
            continue
        if entry.is_dir(follow_symlinks=False):
            found += [f"{entry.name}/{path}" for path in files_under(folder / entry.name)]
        else:
            found.append(entry.name)
    return sorted(found)
