"""Public data sets in. Each format's `read` yields checked scans; `importing` writes the set."""
