"""Chooses the generator of a category."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random

from tashif.documents.business import NO_WISHES, Wishes, generate_document
from tashif.documents.catalogue import Catalogue, builtin_catalogue
from tashif.documents.categories.draft import Draft
from tashif.documents.categories.forms import write_form
from tashif.documents.categories.formulas import write_formulas
from tashif.documents.categories.prose import write_prose
from tashif.documents.categories.sales import write_sale
from tashif.documents.categories.tables import write_table
from tashif.documents.corpus.library import TESSERACT_CODES, Language
from tashif.documents.corpus.reader import Corpus
from tashif.documents.model import Document
from tashif.documents.scripts import has_arabic
from tashif.documents.seeds import derive_seed
from tashif.errors import InputError

# Each category's id, with its number of samples in a full release.
CATEGORIES: Mapping[str, int] = {
    "english_printed": 75,
    "simplified_chinese": 50,
    "traditional_chinese": 50,
    "chinese_english_mixed": 50,
    "tables": 75,
    "forms": 50,
    "invoices_receipts": 50,
    "math_formulas": 30,
    "multicolumn": 40,
    "low_quality_scans": 50,
    "long_text": 30,
    "arabic_printed": 50,
    "arabic_english_mixed": 50,
    "chat_orders": 50,
}

_BUSINESS_KINDS = {
    "arabic_english_mixed": ("delivery_note", "purchase_order"),
    "chat_orders": ("chat",),
}
BUSINESS_CATEGORIES = frozenset(_BUSINESS_KINDS)
_PROSE_LANGUAGES: Mapping[str, Language] = {
    "english_printed": "english",
    "simplified_chinese": "simplified",
    "traditional_chinese": "traditional",
    "chinese_english_mixed": "mixed",
    "arabic_printed": "arabic",
}
_PROSE_KINDS = ("letter", "notice", "report", "article")
_PAGE_KINDS = {"multicolumn": "columns", "long_text": "dense"}
# The languages of the categories that name none, in their shares.
_ANY_LANGUAGE: tuple[Language, ...] = ("english",) * 4 + ("simplified", "traditional")


def check_category(category: str) -> None:
    if category not in CATEGORIES:
        raise InputError(f"There is no category {category!r}. Choose {', '.join(CATEGORIES)}.")


def generate(
    category: str,
    id: str,
    seed: int,
    corpus: Corpus | None = None,
    catalogue: Catalogue | None = None,
    wishes_for: Callable[[str], Wishes] = lambda kind: NO_WISHES,
) -> Document:
    """A fictional document. Its content and its look depend on `id` and `seed` together.

    Running text comes from `corpus` where that has the language, and goods from `catalogue`.
    A document of `low_quality_scans` is clean: the search damages it.
    """
    check_category(category)
    catalogue = catalogue or builtin_catalogue()
    rng = Random(derive_seed(seed, id, category))
    if category in _BUSINESS_KINDS:
        kind = rng.choice(_BUSINESS_KINDS[category])
        return generate_document(id, seed, catalogue, kind, wishes_for(kind))
    draft = _write(category, rng, corpus, catalogue)
    document = Document(
        id=id,
        category=category,
        kind=draft.kind,
        seed=derive_seed(seed, id, category, "look"),
        lines=tuple(draft.lines),
        answer=draft.answer,
        direction="rtl" if draft.language == "arabic" else "ltr",
        languages=TESSERACT_CODES[draft.language],
    )
    if "ara" not in document.languages and any(has_arabic(f.text) for f in document.fields):
        return replace(document, languages=(*document.languages, "ara"))
    return document


def _write(category: str, rng: Random, corpus: Corpus | None, catalogue: Catalogue) -> Draft:
    language = rng.choice(_ANY_LANGUAGE)
    match category:
        case "tables":
            return write_table(language, rng)
        case "forms":
            return write_form(language, rng)
        case "invoices_receipts":
            return write_sale(rng.choice(("invoice", "receipt")), catalogue, rng)
        case "math_formulas":
            return write_formulas(rng)
        case "low_quality_scans":
            return _short_document(language, rng, corpus, catalogue)
        case "multicolumn" | "long_text":
            if corpus and language not in corpus.paragraphs:
                language = rng.choice(sorted(corpus.paragraphs))
            return write_prose(_PAGE_KINDS[category], language, rng, corpus)
    kinds = (*_PROSE_KINDS, "columns") if category == "arabic_printed" else _PROSE_KINDS
    return write_prose(rng.choice(kinds), _PROSE_LANGUAGES[category], rng, corpus)


def _short_document(
    language: Language, rng: Random, corpus: Corpus | None, catalogue: Catalogue
) -> Draft:
    """The search checks every word of every variant, so its time grows with the text."""
    kind = rng.choice(("notice", "notice", "table", "form", "invoice", "receipt"))
    if kind == "notice":
        return write_prose(kind, language, rng, corpus)
    if kind == "table":
        return write_table(language, rng, most_rows=7)
    return write_form(language, rng) if kind == "form" else write_sale(kind, catalogue, rng)
