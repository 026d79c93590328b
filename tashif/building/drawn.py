"""The parts of a plan whose documents are drawn: generated ones, and a user's records."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tashif.building.plan import Job, Part, generated_id, generated_job
from tashif.dataset.hashes import fingerprint
from tashif.dataset.schema import Source
from tashif.documents.business import KINDS, generate_document
from tashif.documents.catalogue import Catalogue
from tashif.documents.categories import generate
from tashif.documents.corpus import Corpus, read_corpus
from tashif.documents.problems import Problems
from tashif.documents.records import Records
from tashif.errors import InputError
from tashif.progress import Progress
from tashif.render.draw import paginate, template_wishes
from tashif.render.look import Look
from tashif.search.sources import DrawnSource

_ROUNDS_FOR_LANGUAGES = 24


def announced_corpus(folder: Path | None, progress: Progress) -> Corpus | None:
    if folder is None:
        return None
    corpus = read_corpus(folder)
    progress.note(corpus.summary)
    return corpus


def generated_jobs(
    names: Sequence[str], seed: int, look: Look, catalogue: Catalogue, corpus: Corpus | None
) -> Callable[[int], Job]:
    """Jobs that cycle through `names`, which are categories or kinds of business document."""

    wishes_for = partial(template_wishes, look)

    def job(index: int) -> Job:
        number, turn = divmod(index, len(names))
        name = names[turn]
        document_id = generated_id(name, seed, number)
        if name in KINDS:
            document = generate_document(document_id, seed, catalogue, name, wishes_for(name))
        else:
            document = generate(name, document_id, seed, corpus, catalogue, wishes_for)
        return generated_job(document, seed, look, catalogue)

    return job


def languages_ahead(job: Callable[[int], Job], count: int, kinds: int = 1) -> frozenset[str]:
    """Those of the first documents of each kind, without generating a whole large set."""
    first = range(min(count, kinds * _ROUNDS_FOR_LANGUAGES))
    return frozenset(code for index in first for code in job(index).source.languages)


def records_part(records: Records, seed: int, look: Look, progress: Progress) -> Part[Job]:
    catalogue = records.catalogue
    jobs = [
        Job(
            DrawnSource(document, look, catalogue),
            document.category,
            Source(name="records", id=records.numbers[document.id]),
        )
        for document in records.documents(seed, partial(template_wishes, look))
    ]
    part = laid_out(jobs.__getitem__, len(jobs), "The records", progress)
    return replace(part, inputs={"records": fingerprint(_contents(jobs))})


def laid_out(job: Callable[[int], Job], count: int, subject: str, progress: Progress) -> Part[Job]:
    """Lays out every document now: long ones become several, and what cannot be drawn is named."""
    problems = Problems(subject)
    pages = []
    for index in progress.track(range(count), "layout", count):
        whole = job(index)
        source = whole.source
        assert isinstance(source, DrawnSource)
        try:
            documents = paginate(source.document, source.look)
        except InputError as error:
            problems.add(f"{whole.origin.id}: {error}")
            continue
        pages += [replace(whole, source=replace(source, document=page)) for page in documents]
    for name, uses in Counter(page.source.id.casefold() for page in pages).items():
        if uses > 1:
            problems.add(f"{name} is both a document and a page of a longer one; renumber it")
    problems.raise_any()
    languages = frozenset(code for page in pages for code in page.source.languages)
    return Part(len(pages), pages.__getitem__, languages)


def _contents(jobs: Sequence[Job]) -> list[object]:
    return [
        (job.origin, job.source.document) for job in jobs if isinstance(job.source, DrawnSource)
    ]
