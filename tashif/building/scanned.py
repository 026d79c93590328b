"""The part of a plan whose documents are a user's scans and PDFs."""

from tashif.building.options import BuildOptions
from tashif.building.plan import Job, Part, scans_part
from tashif.dataset.stored_sources import shared_files
from tashif.documents.records import Records
from tashif.documents.seeds import derive_seed
from tashif.progress import Progress
from tashif.scans import find_scans


def read_scans(
    options: BuildOptions, records: Records | None, progress: Progress
) -> tuple[Part[Job], dict[str, bytes]]:
    assert options.scans
    scans = find_scans(options.scans, records.answers if records else None)
    by_lot = sorted(scans, key=lambda scan: derive_seed(options.seed, scan.id, "sample"))
    drawn = {scan.id for scan in by_lot[: options.documents]}
    part = scans_part("scans", [scan for scan in scans if scan.id in drawn])
    return part, shared_files(records.catalogue if records else None)
