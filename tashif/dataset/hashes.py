"""The hashes that manifests and journals record."""

import hashlib
from collections.abc import Iterable


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def fingerprint(values: Iterable[object]) -> str:
    """Of values whose `repr` shows all their content, in a fixed order."""
    digest = hashlib.sha256()
    for value in values:
        digest.update(repr(value).encode())
    return digest.hexdigest()[:16]
