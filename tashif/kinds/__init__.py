"""The kinds of document: each is a folder with a schema, a generator and a template."""
