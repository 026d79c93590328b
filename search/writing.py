"""Writing edits for a page: drawn text operators that leave its answer readable."""

from random import Random

from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Document
from tashif.search.sources import DrawnSource, PageSource
from tashif.textops.edit import Edit
from tashif.textops.flatten import flatten
from tashif.textops.operators import BUILT_IN, apply_edits, propose
from tashif.validate.alignment import lost_fields
from tashif.validate.bounds import Bounds
from tashif.validate.parser import parse

ATTEMPTS = 6


def lost_in_print(document: Document, catalogue: Catalogue) -> tuple[str, ...]:
    """The kinds of key field that the parser cannot find even in a faultless transcript."""
    if document.answer is None:
        return ()
    return lost_fields(parse(flatten(document), catalogue), document.answer)


def with_another_edit(source: PageSource, edits: tuple[Edit, ...], rng: Random) -> tuple[Edit, ...]:
    """The same edits where none can be added."""
    if not isinstance(source, DrawnSource):
        return edits
    catalogue = source.catalogue
    document = apply_edits(source.document, edits, catalogue, drawn=True)
    for _ in range(ATTEMPTS):
        edit = propose(rng.choice(BUILT_IN), document, catalogue, rng, drawn=True)
        if edit is None:
            continue
        edited = apply_edits(source.document, (*edits, edit), catalogue, drawn=True)
        text = flatten(edited)
        if (
            text != flatten(document)
            and not lost_in_print(edited, catalogue)
            and not Bounds().broken(text, flatten(source.document), (*edits, edit))
        ):
            return (*edits, edit)
    return edits
