"""Text files in the encodings that people save them in."""

import json
import logging
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from tashif.errors import InputError

logger = logging.getLogger(__name__)

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Each one more makes a short file likelier to be misread. `--encoding` takes any.
_CODE_PAGES = {
    "cp1256": "Windows-1256",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "gb18030": "GBK",
    "big5hkscs": "Big5",
}
_BETWEEN_WORDS = re.compile(rb'[\s,;"]')
_LINES_OF_EVIDENCE = 2000
_CHUNK_BYTES = 1 << 16
_JSON_CURES = {  # by what stands where the fault is
    ("```",): " Remove the ``` lines around it.",
    ("//", "/*", "#"): " Remove the comment.",
    ("'", "“", "”", "‘"): ' Put text in straight double quotes (").',
}

# The user's encoding, and the folders and encodings that have been announced.
_RUN: ContextVar[tuple[str | None, set[tuple[Path, str]]]] = ContextVar("text files")


@contextmanager
def reading_as(encoding: str | None) -> Iterator[None]:
    """Within it, every file that is not Unicode is read in this encoding; None detects it."""
    if encoding is not None:
        try:
            "a".encode(encoding)
        except (LookupError, ValueError):
            raise InputError(
                f"There is no encoding {encoding!r}. Give one such as cp1256, cp1252 or gbk."
            ) from None
    token = _RUN.set((encoding, set()))
    try:
        yield
    finally:
        _RUN.reset(token)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            content = _at_most(file, max_bytes + 1, size) if size <= max_bytes else None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    if content is None or len(content) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes >> 20} MB; split it.")
    return content


def refuse_special_file(path: Path) -> None:
    """For a file found in a folder, where nobody will feed a pipe. An absent file passes."""
    with suppress(OSError):
        mode = path.stat().st_mode
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            raise InputError(f"{path}: a pipe or a device; put a plain file there.")


def _at_most(file: BinaryIO, limit: int, size: int) -> bytes:
    """`read(n)` sets aside n bytes however few there are, and a pipe's size is given as 0."""
    parts = [file.read(min(size, limit))]
    left = limit - len(parts[0])
    while left and (part := file.read(min(left, _CHUNK_BYTES))):
        parts.append(part)
        left -= len(part)
    return b"".join(parts)


def read_text(path: Path, max_bytes: int) -> str:
    return decode_text(read_bytes(path, max_bytes), path)


def decode_text(content: bytes, path: Path) -> str:
    """With every line ending as a line feed. An encoding that is not Unicode is announced."""
    given, announced = _RUN.get((None, set()))
    found = _detected(content)
    encoding = found if found in _UNICODE else given or found or "utf-8"
    name = _CODE_PAGES.get(encoding, encoding.upper())
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{path}, line {line}: not text in {name}; save it as UTF-8, or name its encoding "
            "with --encoding."
        ) from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}, line {line}: a NUL byte; the file is damaged or is not text.")
    if encoding not in _UNICODE and (path.parent, encoding) not in announced:
        announced.add((path.parent, encoding))
        example = re.search(r"[^\W\d]{0,10}[^\x00-\x7f][^\n\r\t,;]{0,20}|$", text)
        cure = "" if given else " If that is wrong, name its encoding with --encoding."
        logger.warning("%s: read as %s, as in %r.%s", path, name, example and example[0], cure)
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def invalid_json(error: json.JSONDecodeError, path: Path) -> InputError:
    """The error to raise: it names the place, and the cause where that is a common one."""
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if not before and not rest:
        return InputError(f"{path} is empty.")
    cure = next((cure for start, cure in _JSON_CURES.items() if rest.startswith(start)), "")
    if re.match(r",\s*[]}]", rest) or (before.endswith(",") and rest.startswith(("]", "}"))):
        cure = " Remove the comma before the closing bracket."
    place = f"line {error.lineno}, column {error.colno}"
    return InputError(f"{path}, {place}: not valid JSON ({error.msg}).{cure}")


def _detected(content: bytes) -> str | None:
    """chardet is shown the words that are not ASCII: an export's other text would outvote them."""
    if b"\0" not in content:
        if content.isascii():
            return "utf-8"
        lines = islice((n for n in content.splitlines() if not n.isascii()), _LINES_OF_EVIDENCE)
        words = _BETWEEN_WORDS.split(b" ".join(lines))
        content = b" ".join(word for word in words if not word.isascii())
    import chardet  # slow to load, and most files are ASCII

    wanted = (*_UNICODE, *_CODE_PAGES)
    found = chardet.detect(content, include_encodings=wanted, compat_names=False)
    return found["encoding"]
