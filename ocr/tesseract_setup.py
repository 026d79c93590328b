"""Finding Tesseract and its models, and saying what to install when one is missing."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tashif.errors import InputError, MissingDependencyError

MAX_SIDE = 32_767  # Tesseract keeps coordinates in 16 bits

# Where package managers put the models, for when the program cannot tell us.
_USUAL_FOLDERS = (
    f"{sys.prefix}/share/tessdata",
    f"{sys.base_prefix}/share/tessdata",
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/opt/homebrew/share/tessdata",
    "/usr/local/share/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
)
_CODE = re.compile(r"(?:script/)?[A-Za-z][A-Za-z0-9_.-]*")


def install_hint(codes: Iterable[str] = ()) -> str:
    """The commands that install Tesseract with these languages."""
    models = (f"tesseract-ocr-{re.sub('[_/]', '-', code).lower()}" for code in codes)
    return (
        f"  Debian, Ubuntu: sudo apt-get install {' '.join(['tesseract-ocr', *models])}\n"
        "  Homebrew:       brew install tesseract tesseract-lang\n"
        "  conda:          conda install -c conda-forge tesseract"
    )


def tesseract_program() -> str:
    program = shutil.which("tesseract")
    if program is None:
        raise MissingDependencyError(f"Tesseract is not on the PATH. Install it:\n{install_hint()}")
    return program


def tesseract_version() -> str:
    found = re.search(r"tesseract v?(\S+)", _ask(tesseract_program(), "--version"))
    return found[1] if found else "unknown"


def tessdata_dir() -> Path:
    """The folder of models. tesserocr's wheel knows no default, so it must be given this."""
    return _find_models(os.environ.get("TESSDATA_PREFIX", ""), shutil.which("tesseract"))


def installed_languages() -> tuple[str, ...]:
    return tuple(sorted(model.stem for model in tessdata_dir().glob("*.traineddata")))


def require_languages(codes: Iterable[str]) -> None:
    """Refuse a missing language: Tesseract itself would exit 0 and read without it."""
    wanted = _single_codes(codes)
    try:
        folder = tessdata_dir()
    except MissingDependencyError as error:
        if os.environ.get("TESSDATA_PREFIX"):
            raise
        raise MissingDependencyError(
            f"Tesseract's models were not found. Install them:\n{install_hint(wanted)}"
        ) from error
    missing = [code for code in wanted if not (folder / f"{code}.traineddata").is_file()]
    if missing:
        raise MissingDependencyError(
            f"Tesseract has no model for {', '.join(missing)} in {folder} "
            f"(it has {', '.join(installed_languages())}). Install it:\n{install_hint(missing)}"
        )


def model_hashes(codes: Iterable[str]) -> dict[str, str]:
    """The SHA-256 of each language's model, by code."""
    wanted = sorted(_single_codes(codes))
    require_languages(wanted)
    return {code: _file_hash(tessdata_dir() / f"{code}.traineddata") for code in wanted}


def _single_codes(codes: Iterable[str]) -> list[str]:
    joined = [codes] if isinstance(codes, str) else codes
    single = list(dict.fromkeys(code for entry in joined for code in entry.split("+")))
    for code in single:
        if not _CODE.fullmatch(code):
            raise InputError(f"{code!r} is not a Tesseract language code. Write them as ara+eng.")
    return single


@cache
def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _ask(program: str, option: str) -> str:
    try:
        done = subprocess.run([program, option], capture_output=True, timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return (done.stdout + done.stderr).decode(errors="replace")


@cache
def _find_models(prefix: str, program: str | None) -> Path:
    if prefix:
        # Before version 4 the variable named the parent folder, and many set-ups still do.
        candidates = [Path(prefix), Path(prefix, "tessdata")]
        cure = (
            f"TESSDATA_PREFIX is {prefix}, which holds no .traineddata file. Unset or correct it."
        )
    else:
        candidates = []
        if program:
            if named := re.search(r'languages in "(.+)"', _ask(program, "--list-langs")):
                candidates.append(Path(named[1]))
            beside = Path(program).parent
            candidates += [beside.parent / "share" / "tessdata", beside / "tessdata"]
        candidates += map(Path, _USUAL_FOLDERS)
        cure = f"Tesseract's models were not found. Install them:\n{install_hint(['eng'])}"
    for folder in candidates:
        if any(folder.glob("*.traineddata")):
            return folder.absolute()
    raise MissingDependencyError(cure)
