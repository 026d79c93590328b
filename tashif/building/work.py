"""What a worker does with a job. The search is imported on the workers alone: it is heavy."""

from dataclasses import replace

from tashif.building.bundles import first_page_bundle, ladders_bundle
from tashif.building.plan import Job
from tashif.dataset.bundle import Bundle
from tashif.search.settings import SearchSettings
from tashif.workers.system import release_freed_memory

_READS_FOR_A_LATER_PAGE = 10  # about as many as the first page hands on


def make_ladder(settings: SearchSettings, job: Job) -> Bundle:
    from tashif.search.ladder import build_ladder

    pages = job.source.pages()
    own, *later = _budgets(settings, len(pages))
    ladders = [build_ladder(pages[0], own, job.hints)]
    # The pages of one document meet the same damage, where each can take it.
    first = [replace(page.recipe, writing=()) for page in reversed(ladders[0].pages) if page.rung]
    for page, each in zip(pages[1:], later, strict=True):
        release_freed_memory()
        ladders.append(build_ladder(page, each, first))
    return ladders_bundle(job, pages, ladders)


def _budgets(settings: SearchSettings, pages: int) -> list[SearchSettings]:
    """A document's pages share its calls to a target. One that gets none has the usual search."""
    if settings.target is None:
        later = min(settings.pages_read, _READS_FOR_A_LATER_PAGE) + 1
        return [settings] + [replace(settings, target_calls=later)] * (pages - 1)
    asked = min(pages, (settings.pages_read + 1) // 2)
    each, spare = divmod(settings.pages_read + 1, asked)
    unasked = replace(settings, target=None, task="ocr", target_calls=None, effort="quick")
    shares = [replace(settings, target_calls=each + (number < spare)) for number in range(asked)]
    return shares + [unasked] * (pages - asked)


def make_page(settings: SearchSettings, job: Job) -> Bundle:
    """Of a longer document, the first."""
    from tashif.search.ladder import degraded_variant, trapped_pair
    from tashif.search.replay import clean_variant

    pages = job.source.pages()
    if job.cell is None:
        page = clean_variant(pages[0])
    else:
        page = degraded_variant(pages[0], settings, *job.cell)
    pairs = trapped_pair(pages[0], settings) if settings.traps else ()
    return first_page_bundle(job, pages, page, pairs)
