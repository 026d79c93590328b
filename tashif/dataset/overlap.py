"""What two sets share that a calibration set and an evaluation set must not."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from tashif.dataset.integrity import Inspection
from tashif.dataset.near_copies import near_copies
from tashif.dataset.schema import GENERATED, Sample
from tashif.errors import InputError


@dataclass(frozen=True, slots=True)
class Overlap:
    kind: str  # seed, source id, source document, image or truth
    first: str  # a sample of the first set
    second: str
    detail: str


def find_overlaps(first: Inspection, second: Inspection) -> list[Overlap]:
    """At most one overlap of each kind for each entry of the second set, in linear time.

    Both must have kept their truths.
    """
    found = [
        overlap
        for kind, keys in _KEYS.items()
        for overlap in _shared_keys(kind, keys, first, second)
    ]
    (first_ids, first_texts), (second_ids, second_texts) = _truths(first), _truths(second)
    for one, other, likeness in near_copies(first_texts, second_texts):
        found.append(Overlap("truth", first_ids[one], second_ids[other], f"{likeness:.0%} alike"))
    return found


def _seeds(files: Inspection, sample: Sample) -> list[int | None]:
    # Only generated text comes from a seed: scans and records may well be damaged with the same.
    generated = sample.source.name == GENERATED
    return [sample.source.seed, files.loaded.manifest.generator.seed if generated else None]


def _source_ids(files: Inspection, sample: Sample) -> list[str]:
    return [] if sample.source.id is None else [f"{sample.source.name} {sample.source.id}"]


def _documents(files: Inspection, sample: Sample) -> list[str | None]:
    return [sample.document]


def _images(files: Inspection, sample: Sample) -> list[str]:
    return [files.new_hashes.get(sample.image, sample.sha256.lower())[:16]]


_Keys = Callable[[Inspection, Sample], Sequence[Hashable]]
_KEYS: dict[str, _Keys] = {
    "seed": _seeds,
    "source id": _source_ids,
    "source document": _documents,
    "image": _images,
}


def _shared_keys(
    kind: str, keys: _Keys, first: Inspection, second: Inspection
) -> Iterator[Overlap]:
    holders = {key: s.id for s in reversed(first.loaded.manifest.samples) for key in keys(first, s)}
    holders.pop(None, None)
    for sample in second.loaded.manifest.samples:
        if shared := [key for key in keys(second, sample) if key in holders]:
            yield Overlap(kind, holders[shared[0]], sample.id, str(shared[0]))


def _truths(files: Inspection) -> tuple[list[str], list[str]]:
    """A set of transcripts alone is compared by those."""
    texts, manifest = dict(files.truths), files.loaded.manifest
    for transcript in () if manifest.samples else manifest.transcripts:
        with suppress(InputError):  # the inspection reports it
            texts[transcript.id] = files.loaded.text(transcript)
    return list(texts), list(texts.values())
