"""The search's results as the files and manifest entries of a set."""

from collections import Counter
from collections.abc import Sequence

from tashif.building.plan import Job
from tashif.dataset.annotate import page_annotation, transcript_annotation
from tashif.dataset.bundle import Bundle
from tashif.dataset.schema import SearchTotals
from tashif.dataset.stored_sources import store_source
from tashif.search.results import Ladder, PageVariant


def ladder_bundle(job: Job, ladder: Ladder) -> Bundle:
    name = job.source.id
    ids = _numbered([f"{name}-r{page.rung}-{page.family}" for page in ladder.pages])
    bundle = pages_bundle(job, dict(zip(ids, ladder.pages, strict=True)))
    names = _numbered([f"{name}-t{text.rung}-{text.family}" for text in ladder.transcripts])
    for transcript_id, text in zip(names, ladder.transcripts, strict=True):
        bundle.add_transcript(
            transcript_id,
            text.text,
            transcript_annotation(text),
            document=name,
            rung=text.rung,
            family=text.family,
            category=job.category,
            page=None if text.page is None else ids[text.page],
        )
    kept = Counter(step.effect for page in ladder.pages for step in page.recipe.pixels)
    counts = ladder.counts
    bundle.search = SearchTotals(
        tried=counts.tried,
        read=counts.read,
        target_calls=counts.target_calls,
        cells=counts.cells,
        cells_filled=len({(page.family, page.rung) for page in ladder.pages if page.rung}),
        proposed=counts.proposed,
        kept=kept,
        refused=counts.refused,
    )
    return bundle


def pages_bundle(job: Job, pages: dict[str, PageVariant]) -> Bundle:
    bundle = Bundle()
    for sample_id, page in pages.items():
        annotation = page_annotation(page, job.key_values)
        bundle.add_sample(
            sample_id,
            page.image,
            page.suffix,
            page.truth,
            job.category,
            job.origin,
            annotation,
            document=job.source.id,
            rung=page.rung,
            family=page.family,
            scene=page.recipe.scene or None,
            writing=tuple(edit.operator for edit in page.recipe.writing),
            label=page.label,
            languages=job.source.languages,
            case_blind=job.case_blind or None,
            answer_only=job.answer_only or None,
            damage=annotation.damage,
            error=annotation.error,
        )
    store_source(bundle, job.source)
    return bundle


def _numbered(names: Sequence[str]) -> list[str]:
    """Where a cell holds more than one variant, the later ones are numbered."""
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return numbered
