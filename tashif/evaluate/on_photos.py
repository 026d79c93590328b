"""The scores to expect on the photos that a set was built to be like."""

from collections.abc import Sequence

import numpy as np

from tashif.dataset.schema import Manifest
from tashif.evaluate.bootstrap import Sums
from tashif.evaluate.results import OnPhotos, SampleResult
from tashif.like.match import match_of


def expected_on_photos(manifest: Manifest, samples: Sequence[SampleResult]) -> OnPhotos | None:
    match = match_of(manifest)
    pages = [sample for sample in samples if match and sample.id in match.pages]
    if not match or not pages:
        return None
    sums = Sums.of_samples(pages)
    documents, photos = [page.document for page in pages], [match.pages[p.id].photo for p in pages]
    by_document = sums.by_document(pages, range(len(pages)))
    intervals = by_document.intervals(sums.resampled_both_ways(documents, photos))
    scores = {name: rate for name, rate in sums.rates().items() if name != "loop_rate"}
    return OnPhotos(
        scores=scores,
        intervals={name: ends for name, ends in intervals.items() if name in scores},
        pages=len(pages),
        documents=len(set(documents)),
        photos=len(np.unique(photos)),
        eased_share=sum(match.pages[page.id].eased for page in pages) / len(pages),
        beyond_share=match.beyond_share,
        incomplete_share=match.photos.incomplete / match.total,
        unmatched=tuple(match.unmatched),
    )
