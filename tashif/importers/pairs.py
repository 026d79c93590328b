"""Images beside their transcripts."""

from collections.abc import Iterable

from tashif.importers.annotations import ImportJob
from tashif.scans import ScanReference, find_scans


def read(job: ImportJob) -> Iterable[ScanReference]:
    return find_scans(job.source)
