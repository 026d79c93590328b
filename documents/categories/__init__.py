"""The categories of a release, and a generated document of any of them."""

from tashif.documents.categories.generation import CATEGORIES, generate

__all__ = ["CATEGORIES", "generate"]
