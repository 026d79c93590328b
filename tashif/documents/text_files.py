"""Text files in the encodings that people save them in."""

import codecs
import stat
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import regex

from tashif.errors import InputError

_MARKED = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SAMPLE_BYTES = 1 << 20
_CHUNK_BYTES = 1 << 16
_ARABIC_LETTER = regex.compile(r"[\u0621-\u0652]")
_PLAUSIBLE_IN_ARABIC = regex.compile(r"[\u0621-\u0652،؛؟«»×°–—‘’“”\xa0\u200e\u200féè]")
_INSIDE_LATIN_WORD = regex.compile(r"[A-Za-z]\p{Arabic}|\p{Arabic}[A-Za-z]")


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
    """Unicode, Windows-1256 or Windows-1252, with every line ending as a line feed."""
    try:
        text = content.decode(_unicode_encoding(content) or _code_page(content))
    except UnicodeError as error:
        raise InputError(
            f"{path}: not text in UTF-8, UTF-16, Windows-1256 or Windows-1252; save it as UTF-8."
        ) from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}, line {line}: a NUL byte; the file is damaged or is not text.")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _unicode_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKED:
        if content.startswith(mark):
            return encoding
    head = content[:4096]
    if head.count(0) > len(head) / 20:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        content.decode("utf-8")
    except UnicodeError:
        return None
    return "utf-8"


def _code_page(content: bytes) -> str:
    """Any bytes decode under a code page, so the result has to look like its language."""
    lines = b"\n".join(line for line in content.splitlines() if not line.isascii())
    text = lines[:_SAMPLE_BYTES].decode("cp1256")
    high = sum(not character.isascii() for character in text)
    letters = len(_ARABIC_LETTER.findall(text))
    if (
        len(_PLAUSIBLE_IN_ARABIC.findall(text)) >= 0.9 * high
        and len(_INSIDE_LATIN_WORD.findall(text)) <= 0.25 * letters
    ):
        return "cp1256"
    if not regex.search(r"[^\x00-\x7f]{4}", text):
        return "cp1252"
    raise UnicodeError
