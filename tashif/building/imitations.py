"""What a worker does with a job of `build --like`: each page clean, and as some photos show it."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from tashif.building.bundles import add_ladder
from tashif.building.plan import Job
from tashif.dataset.bundle import Bundle
from tashif.dataset.schema import Imitation
from tashif.dataset.stored_sources import store_source
from tashif.documents.seeds import derive_seed
from tashif.photos.look import Photos
from tashif.search.results import Ladder, SearchCounts
from tashif.search.settings import Effort
from tashif.search.sources import UnusableDocumentError

PHOTOS_FOR_A_PAGE: dict[Effort, int] = {"quick": 2, "standard": 4, "thorough": 12}


def make_imitations(photos: Photos, seed: int, effort: Effort, job: Job) -> Bundle:
    from tashif.like.imitate import Imitator  # heavy, as the search is
    from tashif.search.replay import require_answer_in_print
    from tashif.search.replayer import Replayer
    from tashif.search.variants import page_variant

    pages, bundle = job.source.pages(), Bundle()
    notes: list[Imitation | None] = []
    for number, page in enumerate(pages):
        require_answer_in_print(page)
        replayer = Replayer(page)
        variants = [page_variant(replayer.undamaged()[0], 0.0)]
        notes.append(None)
        imitator = Imitator(replayer)
        for draw, photo in enumerate(_photos_in_turn(photos, seed, effort, job.position)):
            own_seed = derive_seed(seed, job.source.id, f"like {number} {draw}")
            if made := imitator.imitate(photos.measures[photo], own_seed):
                variants.append(made.page)
                notes.append(Imitation(photo=photo, eased=made.was_eased, measures=made.measures))
        if len(variants) == 1:
            raise UnusableDocumentError("no damage like that of the photos left it legible")
        add_ladder(bundle, job, Ladder(tuple(variants), (), SearchCounts()), number + 1, len(pages))
    store_source(bundle, *pages)
    samples = [
        sample.model_copy(update={"like": note})
        for sample, note in zip(bundle.samples, notes, strict=True)
    ]
    return replace(bundle, samples=samples, search=None)


def _photos_in_turn(photos: Photos, seed: int, effort: Effort, position: int) -> Iterator[int]:
    """Each photo has its turn before any has a second, so that a small set has their spread."""
    count, each = len(photos.measures), PHOTOS_FOR_A_PAGE[effort]
    for draw in range(position * each, (position + 1) * each):
        lap, place = divmod(draw, count)
        yield Random(derive_seed(seed, "like", str(lap))).sample(range(count), count)[place]
