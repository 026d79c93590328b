"""Ids that can stand in a file name on any system, made from names that users chose."""

import hashlib
import unicodedata

import regex

_MAX_BYTES = 100
_UNSAFE = regex.compile(r"[^\p{L}\p{M}\p{N}_.-]+|\.{2,}")
_WINDOWS_DEVICE = regex.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", regex.IGNORECASE)


def safe_id(name: str) -> str:
    """`name` itself where it is safe; otherwise its safe characters and a hash of the whole."""
    name = unicodedata.normalize("NFC", name)
    kept = _UNSAFE.sub("-", name).encode()[:_MAX_BYTES].decode(errors="ignore").strip(".-")
    if kept and kept == name and not _WINDOWS_DEVICE.fullmatch(name):
        return name
    return _with_hash(kept.replace(".", "-"), name)


def distinct_ids(names: list[str]) -> dict[str, str]:
    """A safe id for each name. They differ by more than case, which many file systems ignore."""
    by_folded: dict[str, list[tuple[str, str]]] = {}
    for name in dict.fromkeys(names):
        safe = safe_id(name)
        by_folded.setdefault(safe.casefold(), []).append((name, safe))
    return {
        name: safe if len(alike) == 1 else _with_hash(safe, name)
        for alike in by_folded.values()
        for name, safe in alike
    }


def _with_hash(stem: str, name: str) -> str:
    digest = hashlib.blake2b(name.encode("utf-8", "surrogatepass"), digest_size=4).hexdigest()
    return f"{stem}-{digest}" if stem else digest
