"""What two sets share that a calibration set and an evaluation set must not."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from tashif.dataset.hashes import sha256
from tashif.dataset.load import LoadedSet
from tashif.dataset.near_copies import near_copies
from tashif.dataset.schema import GENERATED, Sample
from tashif.errors import InputError


@dataclass(frozen=True, slots=True)
class Overlap:
    kind: str  # seed, source id, source document, image or truth
    first: str  # a sample of the first set
    second: str
    detail: str


def find_overlaps(first: LoadedSet, second: LoadedSet) -> list[Overlap]:
    """At most one overlap of each kind for each entry of the second set, in linear time."""
    found = [
        overlap
        for kind, keys in _KEYS.items()
        for overlap in _shared_keys(kind, keys, first, second)
    ]
    (first_ids, first_texts), (second_ids, second_texts) = _truths(first), _truths(second)
    for one, other, likeness in near_copies(first_texts, second_texts):
        found.append(Overlap("truth", first_ids[one], second_ids[other], f"{likeness:.0%} alike"))
    return found


def _seeds(loaded: LoadedSet, sample: Sample) -> list[int | None]:
    # Only generated text comes from a seed: scans and records may well be damaged with the same.
    generated = sample.source.name == GENERATED
    return [sample.source.seed, loaded.manifest.generator.seed if generated else None]


def _source_ids(loaded: LoadedSet, sample: Sample) -> list[str]:
    return [] if sample.source.id is None else [f"{sample.source.name} {sample.source.id}"]


def _documents(loaded: LoadedSet, sample: Sample) -> list[str | None]:
    return [sample.document]


def _images(loaded: LoadedSet, sample: Sample) -> list[str]:
    try:
        return [sha256(loaded.image(sample))[:16]]  # of the file: the manifest may be stale
    except InputError:
        return [sample.sha256[:16]]


_Keys = Callable[[LoadedSet, Sample], Sequence[Hashable]]
_KEYS: dict[str, _Keys] = {
    "seed": _seeds,
    "source id": _source_ids,
    "source document": _documents,
    "image": _images,
}


def _shared_keys(kind: str, keys: _Keys, first: LoadedSet, second: LoadedSet) -> Iterator[Overlap]:
    holders = {key: s.id for s in reversed(first.manifest.samples) for key in keys(first, s)}
    holders.pop(None, None)
    for sample in second.manifest.samples:
        if shared := [key for key in keys(second, sample) if key in holders]:
            yield Overlap(kind, holders[shared[0]], sample.id, str(shared[0]))


def _truths(loaded: LoadedSet) -> tuple[list[str], list[str]]:
    """A set of transcripts alone is compared by those."""
    ids, texts = [], []
    for entry in loaded.manifest.samples or loaded.manifest.transcripts:
        try:
            texts.append(loaded.truth(entry) if isinstance(entry, Sample) else loaded.text(entry))
        except InputError:
            continue  # the check of the set's own files reports it
        ids.append(entry.id)
    return ids, texts
