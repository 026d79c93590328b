"""Opening a set: one of ours, one with another tool's manifest, or plain images and transcripts."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from tashif.dataset.foreign import samples_from_files, samples_from_listing
from tashif.dataset.hashes import sha256
from tashif.dataset.paths import is_inside, is_plain_name
from tashif.dataset.polygons import polygon_faults
from tashif.dataset.schema import (
    JOURNAL,
    MANIFEST,
    SCHEMA_VERSION,
    Annotation,
    Generator,
    Manifest,
    Sample,
    Transcript,
)
from tashif.documents.catalogue import Catalogue
from tashif.documents.parsed_values import unusable_values
from tashif.documents.problems import Problems, json_faults
from tashif.documents.text_files import decode_text, read_bytes, refuse_special_file
from tashif.errors import InputError
from tashif.progress import SILENT, Progress

Value = TypeVar("Value")

_MAX_MANIFEST_BYTES = 2048 << 20
_MAX_FILE_BYTES = 512 << 20
_MAX_TEXT_BYTES = 16 << 20
_ANNOTATION = TypeAdapter(Annotation)
_UNKNOWN_GENERATOR = Generator(name="unknown", command="")


@dataclass(frozen=True)
class LoadedSet:
    """A set on disk. A file is refused as it is read, unless its hash is the manifest's."""

    root: Path
    manifest: Manifest
    has_manifest: bool = True  # False when `manifest` was made up from the files
    checks_hashes: bool = True

    @property
    def is_ours(self) -> bool:
        return self.manifest.generator.name == "tashif"

    def path(self, relative: str) -> Path:
        """A file of the set. A manifest may come from anyone, so its links may not lead out."""
        path = self.root / relative
        if self.has_manifest and self._leads_out(path):
            raise InputError(f"{path}: a link that leaves the set; put the file itself there.")
        refuse_special_file(path)
        return path

    def file(self, relative: str, max_bytes: int = _MAX_FILE_BYTES) -> bytes:
        content = read_bytes(self.path(relative), max_bytes)
        recorded = self._hashes.get(relative)
        if recorded and (found := sha256(content)) != recorded.lower():
            raise InputError(
                f"{self.root / relative}: changed since the set was made. Restore it; or, if the "
                f"change is meant, replace {recorded[:12]}... in {MANIFEST} with {found}."
            )
        return content

    def check_hashes(
        self, entries: Sequence[Sample | Transcript], progress: Progress = SILENT
    ) -> None:
        """Refuses the set, naming every file of `entries` that has changed.

        An image may be absent, since saved replies are scored without it.
        """
        if not self.has_manifest:
            return
        problems = Problems(str(self.root))
        for entry in progress.track(entries, "hashes", len(entries)):
            image = entry.image if isinstance(entry, Sample) else None
            for path, recorded in entry_files(entry):
                if recorded and (path != image or os.path.lexists(self.root / path)):
                    with problems.gathered():
                        self.file(path)
        problems.raise_any()

    def image(self, sample: Sample) -> bytes:
        return self.file(sample.image)

    def truth(self, sample: Sample) -> str:
        return self._text(sample.ground_truth)

    def text(self, transcript: Transcript) -> str:
        return self._text(transcript.text)

    def annotation(self, entry: Sample | Transcript) -> Annotation | None:
        if entry.annotation is None:
            return None
        annotation = self.parsed(entry.annotation, _ANNOTATION)
        rest = annotation.model_dump(include={"answer", "answer_schema", "damage", "error"})
        if faults := polygon_faults(annotation) + unusable_values(rest):
            raise InputError(f"{self.root / entry.annotation}: {faults[0]}. Correct or restore it.")
        return annotation

    def parsed(self, relative: str, adapter: TypeAdapter[Value]) -> Value:
        """A JSON file of the set, such as its catalogue."""
        try:
            return adapter.validate_json(self.file(relative))
        except ValidationError as error:
            raise InputError(f"{self.root / relative}: {json_faults(error)[0]}.") from error

    @cached_property
    def catalogue(self) -> Catalogue | None:
        path = self.manifest.catalogue
        return None if path is None else self.parsed(path, TypeAdapter(Catalogue))

    def _text(self, relative: str) -> str:
        return decode_text(self.file(relative, _MAX_TEXT_BYTES), self.root / relative)

    @cached_property
    def _hashes(self) -> dict[str, str | None]:
        return dict(listed_files(self.manifest)) if self.checks_hashes else {}

    def _leads_out(self, path: Path) -> bool:
        # Resolving a path costs more than reading a small file, so each folder is resolved once.
        if os.path.islink(path):  # noqa: PTH114 (is_symlink raises where it cannot look)
            return not self._holds(path)
        folder = path.parent
        if folder not in self._folders_inside:
            if not self._holds(folder):
                return not self._holds(path)
            self._folders_inside.add(folder)
        return False

    def _holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.root))

    @cached_property
    def _folders_inside(self) -> set[Path]:
        return set()


def load_set(path: str | Path) -> LoadedSet:
    """`path` is the set's folder or its manifest. Our own sets' other files are not opened."""
    root = Path(path)
    if root.name == MANIFEST and root.is_file():
        root = root.parent
    if not root.is_dir():
        raise InputError(f"{root}: no such folder. A set holds images/ and ground_truth/.")
    if not (root / MANIFEST).exists():
        if (root / JOURNAL).exists():
            raise InputError(f"{root} is half built; run the command that began it again.")
        made_up = Manifest(generator=_UNKNOWN_GENERATOR, samples=samples_from_files(root))
        return _with_image_hashes(LoadedSet(root, made_up, has_manifest=False))

    content = _read_json(root / MANIFEST)
    if _is_ours(content, root / MANIFEST):
        return LoadedSet(root, _checked(_our_manifest(content, root / MANIFEST), root))
    listed = Manifest(generator=_UNKNOWN_GENERATOR, samples=samples_from_listing(content, root))
    # Keys that we do not read may hold anything.
    Problems(str(root / MANIFEST), unusable_values(listed.model_dump())).raise_any()
    return _with_image_hashes(LoadedSet(root, _checked(listed, root)))


def our_manifest(root: Path) -> Manifest | None:
    """The folder's manifest, only if we wrote it."""
    path = root / MANIFEST
    if path.is_file() and _is_ours(content := _read_json(path), path):
        return _checked(_our_manifest(content, path), root)
    return None


def entry_files(entry: Sample | Transcript) -> Iterator[tuple[str, str | None]]:
    """The files of one entry, each with its hash where the manifest gives one."""
    if isinstance(entry, Sample):
        yield entry.image, entry.sha256
        yield entry.ground_truth, entry.truth_sha256
    else:
        yield entry.text, entry.sha256
    if entry.annotation is not None:
        yield entry.annotation, entry.annotation_sha256


def listed_files(manifest: Manifest) -> Iterator[tuple[str, str | None]]:
    """Every file that a manifest names, with its hash where it gives one."""
    for sample in manifest.samples:
        yield from entry_files(sample)
    for transcript in manifest.transcripts:
        yield from entry_files(transcript)
    yield from manifest.files.items()
    if manifest.catalogue is not None and manifest.catalogue not in manifest.files:
        yield manifest.catalogue, None


def _read_json(path: Path) -> Any:
    refuse_special_file(path)
    try:
        return json.loads(decode_text(read_bytes(path, _MAX_MANIFEST_BYTES), path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON ({error}); restore or rebuild it.") from error


def _is_ours(content: Any, path: Path) -> bool:
    if not isinstance(content, dict):
        return False
    generator, version = content.get("generator"), content.get("schema_version")
    ours = isinstance(generator, dict) and generator.get("name") == "tashif"
    if (ours or generator is None) and isinstance(version, int) and version > SCHEMA_VERSION:
        raise InputError(
            f"{path}: schema version {version} is newer than this Tashif reads ({SCHEMA_VERSION}). "
            "Upgrade Tashif"
            + ("." if ours else "; or, if another tool wrote it, remove its schema_version.")
        )
    return ours


def _our_manifest(content: Any, path: Path) -> Manifest:
    Problems(str(path), unusable_values(content)).raise_any()
    try:
        return Manifest.model_validate(content)
    except ValidationError as error:
        Problems(str(path), json_faults(error)).raise_any()
        raise


def _checked(manifest: Manifest, root: Path) -> Manifest:
    problems = Problems(str(root / MANIFEST))
    for path, _ in listed_files(manifest):
        if not is_inside(path):
            problems.add(f"{path!r} is not a relative path inside the set")
    for entries in (manifest.samples, manifest.transcripts):
        for name, count in Counter(entry.id for entry in entries).items():
            if not is_plain_name(name):
                problems.add(f"the id {name!r} cannot be a file's name")
            if count > 1:
                problems.add(f"the id {name!r} is used {count} times")
    problems.raise_any()
    return manifest


def _with_image_hashes(loaded: LoadedSet) -> LoadedSet:
    problems = Problems(str(loaded.root))
    samples = []
    for sample in loaded.manifest.samples:
        try:
            digest = sample.sha256 or sha256(loaded.image(sample))
            samples.append(sample.model_copy(update={"sha256": digest}))
        except InputError as error:
            problems.add(str(error))
    problems.raise_any()
    manifest = loaded.manifest.model_copy(update={"samples": tuple(samples)})
    return LoadedSet(loaded.root, manifest, loaded.has_manifest)
