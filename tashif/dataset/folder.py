"""Deciding whether an output folder may be written, resumed or replaced."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tashif.dataset.index import is_index_file
from tashif.dataset.journal import Journal
from tashif.dataset.load import listed_files, our_manifest
from tashif.dataset.paths import files_under
from tashif.dataset.schema import JOURNAL, MANIFEST, Generator, Manifest
from tashif.errors import InputError
from tashif.messages import some_of

PARTIAL = "manifest.partial"


def refuse_strangers(root: Path) -> None:
    """A first look, before anything is put in the folder."""
    if root.exists() and not root.is_dir():
        raise InputError(f"{root} is a file. Name a new or empty folder.")
    if root.is_dir() and not (root / JOURNAL).exists() and our_manifest(root) is None:
        _refuse(root, files_under(root))


def claim_folder(
    root: Path, journal: Journal, generator: Generator, clean: bool
) -> Manifest | None:
    """Readies the folder for writing, or gives the manifest of the same set, already finished."""
    begun = journal.generator()
    if begun == generator:
        _drop_unfinished(root, journal)
        return None

    manifest = our_manifest(root)
    ours = [path for done in (False, True) for path, _, _ in journal.files(done)]
    ours += [path for path, _ in listed_files(manifest)] if manifest else []
    earlier = begun or (manifest.generator if manifest else None)
    present = files_under(root)
    if earlier is not None and not clean:
        if earlier != generator:
            raise InputError(
                f"{root} holds a {'half-built ' if begun else ''}set with other settings "
                f"({_differences(earlier, generator)}). Choose another folder, or remove this one."
            )
        if missing := sorted(set(ours).difference(present)):
            raise InputError(
                f"{root} holds this set, but {some_of(missing)} has gone. Remove it and run again."
            )
        return manifest

    if earlier is not None:
        ours += [*filter(is_index_file, present), PARTIAL, MANIFEST]
    _refuse(root, sorted(p for p in set(present).difference(ours) if not p.startswith(JOURNAL)))
    # Only files seen in the folder itself are removed, never ones behind a link. The manifest
    # goes last, since it is the proof that the others are ours.
    remove_files(root, sorted(set(present).intersection(ours), key=lambda path: path == MANIFEST))
    journal.restart(generator)
    return None


def _drop_unfinished(root: Path, journal: Journal) -> None:
    # After a power cut, a confirmed file can turn out empty.
    for position in {
        position
        for path, size, position in journal.files(done=True)
        if not (root / path).is_file() or (root / path).stat().st_size != size
    }:
        journal.mark(position, done=False)
    remove_files(root, [path for path, _, _ in journal.files(done=False)])
    journal.forget_undone()


def remove_files(root: Path, paths: Iterable[str]) -> None:
    folders = set()
    for path in paths:
        (root / path).unlink(missing_ok=True)
        folders.add((root / path).parent)
    for folder in folders - {root}:
        with suppress(OSError):
            folder.rmdir()


def _refuse(root: Path, strangers: list[str]) -> None:
    if strangers:
        raise InputError(
            f"{root} holds files that Tashif did not write ({some_of(strangers)}). "
            "Move them, or name a new or empty folder."
        )


def _differences(old: Generator, new: Generator) -> str:
    before, now = (
        {"command": g.command, "seed": g.seed} | g.settings | g.versions for g in (old, new)
    )
    return some_of(
        [
            f"{key} was {before.get(key)!s:.24}, is {now.get(key)!s:.24}"
            for key in before | now
            if before.get(key) != now.get(key)
        ]
    )
