"""A user's scans as sources for the search: found and checked first, loaded one at a time."""

from tashif.dataset.scans.find import find_scans
from tashif.dataset.scans.reference import ScanReference, load_scan

__all__ = ["ScanReference", "find_scans", "load_scan"]
