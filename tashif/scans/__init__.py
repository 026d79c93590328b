"""A user's scans as sources for the search: found and checked first, loaded one at a time."""

from tashif.scans.find import find_scans
from tashif.scans.reference import ScanReference, load_document, load_scan

__all__ = ["ScanReference", "find_scans", "load_document", "load_scan"]
