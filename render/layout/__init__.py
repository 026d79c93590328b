"""The layout engine: it measures a document's blocks, breaks them into pages and places them."""
