"""What a worker does with a job. The search is imported on the workers alone: it is heavy."""

from tashif.building.bundles import ladder_bundle, pages_bundle
from tashif.building.plan import Job
from tashif.dataset.bundle import Bundle
from tashif.search.settings import SearchSettings


def make_ladder(settings: SearchSettings, job: Job) -> Bundle:
    from tashif.search.ladder import build_ladder

    return ladder_bundle(job, build_ladder(job.source, settings))


def make_page(seed: int, job: Job) -> Bundle:
    from tashif.search.ladder import degraded_variant
    from tashif.search.replay import clean_variant

    if job.cell is None:
        page = clean_variant(job.source)
    else:
        page = degraded_variant(job.source, SearchSettings(seed, "quick"), *job.cell)
    return pages_bundle(job, {job.source.id: page})
