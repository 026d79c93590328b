"""Everything outside a run's settings that its bytes depend on."""

import hashlib
import importlib
import platform
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

from tashif.ocr.tesseract_setup import model_hashes, tesseract_version

_LIBRARIES = (
    "arabic-reshaper",
    "augraphy",
    "matplotlib",
    "numba",
    "numpy",
    "pillow",
    "python-bidi",
    "rapidfuzz",
    "regex",
    "scikit-image",
    "scikit-learn",
    "scipy",
    "tesserocr",
)
_CODE = (
    *("building", "dataset", "degrade_img", "documents", "frozen", "importers", "kinds", "ocr"),
    *("render", "scans", "scoring", "search", "templates", "textops", "traps", "validate"),
)
_COMPILED = frozenset({".pyc", ".nbi", ".nbc"})
_DIGITS = 16


def versions(languages: Iterable[str] = ()) -> dict[str, str]:
    """Of Tashif, libraries, shaper and fonts; with `languages`, of Tesseract and those models."""
    found = dict(library_versions())
    if codes := tuple(languages):
        found["tesseract"] = tesseract_version()
        found |= {f"model {code}": digest[:_DIGITS] for code, digest in model_hashes(codes).items()}
    return found


def differences(recorded: Mapping[str, str], here: Mapping[str, str]) -> list[str]:
    return [
        f"{name} {recorded.get(name, 'absent')} against {here.get(name, 'absent')}"
        for name in {**recorded, **here}
        if recorded.get(name) != here.get(name)
    ]


@cache
def library_versions() -> Mapping[str, str]:
    import cv2

    from tashif.render.shaping import shaper_name

    found = {
        "tashif": metadata.version("tashif"),
        "code": _hash_of_folders(_CODE),  # a checkout changes between version numbers
        "fonts": _hash_of_folders(("fonts",)),
        "shaper": shaper_name(),
        "python": ".".join(platform.python_version_tuple()[:2]),
        "platform": f"{platform.system()} {platform.machine()}",
        "opencv": cv2.__version__,  # two distributions can own this module
    }
    for library in _LIBRARIES:
        try:
            found[library] = metadata.version(library)
        except metadata.PackageNotFoundError:
            continue
    return found


def _hash_of_folders(packages: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for package in packages:
        folder = Path(importlib.import_module(f"tashif.{package}").__path__[0])
        for path in sorted(folder.rglob("*"), key=Path.as_posix):
            name = path.relative_to(folder).as_posix()
            ignored = "__pycache__" in name or path.name.startswith(".")
            if path.is_file() and path.suffix not in _COMPILED and not ignored:
                digest.update(f"{package}/{name}\0".encode() + path.read_bytes())
    return digest.hexdigest()[:_DIGITS]
