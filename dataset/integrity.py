"""Whether a set's files are the ones that its manifest describes."""

from collections.abc import Iterator

from tashif.dataset.hashes import sha256
from tashif.dataset.load import LoadedSet, listed_files
from tashif.dataset.paths import files_under
from tashif.dataset.progress import SILENT, Progress
from tashif.errors import InputError

# Tools that ignore the manifest take whatever they find here for samples.
_SAMPLE_FOLDERS = ("images", "ground_truth", "annotations", "transcripts")


def file_faults(loaded: LoadedSet, progress: Progress = SILENT) -> Iterator[str]:
    return (f"{path}: {fault}" for path, fault in faulty_files(loaded, progress))


def faulty_files(loaded: LoadedSet, progress: Progress = SILENT) -> Iterator[tuple[str, str]]:
    listed = list(listed_files(loaded.manifest))
    for path, digest in progress.track(listed, "files", len(listed)):
        try:
            content = loaded.file(path)
        except InputError as error:
            there = (loaded.root / path).exists()
            yield path, str(error).removeprefix(f"{loaded.root / path}: ") if there else "missing"
        else:
            if digest is not None and sha256(content) != digest.lower():
                yield path, "changed: its hash is not the manifest's"

    known = {path for path, _ in listed}
    for folder in _SAMPLE_FOLDERS if loaded.is_ours else ():
        for name in files_under(loaded.root / folder) if (loaded.root / folder).is_dir() else ():
            if f"{folder}/{name}" not in known:
                yield f"{folder}/{name}", "not in the manifest"
