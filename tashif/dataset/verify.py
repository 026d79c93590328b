"""`tashif verify`: a set's files and hashes, then its replay and its labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tashif.dataset.integrity import Inspection, inspect_files
from tashif.dataset.load import LoadedSet
from tashif.dataset.overlap import Overlap, find_overlaps
from tashif.dataset.recheck import StoredSample, recheck_document
from tashif.dataset.schema import JOURNAL, Annotation, Sample
from tashif.dataset.stored_sources import ASSETS, LOOK, StoredSources, source_path
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.errors import InputError
from tashif.messages import counted
from tashif.progress import SILENT, Progress
from tashif.search.extensions import with_extensions
from tashif.search.recovery import lost_values
from tashif.search.sources import PageSource
from tashif.versions import differences, library_versions
from tashif.workers import ALL_CORES, Failure, WorkerSettings, open_workers

_PARSER = frozenset({"tashif", "code", "python", "rapidfuzz", "regex"})  # the versions that it has


@dataclass(slots=True)
class Verification:
    faults: list[str] = field(default_factory=list)
    replayed: int = 0  # samples that gave the same bytes, and whose labels held
    parsed: int = 0  # transcripts whose answers were recovered
    without_source: int = 0  # imported or included samples, which can only be opened
    other_versions: list[str] = field(default_factory=list)  # the set's against this machine's
    unconfirmed: list[str] = field(default_factory=list)  # differences that those may explain


def verify_sets(
    sets: Sequence[LoadedSet],
    quick: bool = False,
    workers: WorkerSettings = ALL_CORES,
    progress: Progress = SILENT,
    strict: bool = False,
) -> tuple[list[Overlap], Iterator[Verification]]:
    """One set, or two that must be apart. Each is replayed only as its result is asked for."""
    if quick and strict:
        raise InputError("--quick confirms no label, so it cannot be --strict. Give one of them.")

    def inspected(loaded: LoadedSet) -> Inspection:
        has_source = StoredSources(loaded).has
        return inspect_files(
            loaded, progress, len(sets) > 1, lambda s: not (quick or has_source(s.document))
        )

    inspections = [inspected(loaded) for loaded in sets]
    overlaps = find_overlaps(*inspections) if len(sets) > 1 else []
    no_replay = quick or bool(overlaps)  # the answer is known, and a replay is long
    results = (_verified(files, no_replay, workers, progress) for files in inspections)
    return overlaps, (map(_strictly, results) if strict else results)


def _strictly(result: Verification) -> Verification:
    faults = result.faults + [f"{doubt} (not confirmed)" for doubt in result.unconfirmed]
    if result.without_source:
        faults.append(f"{counted(result.without_source, 'image')} without a source (not confirmed)")
    return replace(result, faults=faults, unconfirmed=[])


def _lost_sources(loaded: LoadedSet) -> list[str]:
    """Of our samples, only imported ones and those included from another set have no source."""
    manifest, has_source = loaded.manifest, StoredSources(loaded).has
    sourced = ("checked",) if manifest.generator.command == "import" else ("checked", "inherited")
    if not loaded.is_ours or any(key.startswith("included") for key in manifest.generator.settings):
        return []
    return [
        f"{sample.id}: its label is called {sample.label}, but its source is not in the manifest"
        for sample in manifest.samples
        if sample.label in sourced and not has_source(sample.document)
    ]


def _verified(
    files: Inspection, quick: bool, workers: WorkerSettings, progress: Progress
) -> Verification:
    loaded, faulty = files.loaded, files.faulty
    result = Verification(files.faults + _lost_sources(loaded), without_source=files.opened)
    if (loaded.root / JOURNAL).exists():
        result.faults.append("it is unfinished; run the command that began it again")
    if quick or not faulty.keys().isdisjoint({loaded.manifest.catalogue, ASSETS, LOOK}):
        return result

    sources = StoredSources(loaded)
    documents: dict[tuple[str, int], list[Sample]] = {}
    for sample in loaded.manifest.samples:
        if sample.document and sources.has(sample.document):
            paths = sample.image, sample.ground_truth, sample.annotation
            if faulty.keys().isdisjoint({*paths, source_path(sample.document)}):
                documents.setdefault((sample.document, sample.page or 1), []).append(sample)

    if documents or loaded.manifest.transcripts:
        here, recorded = library_versions(), loaded.manifest.generator.versions
        result.other_versions = differences(
            {name: recorded[name] for name in here if name in recorded},
            {name: here[name] for name in here if name in recorded},
        )
    _parse_transcripts(loaded, set(faulty), result, progress)
    if documents:
        _replay(loaded, sources, documents, result, workers, progress)
    result.faults = sorted(set(result.faults))  # a shared file's fault is met by every document
    result.unconfirmed.sort()
    return result


def _parse_transcripts(
    loaded: LoadedSet, faulty: set[str], result: Verification, progress: Progress
) -> None:
    is_other_parser = any(other.split()[0] in _PARSER for other in result.other_versions)
    sound = [t for t in loaded.manifest.transcripts if faulty.isdisjoint((t.text, t.annotation))]
    for transcript in progress.track(sound, "transcripts", len(sound)):
        try:
            annotation = loaded.annotation(transcript) or Annotation()
            answer, schema = annotation.answer, annotation.answer_schema or ORDER_SCHEMA
            if answer is None or loaded.catalogue is None:
                raise InputError(f"{transcript.id}: no answer or no catalogue to check it with")
            lost = lost_values(loaded.text(transcript), answer, schema, loaded.catalogue)
        except InputError as error:
            result.faults.append(str(error))
            continue
        result.parsed += not lost
        if lost:
            doubts = result.unconfirmed if is_other_parser else result.faults
            doubts.append(f"{transcript.id}: the parser does not recover {', '.join(lost)}")


def _replay(
    loaded: LoadedSet,
    sources: StoredSources,
    documents: dict[tuple[str, int], list[Sample]],
    result: Verification,
    workers: WorkerSettings,
    progress: Progress,
) -> None:
    def stored(sample: Sample) -> StoredSample:
        annotation = loaded.annotation(sample) or Annotation()
        return StoredSample(sample, loaded.image(sample), loaded.truth(sample), annotation)

    def tasks() -> Iterator[tuple[PageSource, list[StoredSample]]]:
        for (document, page), samples in documents.items():
            try:
                yield sources.load(document, page), [stored(sample) for sample in samples]
            except InputError as error:
                result.faults.append(str(error))

    doubts = result.unconfirmed if result.other_versions else result.faults
    with open_workers(workers, progress=progress) as pool:
        outcomes = pool.map(with_extensions(recheck_document), tasks())
        for outcome in progress.track(outcomes, "pages", len(documents)):
            if isinstance(outcome.result, Failure):
                doubts.append(f"{outcome.task[0].id}: cannot be replayed: {outcome.result.reason}")
                continue
            for recheck in outcome.result:
                result.replayed += not (recheck.faults or recheck.doubts)
                result.faults += [f"{recheck.sample}: {fault}" for fault in recheck.faults]
                doubts += [f"{recheck.sample}: {doubt}" for doubt in recheck.doubts]
