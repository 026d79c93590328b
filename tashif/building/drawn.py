"""The parts of a plan whose documents are drawn: generated ones, and a user's records."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tashif.building.plan import Job, Part, generated_id
from tashif.dataset.hashes import fingerprint
from tashif.dataset.schema import GENERATED, Source
from tashif.documents.catalogue import Catalogue
from tashif.documents.corpus import Corpus, read_corpus
from tashif.documents.model import Document
from tashif.documents.problems import Problems, leave_out_hint
from tashif.documents.records import Records
from tashif.errors import InputError
from tashif.kinds import generate, order_document
from tashif.kinds.records import unprinted_headings
from tashif.messages import some_of
from tashif.progress import Progress
from tashif.search.recipe import Recipe
from tashif.search.sources import DrawnSource
from tashif.templates.blank_forms import check_all_text_is_declared
from tashif.templates.design import Design

_ROUNDS_FOR_LANGUAGES = 24


def announced_corpus(folder: Path | None, progress: Progress) -> Corpus | None:
    if folder is None:
        return None
    corpus = read_corpus(folder)
    progress.note(corpus.summary)
    return corpus


def generated_jobs(
    names: Sequence[str], seed: int, design: Design, catalogue: Catalogue, corpus: Corpus | None
) -> Callable[[int], Job]:
    """Jobs that cycle through `names`, which are categories or kinds of document."""

    def job(index: int) -> Job:
        number, turn = divmod(index, len(names))
        id = generated_id(names[turn], seed, number)
        document = generate(names[turn], id, seed, catalogue, design, corpus)
        return _job(document, design, catalogue, Source(name=GENERATED, id=id, seed=seed))

    return job


def languages_ahead(job: Callable[[int], Job], count: int, kinds: int = 1) -> frozenset[str]:
    """Those of the first documents of each kind, without generating a whole large set."""
    first = range(min(count, kinds * _ROUNDS_FOR_LANGUAGES))
    return frozenset(code for index in first for code in job(index).source.languages)


def without(
    job: Callable[[int], Job], count: int, ids: Sequence[str]
) -> tuple[Callable[[int], Job], int]:
    """The generated jobs that `--leave-out` does not name, and their number."""
    indexes = {job(index).origin.id or "": index for index in range(count)}
    for id in (id for id in ids if id not in indexes):
        raise InputError(f"There is no document {id!r} to leave out, only {some_of([*indexes])}.")
    kept = [index for id, index in indexes.items() if id not in ids]
    if not kept:
        raise InputError("--leave-out leaves no document.")
    return lambda index: job(kept[index]), len(kept)


def records_part(records: Records, seed: int, design: Design, progress: Progress) -> Part[Job]:
    def job(index: int) -> Job:
        id, number = numbers[index]
        document = order_document(records.orders[number], id, seed, records.catalogue, design)
        unprinted.update(dict.fromkeys(unprinted_headings(records.orders[number], document)))
        return _job(document, design, records.catalogue, Source(name="records", id=number))

    numbers = list(records.numbers.items())
    unprinted: dict[str, None] = {}
    part = drawn_ahead(job, len(numbers), design, "The records", progress)
    if records.unused:
        progress.note(
            f"Columns left out: {', '.join(map(repr, records.unused))}. Any total is then quantity "
            "times price. To print them all, give a --category such as tax_invoice."
        )
    if unprinted:
        progress.note(f"Columns that the template leaves out: {', '.join(map(repr, unprinted))}.")
    return replace(part, inputs={"records": fingerprint(records.orders.items())})


def drawn_ahead(
    job: Callable[[int], Job], count: int, design: Design, subject: str, progress: Progress
) -> Part[Job]:
    """Draws every page now, so that all that cannot be drawn is named before a long run."""
    problems = Problems(subject)
    languages: set[str] = set()
    faulty = []
    for index in progress.track(range(count), "layout", count):
        whole = job(index)
        assert isinstance(whole.source, DrawnSource)
        check_all_text_is_declared(whole.source.document, design)
        languages.update(whole.source.languages)
        try:
            for page in whole.source.pages():
                page.draw(Recipe())
        except InputError as error:
            problems.add(f"{whole.origin.id}: {error}")
            faulty.append(whole.origin.id or "")
    problems.raise_any(leave_out_hint(faulty) if len(faulty) < count else "")
    return Part(count, job, frozenset(languages))


def _job(document: Document, design: Design, catalogue: Catalogue, origin: Source) -> Job:
    return Job(DrawnSource(document, design.assets, catalogue), document.category, origin)
