"""What a worker does with a job. The search is imported on the workers alone: it is heavy."""

from dataclasses import replace

from tashif.building.bundles import first_page_bundle, ladders_bundle
from tashif.building.plan import Job
from tashif.dataset.bundle import Bundle
from tashif.search.settings import SearchSettings


def make_ladder(settings: SearchSettings, job: Job) -> Bundle:
    from tashif.search.ladder import build_ladder

    pages = job.source.pages()
    ladders = [build_ladder(pages[0], settings)]
    # The pages of one document meet the same damage, where each can take it.
    first = [replace(page.recipe, writing=()) for page in ladders[0].pages if page.rung]
    ladders += [build_ladder(page, settings, first) for page in pages[1:]]
    return ladders_bundle(job, pages, ladders)


def make_page(seed: int, job: Job) -> Bundle:
    """Of a longer document, the first."""
    from tashif.search.ladder import degraded_variant
    from tashif.search.replay import clean_variant

    pages = job.source.pages()
    if job.cell is None:
        page = clean_variant(pages[0])
    else:
        page = degraded_variant(pages[0], SearchSettings(seed, "quick"), *job.cell)
    return first_page_bundle(job, pages, page)
