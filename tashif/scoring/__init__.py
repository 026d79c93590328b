"""One reply scored against its truth and its answer, for `eval` and the search alike. Private."""
