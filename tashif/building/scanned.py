"""The part of a plan whose documents are a user's scans and PDFs."""

from collections.abc import Sequence

from tashif.building.options import BuildOptions
from tashif.building.plan import Job, Part, scans_part
from tashif.dataset.stored_sources import shared_files
from tashif.documents.records import Records
from tashif.documents.seeds import derive_seed
from tashif.errors import InputError
from tashif.progress import Progress
from tashif.scans import ScanReference, find_scans
from tashif.scans.answer_files import AnswerFiles


def read_scans(
    options: BuildOptions, records: Records | None, progress: Progress
) -> tuple[Part[Job], dict[str, bytes]]:
    assert options.scans
    files = AnswerFiles(options.answers, options.schema) if options.answers else None
    scans: Sequence[ScanReference] = find_scans(
        options.scans,
        records.answers if records else files,
        leave_out=options.leave_out,
        progress=progress,
    )
    by_lot = sorted(scans, key=lambda scan: derive_seed(options.seed, scan.id, "sample"))
    drawn = {scan.id for scan in by_lot[: options.documents]}
    scans = [scan for scan in scans if scan.id in drawn]
    if files:
        scans = _answered(scans, files, progress)
    return scans_part("scans", scans), shared_files(records.catalogue if records else None)


def _answered(
    scans: Sequence[ScanReference], files: AnswerFiles, progress: Progress
) -> list[ScanReference]:
    from tashif.scans.answered import with_values_found  # heavy

    schema = files.checked_schema()
    found = (
        with_values_found(scan, schema) if files.holds(scan.answer) else scan
        for scan in progress.track(scans, "finding values", len(scans))
    )
    if kept := [scan for scan in found if scan]:
        return kept
    raise InputError(f"Too few values of the answers in {files.folder} were found on their scans.")
