"""Images beside their transcripts."""

from collections.abc import Iterable

from tashif.dataset.importers.annotations import Job
from tashif.dataset.scans import ScanReference, find_scans


def read(job: Job) -> Iterable[ScanReference]:
    return find_scans(job.source)
