"""Sets on disk, and the workers that build them. Private."""
