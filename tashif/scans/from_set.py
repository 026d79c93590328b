"""The undamaged samples of one of our sets as scans, with their boxes, answers and credit."""

from pathlib import Path

from tashif.dataset.load import LoadedSet, our_manifest
from tashif.dataset.schema import Annotation, Sample
from tashif.documents.images import check_image
from tashif.documents.problems import Problems
from tashif.errors import InputError
from tashif.scans.reference import ScanReference


def scans_of_set(folder: Path) -> tuple[ScanReference, ...] | None:
    """None unless the folder is a set that we wrote."""
    manifest = our_manifest(folder)
    if manifest is None:
        return None
    loaded = LoadedSet(folder, manifest)
    problems = Problems(str(folder))
    scans, twins = [], {sample.twin for sample in manifest.samples}
    for sample in manifest.samples:
        if not sample.rung and not sample.traps and sample.id not in twins:
            with problems.gathered():
                scans.append(_reference(loaded, sample))
    problems.raise_any()
    if not scans:
        raise InputError(f"{folder} has no undamaged sample to start from.")
    return tuple(scans)


def _reference(loaded: LoadedSet, sample: Sample) -> ScanReference:
    path = loaded.path(sample.image)
    check_image(path)
    annotation = loaded.annotation(sample) or Annotation()
    return ScanReference(
        id=(sample.document or sample.id) + f"-p{sample.page}" * ((sample.pages or 1) > 1),
        path=path,
        source=sample.source,
        truth=loaded.truth(sample).strip("\n"),
        answer=annotation.answer,
        schema=annotation.answer_schema,
        words=annotation.words,
        lines=annotation.lines,
        fields=annotation.fields,
        category=sample.category,
        case_blind=bool(sample.case_blind),
        key_values=annotation.key_values,
    )
