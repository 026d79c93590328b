"""The categories of a release, and a generated document of any of them."""

from tashif.documents.categories.generation import (
    BUSINESS_CATEGORIES,
    CATEGORIES,
    check_category,
    generate,
)

__all__ = ["BUSINESS_CATEGORIES", "CATEGORIES", "check_category", "generate"]
