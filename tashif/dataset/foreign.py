"""The samples of a set that we did not write. Their `sha256` is empty unless the set gives it."""

import re
import unicodedata
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import ValidationError

from tashif.dataset.paths import files_under, is_inside, is_plain_name
from tashif.dataset.schema import MANIFEST, UNCATEGORISED, Sample, Source
from tashif.documents.ids import safe_id
from tashif.documents.images import IMAGE_SUFFIXES
from tashif.documents.problems import Problems, json_faults
from tashif.errors import InputError

_LIST_KEYS = ("samples", "items", "data", "images", "files")
_IMAGE_KEYS = ("image", "image_path", "file_name", "filename", "file", "path")
_TRUTH_KEYS = ("ground_truth", "ground_truth_path", "gt", "gt_path", "truth", "text_path")
_SHARED_KEYS = ("document", "rung", "family", "languages", "case_blind")
_TRUTH_SUFFIX = re.compile(r"(\.gt)?\.txt$|\.md$", re.IGNORECASE)


def samples_from_files(root: Path) -> tuple[Sample, ...]:
    """Each image in images/ with the transcript of the same stem in ground_truth/."""
    if not (root / "images").is_dir() or not (root / "ground_truth").is_dir():
        raise InputError(
            f"{root} is not a set: it has no {MANIFEST}, nor images/ with ground_truth/. "
            "`tashif import` reads other layouts."
        )
    images = [
        {"image": f"images/{path}"}
        for path in files_under(root / "images")
        if PurePosixPath(path).suffix.lower() in IMAGE_SUFFIXES
    ]
    return _samples(images, root, Problems(str(root)))


def samples_from_listing(content: Any, root: Path) -> tuple[Sample, ...]:
    """Another tool's manifest, of which only each entry's image is required."""
    if isinstance(content, dict):
        content = next((content[k] for k in _LIST_KEYS if isinstance(content.get(k), list)), None)
    if not isinstance(content, list):
        raise InputError(
            f'{root / MANIFEST}: no list of "samples", each with "image", "ground_truth" and '
            '"category". Without a manifest, images/ and ground_truth/ are paired by name.'
        )
    return _samples(content, root, Problems(str(root / MANIFEST)))


def _samples(entries: list[Any], root: Path, problems: Problems) -> tuple[Sample, ...]:
    if not entries:
        problems.add("there are no images")
    folder = root / "ground_truth"
    truths = {
        _composed(_TRUTH_SUFFIX.sub("", path)): f"ground_truth/{path}"
        for path in (files_under(folder) if folder.is_dir() else ())
        if _TRUTH_SUFFIX.search(path)
    }
    samples = []
    for number, entry in enumerate(entries, 1):
        try:
            samples.append(_sample(entry, root, truths))
        except InputError as error:
            problems.add(str(error))
        except ValidationError as error:
            problems.add(f"sample {number}, {json_faults(error)[0]}")
        except KeyError:
            problems.add(f'sample {number} has no "image" path')
    for name, count in Counter(sample.id for sample in samples).items():
        if count > 1:
            problems.add(f"{count} images are called {name!r}; rename or remove all but one")
    problems.raise_any()
    return tuple(samples)


def _sample(entry: Any, root: Path, truths: dict[str, str]) -> Sample:
    image = _path(entry, _IMAGE_KEYS, root, "images") if isinstance(entry, dict) else None
    if image is None:
        raise KeyError
    stem = _composed(str(PurePosixPath(image).with_suffix("")).removeprefix("images/"))
    truth = _path(entry, _TRUTH_KEYS, root, "ground_truth") or truths.get(stem)
    if truth is None:
        raise InputError(f"{image} has no transcript; add ground_truth/{stem}.txt")
    name = stem if entry.get("id") is None else str(entry["id"])
    return Sample(
        id=name if is_plain_name(name) else safe_id(name),
        image=image,
        ground_truth=truth,
        category=entry.get("category") or UNCATEGORISED,
        source=_source(entry.get("source")),
        sha256=entry.get("sha256") or "",
        **{key: entry[key] for key in _SHARED_KEYS if key in entry},
    )


def _path(entry: dict[str, Any], keys: tuple[str, ...], root: Path, folder: str) -> str | None:
    given = next((entry[key] for key in keys if isinstance(entry.get(key), str)), None)
    if given is None:
        return None
    path = str(PurePosixPath(given.replace("\\", "/")))
    if not is_inside(path) or len(path) > 1000:
        raise InputError(f"{given[:200]!r} is not a relative path inside the set")
    for candidate in (path, f"{folder}/{path}"):
        try:
            if (root / candidate).is_file():
                return candidate
        except OSError:  # a name longer than the system allows
            break
    raise InputError(f"{path} is listed but missing")


def _source(given: Any) -> Source:
    if isinstance(given, dict):
        try:
            return Source.model_validate({"name": "unknown"} | given)
        except ValidationError:
            given = given.get("name")
    return Source(name=given if isinstance(given, str) else "unknown")


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)
