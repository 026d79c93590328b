"""One pass over a set's files: whether they are the ones that its manifest describes.

A large set does not stay in the system's cache, so whatever else is wanted of a sample is taken
while its files are at hand.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from tashif.dataset.hashes import sha256
from tashif.dataset.load import LoadedSet, entry_files, listed_files
from tashif.dataset.paths import files_under
from tashif.dataset.schema import Sample
from tashif.documents.images import check_image
from tashif.errors import InputError
from tashif.progress import SILENT, Progress

# Tools that ignore the manifest take whatever they find here for samples.
_SAMPLE_FOLDERS = ("images", "ground_truth", "annotations", "transcripts")


@dataclass(slots=True)
class Inspection:
    loaded: LoadedSet
    faulty: dict[str, str] = field(default_factory=dict)  # what is wrong, by path
    new_hashes: dict[str, str] = field(default_factory=dict)  # of files that have changed
    truths: dict[str, str] = field(default_factory=dict)  # by id
    opened: int = 0
    unopened: list[str] = field(default_factory=list)  # why not

    @property
    def faults(self) -> list[str]:
        return [f"{path}: {fault}" for path, fault in self.faulty.items()] + self.unopened


def inspect_files(
    loaded: LoadedSet,
    progress: Progress = SILENT,
    keep_truths: bool = False,
    should_open: Callable[[Sample], bool] = lambda _: False,
) -> Inspection:
    loaded = replace(loaded, checks_hashes=False)  # every fault is listed, and none stops the pass
    found, samples = Inspection(loaded), loaded.manifest.samples
    for sample in progress.track(samples, "samples", len(samples)):
        sound = [_check_file(found, *file) for file in entry_files(sample)]
        if keep_truths:
            with suppress(InputError):
                found.truths[sample.id] = loaded.truth(sample)
        if all(sound) and should_open(sample):
            _open_sample(found, sample)

    others = list(listed_files(loaded.manifest.model_copy(update={"samples": ()})))
    for file in progress.track(others, "other files", len(others)):
        _check_file(found, *file)

    known = {path for path, _ in listed_files(loaded.manifest)}
    for folder in _SAMPLE_FOLDERS if loaded.is_ours else ():
        for name in files_under(loaded.root / folder) if (loaded.root / folder).is_dir() else ():
            if f"{folder}/{name}" not in known:
                found.faulty[f"{folder}/{name}"] = "not in the manifest"
    return found


def _check_file(found: Inspection, path: str, recorded: str | None) -> bool:
    try:
        digest = sha256(found.loaded.file(path))
    except InputError as error:
        place = found.loaded.root / path
        found.faulty[path] = str(error).removeprefix(f"{place}: ") if place.exists() else "missing"
        return False
    if recorded is not None and digest != recorded.lower():
        found.faulty[path] = "changed: its hash is not the manifest's"
        found.new_hashes[path] = digest
    return path not in found.faulty


def _open_sample(found: Inspection, sample: Sample) -> None:
    try:
        check_image(found.loaded.path(sample.image))
        found.loaded.truth(sample)
        found.loaded.annotation(sample)
        found.opened += 1
    except InputError as error:
        found.unopened.append(str(error))
