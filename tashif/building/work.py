"""What a worker does with a job. The search is imported on the workers alone: it is heavy."""

from copy import deepcopy
from dataclasses import replace

from tashif.building.bundles import add_ladder, first_page_bundle
from tashif.building.plan import Begun, Instalment, Job
from tashif.dataset.bundle import Bundle
from tashif.dataset.stored_sources import store_source
from tashif.search.settings import SearchSettings
from tashif.workers.system import release_freed_memory

_READS_FOR_A_LATER_PAGE = 10  # about as many as the first page hands on
_PAGES_AT_ONCE = 3


def make_ladder(settings: SearchSettings, job: Job) -> Bundle | Instalment:
    from tashif.search.ladder import build_ladder

    begun = job.begun or Begun(job.source.pages(), 0, Bundle())
    pages, bundle, hints = begun.pages, deepcopy(begun.entries), job.hints
    budgets, end = _budgets(settings, len(pages)), min(len(pages), begun.done + _PAGES_AT_ONCE)
    for index in range(begun.done, end):
        if index > begun.done:
            release_freed_memory()
        ladder = build_ladder(pages[index], budgets[index], hints)
        add_ladder(bundle, job, ladder, index + 1, len(pages))
        if index == 0:  # the pages of one document meet the same damage, where each can take it
            hints = tuple(replace(p.recipe, writing=()) for p in reversed(ladder.pages) if p.rung)
    if end < len(pages):
        begun = Begun(pages, end, replace(bundle, files={}))
        return Instalment(bundle.files, replace(job, hints=hints, begun=begun))
    store_source(bundle, *pages)
    return bundle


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
