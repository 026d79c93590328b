"""Another set's samples, copied into a release with their sources' credit."""

from collections.abc import Callable
from pathlib import Path

from tashif.building.plan import Part
from tashif.dataset.bundle import Bundle
from tashif.dataset.hashes import fingerprint
from tashif.dataset.integrity import inspect_files
from tashif.dataset.load import LoadedSet, load_set
from tashif.dataset.schema import Sample
from tashif.documents.ids import distinct_ids
from tashif.documents.images import check_image, image_file
from tashif.documents.problems import Problems
from tashif.documents.truth_form import truth_form
from tashif.errors import InputError

_REWRITTEN = {
    "id",
    "image",
    "ground_truth",
    "category",
    "source",
    "document",
    "annotation",
    "sha256",
    "truth_sha256",
    "annotation_sha256",
}


def included_part(path: Path, number: int, taken: set[str]) -> Part[Bundle]:
    """Adds its ids to `taken`, case-folded. If any is there already, all of them get a prefix."""
    loaded = load_set(path)
    samples = loaded.manifest.samples
    _check(loaded)
    documents: dict[str, list[Sample]] = {}
    for sample in samples:
        documents.setdefault(sample.document or sample.id, []).append(sample)
    ids = distinct_ids([*(sample.id for sample in samples), *documents])
    while not taken.isdisjoint(name.casefold() for name in ids.values()):
        ids = {old: f"set{number}-{new}" for old, new in ids.items()}
    taken.update(name.casefold() for name in ids.values())

    groups = list(documents.values())
    contents = ((sample, loaded.truth(sample)) for sample in samples)
    return Part(
        len(groups),
        lambda index: _copied(loaded, groups[index], ids.__getitem__),
        inputs={f"included {number}": fingerprint(contents)},
    )


def _check(loaded: LoadedSet) -> None:
    problems = Problems(str(loaded.root), inspect_files(loaded).faults)
    if not loaded.manifest.samples:
        problems.add("it has no images")
    problems.raise_any()
    for sample in () if loaded.is_ours else loaded.manifest.samples:
        try:
            if len(check_image(loaded.path(sample.image))) > 1:
                problems.add(f"{sample.image} has several pages; `tashif import pairs` splits it")
        except InputError as error:
            problems.add(str(error))
    problems.raise_any()


def _copied(loaded: LoadedSet, samples: list[Sample], new_id: Callable[[str], str]) -> Bundle:
    bundle = Bundle()
    for sample in samples:
        if loaded.is_ours:
            image, suffix = loaded.image(sample), Path(sample.image).suffix
        else:
            image, suffix = image_file(loaded.path(sample.image))
        bundle.add_sample(
            new_id(sample.id),
            image,
            suffix,
            truth_form(loaded.truth(sample)),
            sample.category,
            sample.source,
            loaded.annotation(sample),
            document=new_id(sample.document) if sample.document else None,
            **sample.model_dump(exclude=_REWRITTEN),
        )
    return bundle
