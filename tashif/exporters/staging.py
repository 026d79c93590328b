"""A hidden folder in which an export is made, which a later export removes if it was killed."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_PREFIX = ".export-"
_LOCK = "tashif-export.lock"  # also the proof that the folder is ours


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """An empty folder, whose content is moved to `target` if the block succeeds."""
    target = target.resolve()
    folders = [folder for folder in (target, *target.parents) if folder.is_dir()]
    for folder in folders:  # which was the nearest depends on what existed at the time
        _remove_abandoned(folder)
    with (
        TemporaryDirectory(prefix=_PREFIX, dir=folders[0]) as hidden,
        _locked(Path(hidden), seconds=5),
    ):
        content = Path(hidden, "content")
        content.mkdir()
        yield content
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_dir():
            for entry in list(content.iterdir()):
                entry.rename(target / entry.name)
        else:
            content.rename(target)


def _remove_abandoned(folder: Path) -> None:
    with suppress(OSError):
        for hidden in folder.glob(f"{_PREFIX}*"):
            with suppress(OSError):  # it is in use, or is another user's
                if (hidden / _LOCK).is_file() and not hidden.is_symlink():
                    with _locked(hidden, seconds=0):
                        shutil.rmtree(hidden / "content")  # one just begun has none, and stays
                    shutil.rmtree(hidden)


@contextmanager
def _locked(hidden: Path, seconds: float) -> Iterator[None]:
    """SQLite's lock works on every system, which frees it when its process is killed."""
    try:
        with closing(sqlite3.connect(hidden / _LOCK, timeout=seconds)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
    except sqlite3.Error as error:
        raise OSError(0, str(error)) from error
