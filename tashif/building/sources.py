"""The documents that the options of `tashif build` name."""

from dataclasses import replace

from tashif.building.drawn import (
    announced_corpus,
    drawn_ahead,
    generated_jobs,
    languages_ahead,
    records_part,
    without,
)
from tashif.building.options import BuildOptions
from tashif.building.plan import Job, Part
from tashif.building.scanned import read_scans
from tashif.dataset.stored_sources import shared_files
from tashif.documents.catalogue import Catalogue
from tashif.documents.records import Records, read_catalogue, read_records
from tashif.kinds import check_names, default_kinds, with_assets
from tashif.progress import Progress
from tashif.templates.design import NO_DESIGN, read_design

DEFAULT_DOCUMENTS = 12


def read_sources(options: BuildOptions, progress: Progress) -> tuple[Part[Job], dict[str, bytes]]:
    """The documents, all checked, and the files that they share."""
    catalogue = read_catalogue(options.catalogue) if options.catalogue else None
    records = _read_records(options, catalogue)
    if options.scans:
        if records and records.unused:
            unused = ", ".join(map(repr, records.unused))
            progress.note(f"Columns left out: {unused}. To score other fields, give --answers.")
        return read_scans(options, records, progress)

    design = read_design(
        options.template, options.latin_font, options.arabic_font, options.cjk_font
    )
    if records:
        if options.category:
            check_names(options.category, design)
        records = records.sample(options.documents, options.seed)
        part = records_part(records, options.seed, design, progress)
        return part, shared_files(records.catalogue, design.assets)

    goods = catalogue or design.default_catalogue()
    corpus = announced_corpus(options.corpus, progress)
    names = tuple(dict.fromkeys(options.category)) or default_kinds(design)
    check_names(names, design, corpus)
    design = with_assets(design, names)
    count = options.documents or DEFAULT_DOCUMENTS
    job = generated_jobs(names, options.seed, design, goods, corpus)
    if options.leave_out:
        job, count = without(job, count, options.leave_out)
    if catalogue or design != NO_DESIGN:
        part = drawn_ahead(job, count, design, "Drawing with your files", progress)
    else:
        part = Part(count, job, languages_ahead(job, count, len(names)))
    inputs = {"corpus": corpus.digest[:16]} if corpus else {}
    return replace(part, inputs=inputs), shared_files(goods, design.assets)


def _read_records(options: BuildOptions, catalogue: Catalogue | None) -> Records | None:
    if options.records is None:
        return None
    return read_records(
        options.records,
        catalogue=catalogue,
        columns=options.column,
        date_order=options.date_order,
        decimal_mark=options.decimal_mark,
        category=next(iter(options.category), None),
        leave_out=options.leave_out,
        others_may_be_named=options.scans is not None,
    )
