"""The search's results as the files and manifest entries of a set."""

from collections import Counter
from collections.abc import Sequence

from tashif.building.plan import Job
from tashif.dataset.annotate import page_annotation, transcript_annotation
from tashif.dataset.bundle import Bundle
from tashif.dataset.schema import SearchTotals
from tashif.dataset.stored_sources import store_source
from tashif.dataset.summary import added_totals
from tashif.search.results import Ladder, PageVariant
from tashif.search.sources import PageSource

Pairs = Sequence[tuple[PageVariant, PageVariant]]  # each trapped page, and its twin


def add_ladder(bundle: Bundle, job: Job, ladder: Ladder, number: int, count: int) -> None:
    """That of page `number`, of the `count` that the job's document has."""
    name = job.source.id + f"-p{number}" * (count > 1)
    ids = _numbered([f"{name}-r{page.rung}-{page.family}" for page in ladder.pages])
    for sample_id, page in zip(ids, ladder.pages, strict=True):
        _add_sample(bundle, job, sample_id, page, number, count)
    _add_pairs(bundle, job, name, ladder.pairs, number, count)
    names = _numbered([f"{name}-t{text.rung}-{text.family}" for text in ladder.transcripts])
    for transcript_id, text in zip(names, ladder.transcripts, strict=True):
        bundle.add_transcript(
            transcript_id,
            text.text,
            transcript_annotation(text),
            document=job.source.id,
            rung=text.rung,
            family=text.family,
            category=job.category,
            page=None if text.page is None else ids[text.page],
        )
    bundle.search = added_totals(bundle.search, _totals(ladder))


def first_page_bundle(
    job: Job, pages: Sequence[PageSource], page: PageVariant, pairs: Pairs = ()
) -> Bundle:
    bundle = Bundle()
    _add_sample(bundle, job, job.source.id, page, 1, len(pages))
    _add_pairs(bundle, job, job.source.id, pairs, 1, len(pages))
    store_source(bundle, pages[0])
    return bundle


def _add_pairs(bundle: Bundle, job: Job, name: str, pairs: Pairs, number: int, count: int) -> None:
    for page, twin in pairs:
        own = f"{name}-{page.recipe.traps[0].name}"
        _add_sample(bundle, job, own, page, number, count, f"{own}-twin")
        _add_sample(bundle, job, f"{own}-twin", twin, number, count)


def _add_sample(
    bundle: Bundle,
    job: Job,
    sample_id: str,
    page: PageVariant,
    number: int,
    count: int,
    twin: str | None = None,
) -> None:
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
        page=number,
        pages=count,
        rung=page.rung,
        family=page.family,
        scene=page.recipe.scene or None,
        writing=tuple(edit.operator for edit in page.recipe.writing),
        traps=tuple(trap.name for trap in page.recipe.traps) or None,
        twin=twin,
        effects=tuple(step.effect for step in page.recipe.pixels) or None,
        label=page.label,
        languages=job.source.languages,
        case_blind=job.case_blind or None,
        answer_only=(page.answer is not None and not page.truth) or None,
        damage=annotation.damage,
        error=annotation.error,
    )


def _totals(ladder: Ladder) -> SearchTotals:
    counts, kept = ladder.counts, [page for page in ladder.pages if page.rung]
    return SearchTotals(
        tried=counts.tried,
        read=counts.read,
        target_calls=counts.target_calls,
        cells=counts.cells,
        cells_filled=len({(page.family, page.rung) for page in kept}),
        proposed=Counter(counts.proposed),
        kept=Counter(step.effect for page in kept for step in page.recipe.pixels),
        refused=Counter(counts.refused),
    )


def _numbered(names: Sequence[str]) -> list[str]:
    """Where a cell holds more than one variant, the later ones are numbered."""
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return numbered
