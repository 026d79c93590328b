"""Chooses the generator of a category."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tashif.documents.model import Document

if TYPE_CHECKING:
    from tashif.documents.catalogue import Catalogue
    from tashif.documents.corpus import Corpus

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


def generate(
    category: str,
    id: str,
    seed: int,
    corpus: "Corpus | None" = None,
    catalogue: "Catalogue | None" = None,
) -> Document:
    raise NotImplementedError(category)
