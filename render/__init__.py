"""Shaping, layout and templates: from a document to a page. Private."""
