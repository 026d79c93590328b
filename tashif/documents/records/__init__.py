"""A company's own line items and item list, read from the files that its systems export."""

from tashif.documents.records.item_list import read_catalogue
from tashif.documents.records.orders import read_records
from tashif.documents.records.records import Records

__all__ = ["Records", "read_catalogue", "read_records"]
