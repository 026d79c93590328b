"""Which files of a folder are scans, and which transcript belongs to which."""

import os
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from tashif.documents.images import IMAGE_SUFFIXES
from tashif.documents.text_files import read_text
from tashif.documents.truth_form import truth_form
from tashif.errors import InputError

MAX_TRANSCRIPT_BYTES = 1 << 20
_TRANSCRIPT_SUFFIXES = (".gt.txt", ".txt", ".md")  # the first that exists is taken
# A line of SROIE's and ICDAR's box files: four corners, then the text.
BOX_LINE = re.compile(r"((?:\s*-?\d{1,6}(?:\.\d+)?\s*,){8})(.*)")


@dataclass(frozen=True, slots=True)
class ScanFile:
    path: Path
    stem: str  # its place under the folder, without `images/` and the suffix
    name: str  # the stem, or with the suffix where two files share a stem


class ScanFolder:
    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise InputError(f"{root} is not a folder.")
        places = {path: _place(path, root) for path in visible_files(root)}
        scans = {
            path: place
            for path, place in places.items()
            if path.suffix.lower() in IMAGE_SUFFIXES | {".pdf"}
        }
        stems = {path: place.removesuffix(path.suffix) for path, place in scans.items()}
        counts = Counter(stems.values())
        self.scans = tuple(
            ScanFile(path, stem, stem if counts[stem] == 1 else scans[path])
            for path, stem in stems.items()
        )
        self._exact = {place: path for path, place in places.items()}
        self._any_case = {place.casefold(): path for path, place in places.items()}

    def transcript(self, *stems: str) -> Path | None:
        names = [stem + suffix for stem in stems for suffix in _TRANSCRIPT_SUFFIXES]
        found = [self._exact.get(name) or self._any_case.get(name.casefold()) for name in names]
        return next(filter(None, found), None)


def visible_files(root: Path) -> list[Path]:
    """In name order, without hidden files and what archivers leave behind."""
    found = []
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += [Path(folder, name) for name in files if not name.startswith(".")]
    return sorted(found, key=Path.as_posix)


def read_transcript(path: Path) -> str:
    """Form feeds, which part pages, are kept."""
    lines = truth_form(read_text(path, MAX_TRANSCRIPT_BYTES)).split("\n")
    filled = [line for line in lines if line.strip()]
    if filled and all(map(BOX_LINE.fullmatch, filled)) and path.name[-7:].lower() != ".gt.txt":
        raise InputError(
            f"{path}: holds boxes (eight coordinates a line), not a transcript. Run `tashif import "
            "sroie` on the folder, and use the set that it writes. If the page does print these "
            f"numbers, rename the file to {path.stem}.gt.txt."
        )
    return "\n".join(line.rstrip(" \t") for line in lines).strip("\n")


def _place(path: Path, root: Path) -> str:
    """`images/a.png` and `ground_truth/a.txt` count as neighbours."""
    *folders, name = path.relative_to(root).parts
    kept = [folder for folder in folders if folder.lower() not in ("images", "ground_truth")]
    place = os.fsencode(PurePosixPath(*kept, name)).decode("utf-8", "backslashreplace")
    return unicodedata.normalize("NFC", place)
