"""Whether everything in a page's truth still stands in its damaged pixels."""
