"""Typed documents, the catalogue, generators and users' records. Private."""
