"""A value that someone corrected by hand."""

from decimal import Decimal
from typing import NamedTuple


class Corrected(NamedTuple):
    struck: Decimal  # as printed, and then struck out
    value: Decimal  # as written beside it; the answer holds this one
