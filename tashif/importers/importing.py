"""Turns a public data set, or images beside transcripts, into a set."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from tashif.dataset.bundle import Bundle
from tashif.dataset.folder import refuse_strangers
from tashif.dataset.hashes import sha256
from tashif.dataset.paths import check_category_name
from tashif.dataset.schema import Annotation, Generator
from tashif.dataset.summary import Summary
from tashif.dataset.writer import write_set
from tashif.documents.problems import Problems
from tashif.errors import InputError
from tashif.importers import cord, funsd, omnidocbench, pubtabnet, sroie
from tashif.importers.annotations import ImportJob
from tashif.progress import SILENT, Progress
from tashif.scans import ScanReference, find_scans, load_scan
from tashif.scans.find import with_safe_ids

READERS: dict[str, Callable[[ImportJob], Iterable[ScanReference]]] = {
    "funsd": funsd.read,
    "sroie": sroie.read,
    "cord": cord.read,
    "pubtabnet": pubtabnet.read,
    "omnidocbench": omnidocbench.read,
    "pairs": lambda job: find_scans(job.source),
}


def import_set(
    format: str,
    source: Path,
    out: Path,
    *,
    category: str | None = None,
    limit: int | None = None,
    progress: Progress = SILENT,
) -> Summary:
    """`category` replaces the format's own; `limit` keeps the first samples only."""
    if format not in READERS:
        raise InputError(f"{format!r} cannot be imported. Use {', '.join(READERS)}.")
    check_category_name(category)
    if not source.exists():
        raise InputError(f"{source}: no such file or folder.")
    if out.resolve().is_relative_to(source.resolve()):
        raise InputError(f"{out} is inside {source}; name a folder outside it.")
    refuse_strangers(out)
    with TemporaryDirectory() as scratch:
        job = ImportJob(source, Path(scratch), Problems(str(source)))
        found = list(itertools.islice(READERS[format](job), limit))
        job.problems.raise_any()
        if not found:
            raise InputError(
                f"{source} holds no {format} sample; see docs/reference/import-export.md."
            )
        scans = with_safe_ids(found)
        generator = Generator(
            command="import",
            settings={"format": format, "category": category, "inputs": _fingerprint(scans)},
            versions={name: metadata.version(name) for name in ("tashif", "pillow")},
        )
        tracked = progress.track(scans, "samples", len(scans))
        return write_set(out, generator, (_bundle(scan, category) for scan in tracked))


def _annotation(scan: ScanReference) -> Annotation:
    return Annotation(
        answer=scan.answer,
        fields=scan.fields,
        words=scan.words,
        lines=scan.lines,
        key_values=scan.key_values,
    )


def _fingerprint(scans: Sequence[ScanReference]) -> str:
    def describe(scan: ScanReference) -> bytes:
        labels = f"{scan.id}\0{scan.truth}\0{_annotation(scan).model_dump_json()}"
        return (sha256(scan.path.read_bytes()) + sha256(labels.encode())).encode()

    return sha256(b"".join(map(describe, scans)))


def _bundle(scan: ScanReference, category: str | None) -> Bundle:
    loaded, annotation, bundle = load_scan(scan), _annotation(scan), Bundle()
    bundle.add_sample(
        scan.id,
        loaded.image,
        loaded.suffix,
        scan.truth,
        category or scan.category or scan.source.name,
        scan.source,
        annotation if annotation != Annotation() else None,
        label="inherited",
        languages=scan.languages,
        case_blind=scan.case_blind or None,
    )
    return bundle
