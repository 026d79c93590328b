"""Images beside their transcripts."""

from collections.abc import Iterable

from tashif.dataset.importers.annotations import ImportJob
from tashif.dataset.scans import ScanReference, find_scans


def read(job: ImportJob) -> Iterable[ScanReference]:
    return find_scans(job.source)
